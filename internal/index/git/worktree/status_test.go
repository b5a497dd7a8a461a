package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"alcove/internal/index/git"
)

func TestEveryConflictCode(t *testing.T) {
	l := newLab(t)
	l.write("base", "x\n")
	l.Commit("first")
	id, input := strings.TrimSpace(l.Git("rev-parse", "HEAD:base")), ""
	for stages := 1; stages < 8; stages++ {
		for stage := 1; stage <= 3; stage++ {
			if stages>>(stage-1)&1 != 0 {
				input += fmt.Sprintf("100644 %s %d\tf%d\n", id, stage, stages)
			}
		}
	}
	l.Feed(input, "update-index", "--index-info")
	l.agrees()
	l.says(git.Request{Action: git.Status}, "DD f1\nAU f2\nUD f3\nUA f4\nDU f5\nAA f6\nUU f7")
}

func TestLinksAndNestedRepositories(t *testing.T) {
	l := newLab(t)
	for _, name := range []string{"to-link", "dir/f", "to-repo", "sub/f", "inner/f", "false/.git/x", "false/f"} {
		l.write(name, "x\n")
	}
	for _, name := range []string{"kept", "to-file", "gone"} {
		l.must(os.Symlink("dir", l.path(name)))
	}
	nest := func(dir string) {
		l.Git("init", "-q", dir)
		l.Git("-C", dir, "commit", "-qm", "first", "--allow-empty")
	}
	nest("sub")
	l.Git("add", "to-link", "dir", "to-repo", "sub", "kept", "to-file", "gone")
	l.Git("commit", "-qm", "first")
	l.Git("-C", "sub", "clean", "-fq")
	for _, name := range []string{"to-link", "to-file", "to-repo", "gone", "dir"} {
		l.remove(name)
	}
	l.write("to-file", "dir")
	l.must(os.Symlink("inner", l.path("to-link")))
	l.must(os.Symlink("inner", l.path("dir")))
	nest("inner")
	l.agrees()
	l.says(git.Request{Action: git.Status}, " T to-file", " T to-link", "?? inner/\n", "Not checked: 1 symbolic link, 1 submodule.")
	l.Git("add", "to-link", "to-file")
	l.agrees()
}

func TestWhatABrowserHidesIsNotDeleted(t *testing.T) {
	l := newLab(t)
	for _, name := range []string{"aux.c", "aux.d/one", "aux.d/two", "tool", "gone"} {
		l.write(name, "x\n")
	}
	l.must(os.Symlink("tool", l.path("link")))
	l.must(os.Chmod(l.path("tool"), 0o755))
	l.Commit("first")
	l.remove("gone")
	l.useBrowser()
	l.agrees()
	l.says(git.Request{Action: git.Status}, "Not checked: 1 symbolic link, 3 files whose names the browser hides.")
}

func TestLineEndingsAndFiltersRaiseNoFalseAlarm(t *testing.T) {
	l := newLab(t)
	large := strings.Repeat("a\n", pieceSize/2+10) // as CRLF, the first piece ends in a CR
	l.write(".gitattributes", "*.lfs filter=lfs\n[attr]raw binary\n*.raw raw\n")
	for name, content := range map[string]string{"a": "a\n", "large": large, "own": "a\r\n", "a.lfs": "pointer\n", "a.raw": "a\n"} {
		l.write(name, content)
	}
	l.Commit("first")
	l.remove("a")
	l.remove("large")
	l.Git("-c", "core.autocrlf=true", "checkout", ".")
	for _, name := range []string{"a", "large", "own"} {
		l.must(os.Chtimes(l.path(name), time.Time{}, time.Now().Add(-time.Hour)))
	}
	l.is(git.Request{Action: git.Status}, "On branch main: no changes.")
	l.write("a.lfs", "the real content\n")
	l.write("a.raw", "a\r\n")
	l.write("large", strings.ReplaceAll(large[:len(large)-2]+"b\n", "\n", "\r\n"))
	l.says(git.Request{Action: git.Status}, "2 changes\n M a.raw\n M large\n", "1 file stored through LFS")
}

func TestAChangeOfLineEndingsIsListedAsGitListsIt(t *testing.T) {
	for _, autoCRLF := range []string{"", "false", "input", "true"} {
		l := newLab(t)
		if autoCRLF != "" {
			l.Git("config", "core.autocrlf", autoCRLF)
		}
		l.write(".gitattributes", "*.auto text=auto\n*.text text\n*.lf eol=lf\n*.crlf eol=crlf\n*.raw -text\n")
		names := []string{"a", "a.auto", "a.text", "a.lf", "a.crlf", "a.raw"}
		writeAll := func(content string) {
			for _, name := range names {
				l.write(name, content)
			}
		}
		writeAll("one\ntwo\n")
		l.Commit("first")
		writeAll("one\r\ntwo\r\n")
		l.useBrowser()
		l.agrees()
		listed := statusLines(l.says(git.Request{Action: git.Status}, " M a\n"))
		if autoCRLF == "" {
			for _, global := range []string{"input", "true"} {
				if got := l.Git("--no-optional-locks", "-c", "core.autocrlf="+global, "status", "--short"); got != listed {
					t.Errorf("with a global core.autocrlf of %s, git lists\n%s\nand not\n%s", global, got, listed)
				}
			}
		}

		l.Git("read-tree", "HEAD") // which forgets the sizes
		if autoCRLF != "" {
			l.agrees()
		} else if text := l.says(git.Request{Action: git.Status}, "1 change\n M a.raw", "1 file that differs only by CRLF"); strings.Contains(text, " M a\n") {
			t.Errorf("a file is listed that a global setting would clear:\n%s", text)
		}
	}
}

