package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"alcove/internal/index/git"
	"alcove/internal/index/git/gittest"
	"alcove/internal/index/statcache"
	"alcove/internal/workspace"
)

// A lab is a real repository with one long-lived facade, which is told of changes as an observer would tell it.
type lab struct {
	*gittest.Repo
	t     *testing.T
	files workspace.FS
	kept  *Git
	seen  map[string]string
	steps []string
	// splits says whether random steps may split the index.
	splits bool
}

func newLab(t *testing.T, initArgs ...string) *lab {
	l := &lab{Repo: gittest.New(t, initArgs...), t: t}
	l.use(l.FS())
	return l
}

func (l *lab) use(files workspace.FS) { l.files, l.kept = files, New(statcache.New(files)) }

func (l *lab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *lab) path(name string) string { return filepath.Join(l.Dir, name) }

func (l *lab) try(args ...string) string {
	out, err := l.Try(args...)
	if err == nil && args[0] != "ls-files" {
		l.steps = append(l.steps, strings.Join(args, " "))
	}
	return out
}

func (l *lab) remove(name string) {
	l.steps = append(l.steps, "remove "+name)
	_ = os.RemoveAll(l.path(name)) // fails only below a file, where there is nothing
}

// write replaces whatever is in the way.
func (l *lab) write(name, content string) {
	for part := name; part != "."; part = path.Dir(part) {
		if info, err := os.Lstat(l.path(part)); err == nil && info.IsDir() == (part == name) {
			l.remove(part)
		}
	}
	l.steps = append(l.steps, fmt.Sprintf("write %s %.20q", name, content))
	l.Write(name, content)
}

// tell names to the snapshot exactly the paths that have changed.
func (l *lab) tell() {
	now, changed := map[string]string{}, []string{}
	l.must(fs.WalkDir(os.DirFS(l.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if now[name] = "directory"; err == nil && !entry.IsDir() {
			info, _ := entry.Info()
			now[name] = fmt.Sprint(info.Size(), info.ModTime(), info.Mode())
		}
		if now[name] != l.seen[name] {
			changed = append(changed, name)
		}
		return err
	}))
	for name := range l.seen {
		if now[name] == "" {
			changed = append(changed, name)
		}
	}
	l.seen = now
	l.kept.snap.Changed(changed)
}

func (l *lab) says(request git.Request, parts ...string) string {
	l.t.Helper()
	l.tell()
	text, err := l.kept.Run(l.t.Context(), request)
	l.must(err)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			l.t.Fatalf("%q is missing from\n%.2000s", part, text)
		}
	}
	return text
}

func (l *lab) is(request git.Request, want string) {
	l.t.Helper()
	if got := l.says(request); got != want {
		l.t.Fatalf("got\n%s\nwant\n%s", got, want)
	}
}

var statusLine = regexp.MustCompile(`(?m)^[ MADUT?]{2} \S.*\n`)

func statusLines(text string) string {
	return strings.Join(statusLine.FindAllString(text+"\n", -1), "")
}

func (l *lab) gitStatus() string {
	return l.Git("--no-optional-locks", "-c", "core.quotePath=false", "status", "--short", "-uall", "--no-renames")
}

// agrees compares git's status with that of the long-lived facade and of a new one.
func (l *lab) agrees() {
	l.t.Helper()
	request, want := git.Request{Action: git.Status}, l.gitStatus()
	fresh, err := New(statcache.New(l.files)).Run(l.t.Context(), request)
	l.must(err)
	for which, text := range map[string]string{"fresh": fresh, "kept": l.says(request)} {
		if got := statusLines(text); got != want {
			gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
			l.t.Fatalf("%s status has %q where git has %q after %q", which, without(gotLines, wantLines), without(wantLines, gotLines), l.steps[max(len(l.steps)-12, 0):])
		}
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

// browserFS shows a real directory as Chromium does: no links, no modes, no "aux", and times in milliseconds.
type browserFS struct {
	workspace.FS
	calls  atomic.Int64
	onCall func(count int64)
}

func (l *lab) useBrowser() *browserFS {
	browser := &browserFS{FS: l.FS(), onCall: func(int64) {}}
	l.use(browser)
	return browser
}

func (b *browserFS) enter(ctx context.Context, name string) error {
	if b.onCall(b.calls.Add(1)); strings.Contains(name, "aux.") {
		return workspace.ErrNameRefused
	}
	return ctx.Err()
}

func (b *browserFS) List(ctx context.Context, dir string) ([]workspace.Entry, error) {
	if err := b.enter(ctx, dir); err != nil {
		return nil, err
	}
	entries, err := b.FS.List(ctx, dir)
	return slices.DeleteFunc(entries, func(entry workspace.Entry) bool {
		return entry.Kind == workspace.Link || strings.HasPrefix(entry.Name, "aux.")
	}), err
}

func (b *browserFS) Stat(ctx context.Context, name string) (workspace.Info, error) {
	if err := b.enter(ctx, name); err != nil {
		return workspace.Info{}, err
	}
	info, err := b.FS.Stat(ctx, name)
	if errors.Is(err, workspace.ErrLink) {
		err = workspace.ErrNotFound
	}
	info.Mode, info.ModTime = 0, info.ModTime.Truncate(time.Millisecond)
	return info, err
}

func (b *browserFS) Read(ctx context.Context, name string) ([]byte, error) {
	if err := b.enter(ctx, name); err != nil {
		return nil, err
	}
	return b.FS.Read(ctx, name)
}
