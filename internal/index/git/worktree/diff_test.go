package worktree

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"alcove/internal/index/git"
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

func TestARenamedSecretIsWithheldUnderBothNames(t *testing.T) {
	for _, names := range [][2]string{{".env", "plain"}, {"plain", ".env"}} {
		l := newLab(t)
		l.write(names[0], "KEY=1\n")
		l.Commit("first")
		l.Git("mv", names[0], names[1])
		withholds := func(action, rev string) {
			for _, path := range []string{".", "plain"} {
				request := git.Request{Action: action, Rev: rev, Path: path}
				if text := l.says(request, "this is .env under another name"); strings.Contains(text, "KEY") {
					t.Errorf("%+v gave\n%s", request, text)
				}
				request.Allowed = []string{".env"}
				l.says(request, "KEY=1")
			}
		}
		withholds(git.Diff, "")
		l.Commit("second")
		withholds(git.Diff, "HEAD~1")
		withholds(git.Diff, "HEAD~1..HEAD")
		withholds(git.Show, "")
	}
}

func TestAnswersSayWhatTheyLack(t *testing.T) {
	l := newLab(t)
	l.Shell(`echo 0 >big; git add big; git commit -qm first; git commit -qm second --allow-empty; seq 60000 >big`)
	l.says(git.Request{Action: git.Diff, Budget: 1 << 20}, "cut at 200 KB", "+60000 -1 lines", "REV:big")
	for _, action := range []string{git.Status, git.Diff} {
		l.says(git.Request{Action: action, Path: "bgi"}, "no such path")
	}
	for rev, want := range map[string]string{":big": "HEAD:big", "-5": "no options", "HEAD~1 HEAD": "range", "big": "goes in path"} {
		if _, err := l.kept.Run(t.Context(), git.Request{Action: git.Show, Rev: rev}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", rev, err)
		}
	}
	for _, script := range []string{
		"git replace --graft HEAD", "git pack-refs --all",
		"git replace -d $(git replace -l); mkdir -p .git/info; git rev-parse HEAD >.git/info/grafts",
	} {
		l.Shell(script)
		l.says(git.Request{Action: git.Log}, "not applied", "first")
		l.says(git.Request{Action: git.Show}, "not applied")
	}
}

// edited changes a few lines of a text, and may leave its last line open.
func edited(random *rand.Rand, text string) string {
	lines := strings.Split(text, "\n")
	for range 1 + random.IntN(8) {
		at := random.IntN(len(lines))
		lines = slices.Delete(lines, at, min(at+random.IntN(3), len(lines)))
		for range 1 + random.IntN(6) {
			lines = slices.Insert(lines, at, pick(random, []string{"", "}", "-- a/x", "++ b", "@@", " é", fmt.Sprint(random.IntN(50))}))
		}
	}
	return "first\n" + strings.Join(lines, "\n")
}

func TestGitAppliesTheDiffToHeadAndGetsTheWorkingTree(t *testing.T) {
	l, texts := newLab(t), map[string]string{}
	l.write("kept", "kept\n")
	l.Commit("first")
	for seed := range uint64(15) {
		random := rand.New(rand.NewPCG(seed, 2))
		for step := range 12 {
			name := pick(random, []string{"", "d/", "sp ace/", "é/"}) + pick(random, []string{"a", "b.txt"})
			if texts[name] = edited(random, texts[name]); random.IntN(8) == 0 {
				delete(texts, name)
				l.remove(name)
			} else {
				l.write(name, texts[name])
			}
			if step == 5 {
				l.Git("add", "-A")
			}
		}
		l.Git("add", "-N", "--ignore-removal", ".")
		diff := l.says(git.Request{Action: git.Diff, Budget: 1 << 20})
		l.Git("read-tree", "HEAD")
		l.Feed(diff+"\n", "apply", "--cached", "--whitespace=nowarn")
		applied := l.Line("write-tree")
		if want := l.Line("rev-parse", l.Commit("next")+"^{tree}"); applied != want {
			t.Fatalf("seed %d: applying gave another tree:\n%s", seed, diff)
		}
	}
}