func TestCaseAndAccentsFollowTheConfiguration(t *testing.T) {
	l := newLab(t)
	l.write("Dir/Name", "x\n")
	l.write("\u00e9", "x\n")
	l.write(".gitignore", "*.LOG\n")
	l.Commit("first")
	l.remove("Dir")
	l.remove("\u00e9")
	for _, name := range []string{"dir/NAME", "e\u0301", "a.log"} {
		l.write(name, "x\n")
	}
	l.Git("config", "core.ignorecase", "true")
	l.Git("config", "core.precomposeunicode", "true")
	l.is(git.Request{Action: git.Status}, "On branch main: no changes.")
	l.write("dir/NAME", "y\n")
	l.says(git.Request{Action: git.Status}, " M Dir/Name")
}

func TestAnEditInTheIndexsOwnTickIsSeen(t *testing.T) {
	l := newLab(t)
	tick := time.Now().Add(-time.Hour)
	for _, content := range []string{"one\n", "two\n"} {
		l.write("a", content)
		l.must(os.Chtimes(l.path("a"), tick, tick))
		if content == "one\n" {
			l.Commit("first")
		}
	}
	l.must(os.Chtimes(l.path(".git/index"), tick, tick))
	l.useBrowser()
	l.says(git.Request{Action: git.Status}, " M a")
}

func TestALaterStatusLooksOnlyAtWhatChanged(t *testing.T) {
	l := newLab(t)
	for i := range 60 {
		l.write(fmt.Sprintf("d%d/f%d", i%20, i), "x\n")
	}
	l.Commit("first")
	browser := l.useBrowser()
	l.agrees()
	l.write("d3/f3", "y\n")
	l.tell()
	browser.calls.Store(0)
	var askers sync.WaitGroup
	for range 4 {
		askers.Go(func() {
			if summary, err := l.kept.Summary(t.Context()); err != nil || summary.Total != 1 || summary.Commit.Subject != "first" {
				t.Errorf("got %+v, %v", summary, err)
			}
		})
	}
	askers.Wait()
	// A listing and a stat, and a stat and a read for each of the directory's three files if they are racy.
	if calls := browser.calls.Load(); calls > 8 {
		t.Errorf("%d calls to the folder", calls)
	}
}

func TestACancelAtAnyPointLeavesNothingWrongBehind(t *testing.T) {
	l := newLab(t)
	for _, name := range []string{"a/b/c", "a/d", "e/f", ".gitignore"} {
		l.write(name, "junk\n")
	}
	l.Commit("first")
	l.write("a/b/c", "jank\n")
	l.write("e/junk", "")
	for stopAt, stopped := int64(1), true; stopped; stopAt++ {
		ctx, cancel := context.WithCancel(t.Context())
		browser := l.useBrowser()
		browser.onCall = func(count int64) {
			if count == stopAt {
				cancel()
			}
		}
		_, err := l.kept.Summary(ctx)
		if stopped = err != nil; stopped && !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		l.is(git.Request{Action: git.Status}, "On branch main: 1 change\n M a/b/c")
		cancel()
	}
}

func TestADamagedIndexIsAProblemUntilItIsMended(t *testing.T) {
	l := newLab(t)
	l.write("a", "x\n")
	l.Commit("first")
	l.agrees()
	l.write(".git/index", "DIRC\x00\x00\x00\x02"+strings.Repeat("junk", 30))
	l.tell()
	if summary, err := l.kept.Summary(t.Context()); err != nil || summary.Branch != "main" || !strings.Contains(summary.Problem, "damaged") {
		t.Errorf("got %+v, %v", summary, err)
	}
	if text, err := l.kept.Run(t.Context(), git.Request{Action: git.Status}); err == nil {
		t.Errorf("got %q", text)
	}
	l.says(git.Request{Action: git.Log}, "first")
	l.remove(".git/index")
	l.agrees()
	l.remove(".git")
	l.tell()
	if summary, err := l.kept.Summary(t.Context()); err != nil || summary.Repository {
		t.Errorf("got %+v, %v", summary, err)
	}
}

func TestALongStatusIsPagedWithinTheBudget(t *testing.T) {
	l := newLab(t)
	for i := range 200 {
		l.write(fmt.Sprintf("file-%03d", i), "")
	}
	var all string
	for page, more := 1, true; more; page++ {
		text := l.says(git.Request{Action: git.Status, Page: page, Budget: 800}, "200 changes")
		if len(text) > 800 {
			t.Fatalf("page %d has %d bytes", page, len(text))
		}
		all += statusLines(text)
		more = strings.Contains(text, fmt.Sprintf(`"page":%d`, page+1))
	}
	if want := l.gitStatus(); all != want {
		t.Errorf("got\n%s\nwant\n%s", all, want)
	}
}
