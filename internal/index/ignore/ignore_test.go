package ignore_test

import (
	"strings"
	"testing"

	"alcove/internal/index/ignore"
)

func TestMatch(t *testing.T) {
	const ignored, kept, unmentioned = ignore.Ignored, ignore.Kept, ignore.Unmentioned
	for _, c := range []struct {
		rules, path string // a final slash marks a directory
		want        ignore.Verdict
	}{
		{"log?.txt", "a/log1.txt", ignored},
		{"*$py.class", "m$py.class", ignored},
		{"a+b*", "aab", unmentioned},
		{"[!k]9.md", "k9.md", unmentioned},
		{"[[:digit:]]x", "4x", ignored},
		{"[a", "[a", unmentioned},
		{"app/(admin)/", "app/(admin)/", ignored},
		{"build/", "build", unmentioned},
		{"docs/o*", "pkg/docs/out", unmentioned},
		{"a/**", "a/", unmentioned},
		{"a/**/b", "a/x\ny/z/b", ignored},
		{"*.tmp\n!k.tmp", "k.tmp", kept},
		{"*.tmp\n!/a*", "ab/k.tmp", ignored},
		{"\uFEFFa\r\nb\r\n", "a", ignored},
		{"a\\  ", "a ", ignored},
		{"#a", "#a", unmentioned},
		{"?", "é", unmentioned},
		{"\xe9*", "\xe9t", ignored},
	} {
		path, isDir := strings.CutSuffix(c.path, "/")
		if got := new(ignore.Rules).With(".", []byte(c.rules)).Match(path, isDir); got != c.want {
			t.Errorf("rules %q on %q: got %d, want %d", c.rules, c.path, got, c.want)
		}
	}
}

// FuzzMatch feeds any bytes as rules, and holds that a name, once escaped, matches itself and no longer name.
func FuzzMatch(f *testing.F) {
	f.Add("[[:alpha:]-z]**/\\", "a#$~(b")
	f.Fuzz(func(t *testing.T, rules, name string) {
		outer := new(ignore.Rules).With(".", []byte(rules))
		outer.Match(name, true)
		if name == "" || strings.ContainsAny(name, "/\x00\r\n") {
			return
		}
		var escaped []byte
		for _, b := range []byte(name) {
			escaped = append(escaped, '\\', b)
		}
		if got := outer.With(".", escaped).Match(name, false); got != ignore.Ignored {
			t.Errorf("%q does not match its own name", escaped)
		}
		if got := new(ignore.Rules).With(".", escaped).Match(name+"x", false); got != ignore.Unmentioned {
			t.Errorf("%q matches a longer name", escaped)
		}
	})
}
