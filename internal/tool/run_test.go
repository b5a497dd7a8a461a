package tool

import (
	"strings"
	"testing"

	"alcove/internal/bridge/bridgeapi"
)

func TestOnlyAFailureInTheSandboxGetsAHint(t *testing.T) {
	for _, c := range []struct {
		output             string
		status             int
		sandboxed, network bool
		hint               string
	}{
		{"getaddrinfo EAI_AGAIN", 1, true, false, `"network": true`},
		{"touch: Read-only file system", 1, true, true, "write only in the project"},
		{"getaddrinfo EAI_AGAIN", 1, true, true, ""},
		{"getaddrinfo EAI_AGAIN", 1, false, false, ""},
		{"EROFS", 0, true, false, ""},
	} {
		ran := Ran{CommandRun: CommandRun{Exit: bridgeapi.Exit{Status: c.status}}, Plain: c.output}
		_, hint, _ := strings.Cut(ran.report(Verdict{Sandboxed: c.sandboxed}, c.network), c.output)
		if !strings.Contains(hint, c.hint) || c.hint == "" && hint != "" {
			t.Errorf("%+v got the hint %q", c, hint)
		}
	}
}
