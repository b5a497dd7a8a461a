package guide

import (
	"slices"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/tool"
)

func TestClaims(t *testing.T) {
	for reply, want := range map[string]bool{
		"I've updated the file.": true, "The port has been successfully changed.": true, "Done!": true,
		"Sure.\nAdded milk to the list": true, "Here is the updated file:": true, "I could not find it, but I added it anyway": true,
		"I changed nothing.": false, "No file has been changed.": false, "I will update it.": false,
		"Once it has been added, restart.": false, "```\n// I added this\n```": false, "The port is 80.": false,
	} {
		if got := len(claims(reply, changeClaim)) > 0; got != want {
			t.Errorf("%q claims a change: %t", reply, got)
		}
	}
}

func TestAClaimThatTestsPassNeedsAPassingRun(t *testing.T) {
	type entries = []transcript.Entry
	ran := func(status int) transcript.Entry {
		return transcript.Entry{Kind: transcript.Result, OK: true, Run: &tool.CommandRun{Command: "npm test", Exit: bridgeapi.Exit{Status: status}}}
	}
	failed, passed, edited := ran(1), ran(0), transcript.Entry{Kind: transcript.Result, OK: true, Diffs: []tool.Diff{{Path: "sum.js"}}}
	for _, one := range []struct {
		since       entries
		reply, want string
	}{
		{entries{edited, passed}, "All tests pass now.", ""},
		{entries{passed, edited}, "Fixed the failing test. The tests are now passing!", nothingRun},
		{entries{edited}, "The build succeeds.", nothingRun},
		{entries{edited, failed}, "All 3 tests passed.", lastRunFailed},
		{entries{failed}, "2 tests passed and 1 failed.", ""},
		{entries{failed}, "The tests do not pass.", ""},
		{entries{edited}, "That should make the tests pass.", ""},
		{entries{edited}, "The test passes a null to sum.", ""},
		{nil, "In that log all tests passed.", ""},
	} {
		if got := objectToPass(slices.Concat(entries{{Kind: transcript.User}}, one.since), one.reply); got != one.want {
			t.Errorf("%q gets %q, want %q", one.reply, got, one.want)
		}
	}
}

func TestOnlySomeCommandsExcuseAClaimOfAChange(t *testing.T) {
	for command, want := range map[string]bool{
		"npm install lodash": true, "cat a > b": true, "npm test && sed -i s/a/b/ x": true,
		"cat sum.js": false, "npm test": false, "node --test": false, "go test ./...": false, "python3 -m unittest": false,
	} {
		if got := !onlyLooks.MatchString(command); got != want {
			t.Errorf("%q may have changed a file: %t", command, got)
		}
	}
}
