package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/bridge/bridgeapi"
)

// CommandRun.Killed is Lost when the connection ended under a command, and Interrupted when the core did.
const (
	Lost        = "lost"
	Interrupted = "interrupted"
)

// reportRoom is for what is said around a command's output.
const reportRoom = 500

// CommandRun is a command as the interface shows it. Output has its colours.
type CommandRun struct {
	Command string `json:"command"`
	Output  string `json:"output,omitempty"`
	bridgeapi.Exit
}

// Ran is all that is known of a command that has ended.
type Ran struct {
	CommandRun
	Plain string
	// Withheld are the secret files that its copy of the workspace lacked.
	Withheld []string
}

// What programs print when the sandbox has stopped them, in lower case.
var (
	signsOfNoNetwork = []string{
		"eai_again", "enotfound", "enetunreach", "network is unreachable", "could not resolve", "name resolution", "dial tcp", "getaddrinfo",
	}
	signsOfNoWrite = []string{"read-only file system", "erofs", "operation not permitted"}
)

// report starts with the status, which is the line that outlasts a compaction.
func (r Ran) report(verdict Verdict, network bool) string {
	status := cmp.Or(map[string]string{
		bridgeapi.TimedOut:  fmt.Sprintf(`Killed: it timed out after %d s. If it needs longer, add "timeout" in seconds.`, (r.Millis+500)/1000),
		bridgeapi.TooMuch:   "Killed: it printed too much output. Make it print less.",
		bridgeapi.Cancelled: "Killed: stopped by the user.",
		Lost:                "Killed: the connection to the bridge was lost. It may have done part of its work.",
	}[r.Killed], fmt.Sprintf("Exit status %d.", r.Status))
	report := status + "\n" + cmp.Or(strings.TrimRight(r.Plain, " \n"), "(no output)")
	output := strings.ToLower(r.Plain)
	shows := func(sign string) bool { return verdict.Sandboxed && r.Status != 0 && strings.Contains(output, sign) }
	if !network && slices.ContainsFunc(signsOfNoNetwork, shows) {
		report += "\nThe sandbox has no network. To ask the user for it, call run again with \"network\": true."
	} else if slices.ContainsFunc(signsOfNoWrite, shows) {
		report += "\nThe sandbox lets commands write only in the project and $TMPDIR, and not to git's hooks or config."
	}
	if len(r.Withheld) > 0 {
		report += "\nSecret files that the command was not given: " + Some(r.Withheld, reportRoom/5)
	}
	if verdict.Mirrored {
		report += "\nIt ran in a copy of the workspace. Files that it made are under sandbox:/ - copy them with file."
	}
	return report
}
