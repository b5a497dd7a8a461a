//go:build darwin || linux

package sandbox

import (
	"strings"
	"testing"
)

func TestSeatbeltQuotesPathsAndOrdersRules(t *testing.T) {
	profile := seatbelt{
		project: "/Users/a/state/p\")\n(allow default) \\", temp: "/private/t", guardGit: true,
		closed: []string{"/Users", ""}, shown: []string{"/Users/a/code"}, hidden: []string{"/Users/a/code/keys", "/Users/a/state"},
	}
	const project = `(subpath "/Users/a/state/p\")\n(allow default) \\")`
	rest := profile.String()
	if strings.Contains(rest, "\n(allow default)") || strings.Contains(rest, `(subpath "")`) || strings.Contains(rest, `(subpath "/")`) || strings.Contains(rest, seatbeltNetwork) {
		t.Errorf("the profile allows too much:\n%s", rest)
	}
	for _, want := range []string{"(deny default)", `"/usr"`, `"/System/Volumes/Data"`, `"/Users"`, `"/Users/a/code"`, `"/Users/a/state"`, project, `"/Users/a/code/keys"`, project + " (regex"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%s is missing or out of order in:\n%s", want, profile)
		}
	}
	if profile.network = true; !strings.HasSuffix(profile.String(), seatbeltNetwork) {
		t.Error("an approved network is not allowed")
	}
}
