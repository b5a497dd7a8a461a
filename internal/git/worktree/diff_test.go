package worktree

import (
	"slices"
	"strings"
	"testing"

	"alcove/internal/git"
)

func changedLines(diff string) []string {
	return slices.DeleteFunc(strings.Split(diff, "\n"), func(line string) bool { return line == "" || line[0] != '+' && line[0] != '-' })
}

func TestDiffHasGitsLines(t *testing.T) {
	l := newLab(t)
	l.Shell(`mkdir d; for f in both undone gone d/edited old; do echo $f >$f; done; git add -A; git commit -qm first
		echo newer >old; git commit -qam second
		echo staged >>both; echo staged >>undone; echo new >new; echo brief >brief; git add -A
		echo unstaged >>both; echo undone >undone; rm gone brief; echo more >>d/edited
		echo meant >meant; git add -N meant; echo x >loose`)
	for _, request := range []git.Request{{Rev: "HEAD"}, {Rev: "HEAD~1"}, {Rev: "HEAD~1..HEAD"}, {Rev: "--staged"}, {Rev: "HEAD", Path: "d"}} {
		request.Action = git.Diff
		got, want := changedLines(l.says(request)), changedLines(l.Git("diff", "--no-renames", request.Rev, "--", "./"+request.Path))
		if !slices.Equal(got, want) {
			t.Errorf("%+v: got %q, want %q", request, got, want)
		}
	}
	l.says(git.Request{Action: git.Diff}, "1 untracked, so not in the diff: loose\n")
	l.is(git.Request{Action: git.Diff, Path: "undone"}, "No tracked file in undone differs from HEAD.")
	if content, exists, err := l.kept.HeadFile(t.Context(), "gone"); string(content) != "gone\n" || !exists || err != nil {
		t.Errorf("got %q, %v, %v", content, exists, err)
	}
	if tracked, err := l.kept.Tracked(t.Context(), "."); err != nil || !slices.Equal(tracked, strings.Fields(l.Git("ls-files"))) {
		t.Errorf("got %q, %v", tracked, err)
	}
}

func TestDiffOfACRLFCheckoutShowsOnlyRealChanges(t *testing.T) {
	l := newLab(t)
	l.write("a", "one\r\ntwo\r\n")
	l.Git("-c", "core.autocrlf=true", "add", "a")
	l.write("own", "one\r\ntwo\r\n")
	l.Git("add", "own")
	l.Git("commit", "-qm", "first")
	for _, name := range []string{"a", "own"} {
		l.write(name, "one\r\n2\r\n")
		if text := l.says(git.Request{Action: git.Diff, Path: name}, "-two", "+2"); len(changedLines(text)) != 4 || strings.Contains(text, "[") {
			t.Errorf("got\n%s", text)
		}
	}
}

func TestDiffWithholdsSecretsUnlessAllowed(t *testing.T) {
	l := newLab(t)
	l.write(".env", "KEY=old\n")
	l.Commit("first")
	l.write(".env", "KEY=new\n")
	if text := l.says(git.Request{Action: git.Diff}, ".env", "Withheld"); strings.Contains(text, "KEY") {
		t.Errorf("got\n%s", text)
	}
	l.says(git.Request{Action: git.Diff, Allowed: []string{".env"}}, "+KEY=new")
}
