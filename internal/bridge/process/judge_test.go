package process

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var plainLines = map[string]string{
	"npm test":                      "npm test",
	"  npm \t 'te'\"st\" ":          "npm test",
	"npm testx":                     "npm testx",
	`"npm test"`:                    "'npm test'",
	"go test ./... -run=A":          "go test ./... -run=A",
	`grep "it's \$5 \n" '*' "" a\;`: `grep 'it'\''s $5 \n' '*' '' 'a;'`,
	"git diff HEAD~1 é":             "git diff 'HEAD~1' 'é'",
}

var otherLines = []string{
	"", "# a", "a # b", "a && b", "a || b", "a; b", "a;", "a | b", "a &", "a\nb", "a\n", "a \\\nb", "a\r", "a > m", "a < m", "a 2>&1",
	"> m", "a <<< b", "a $(b)", "a `b`", `a "$(b)"`, "a <(b)", "a $B", `a "${B}"`, "a $((1))", "a $[1]", `a $'\n'`, `a $"b"`, "a *", "a ?",
	"a [b]", "a {b,c}", "a @(b)", "a ~", "a b=~", "a b=c:~", "A=b c", "! a", "(a)", "{ a; }", "time a", "'time' a", "eval a", ". a",
	"export A", "'A=b' c", "%1", "a 'b", `a \`, "a\x00", "a \u202eb", "a \xff", "a() { b; }", strings.Repeat("$(", 1<<20),
}

func TestJudge(t *testing.T) {
	for line, key := range plainLines {
		if got := judge(line, "bash"); got.Key != key || got.Why != "" {
			t.Errorf("%q: got %+v, want %q", line, got, key)
		}
	}
	for _, line := range otherLines {
		if got := judge(line, "bash"); got.Key != "" || got.Why == "" {
			t.Errorf("%.40q: got %+v", line, got)
		}
	}
	for line, key := range map[string]string{"npm test": "npm test", "npm 'a & b'": "", "npm %A%": "", `npm a\&b`: "", "npm a^b": ""} {
		if got := judge(line, "cmd"); got.Key != key {
			t.Errorf("%q for cmd: got %+v", line, got)
		}
	}
}

// agreesWithShells has real shells print the arguments of a line that was given a key. They have no PATH, and the
// line's words are only ever printf's arguments.
func agreesWithShells(t rapid.TB, dir, line string) {
	key := judge(line, "bash").Key
	if key == "" {
		return
	}
	if again := judge(key, "bash").Key; again != key && len(key) <= maxJudged {
		t.Fatalf("%q has the key %q, whose key is %q", line, key, again)
	}
	args, _ := arguments(strings.Trim(line, " \t"))
	for _, shell := range []string{"bash", "sh"} {
		cmd := exec.Command(shell, "-c", `printf '%s\n' `+line)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + dir, "HOME=" + dir}
		if got, err := cmd.CombinedOutput(); string(got) != strings.Join(args, "\n")+"\n" {
			t.Fatalf("%s reads %q as %q (%v), and we as %q", shell, line, got, err, args)
		}
	}
}

func TestJudgeAgreesWithShells(t *testing.T) {
	dir := t.TempDir()
	parts := rapid.SampledFrom(strings.Split(`a|b| | |'a b'|"a"|''|""|\|\\|\"|"\a"|~|=|:|#|!|$|{|,|}|]|%|^|é|'|"`, "|"))
	rapid.Check(t, func(t *rapid.T) {
		agreesWithShells(t, dir, "a "+strings.Join(rapid.SliceOfN(parts, 1, 6).Draw(t, "parts"), ""))
	})
}

func FuzzJudge(f *testing.F) {
	for line := range plainLines {
		f.Add(line)
	}
	for _, line := range otherLines[:len(otherLines)-1] {
		f.Add(line)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, line string) { agreesWithShells(t, dir, line) })
}
