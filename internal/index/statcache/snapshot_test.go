package statcache

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/workspace"
	"alcove/internal/workspace/fstest"
)

// spy counts lookups, and can act between the back end's answer and its arrival.
type spy struct {
	workspace.FS
	lookups   atomic.Int64
	meanwhile atomic.Pointer[func()]
	lapsed    atomic.Bool
}

func (s *spy) answered(err error) error {
	s.lookups.Add(1)
	if act := s.meanwhile.Swap(nil); act != nil {
		(*act)()
	}
	if s.lapsed.Swap(false) {
		return workspace.ErrNoAccess
	}
	return err
}

func (s *spy) List(ctx context.Context, dir string) ([]workspace.Entry, error) {
	entries, err := s.FS.List(ctx, dir)
	return entries, s.answered(err)
}

func (s *spy) Stat(ctx context.Context, path string) (workspace.Info, error) {
	info, err := s.FS.Stat(ctx, path)
	return info, s.answered(err)
}

func spied() (*Snapshot, *spy) {
	files := &spy{FS: workspace.NewMemory()}
	return New(files), files
}

func TestSnapshotPassesTheSuite(t *testing.T) {
	fstest.Run(t, func(*testing.T) workspace.FS { return New(workspace.NewMemory()) })
}

func describe(ctx context.Context, files workspace.FS, path string) string {
	entries, listErr := files.List(ctx, path)
	info, statErr := files.Stat(ctx, path)
	return fmt.Sprint(entries, listErr, info.Kind, info.Size, info.Mode, info.ModTime.UnixNano(), statErr)
}

func TestAgreesWithTheBackEndWhenChangesOvertakeLookups(t *testing.T) {
	paths := []string{".", "a", "b", "a/a", "a/B", "b/a", "a/a/a", "a/a/b", "a/B/a"}
	anyPath := rapid.SampledFrom(paths)
	rapid.Check(t, func(t *rapid.T) {
		ctx := t.Context()
		snap, files := spied()
		for step := range 40 {
			changed, how := anyPath.Draw(t, "changed"), rapid.IntRange(0, 2).Draw(t, "how")
			change := func() {
				switch how {
				case 0:
					_ = files.Write(ctx, changed, make([]byte, step), 0)
				case 1:
					_ = files.Mkdir(ctx, changed, 0)
				default:
					_ = files.Remove(ctx, changed)
				}
				snap.Changed([]string{changed})
			}
			snap.Changed([]string{anyPath.Draw(t, "forgotten")})
			files.meanwhile.Store(&change)
			switch rapid.IntRange(0, 3).Draw(t, "lookup") {
			case 0:
				_, _ = snap.List(ctx, anyPath.Draw(t, "listed"))
			case 1:
				_, _ = snap.Stat(ctx, anyPath.Draw(t, "stamped"))
			case 2:
				_, _ = snap.StatAll(ctx, paths)
			default:
				_ = snap.ReadEach(ctx, paths, 20, func(int, File) error { return nil })
			}
			_ = files.answered(nil)
			for _, path := range paths {
				if got, want := describe(ctx, snap, path), describe(ctx, files.FS, path); got != want {
					t.Fatalf("%s is %s, want %s", path, got, want)
				}
			}
		}
	})
}

func TestAsksAgainOnlyForWhatChanged(t *testing.T) {
	snap, files := spied()
	ctx := t.Context()
	_ = errors.Join(files.Mkdir(ctx, "d", 0), files.Write(ctx, "d/Notes", nil, 0), files.Write(ctx, "d/other", nil, 0))
	wantLookups := func(when string, want int64) {
		t.Helper()
		_, _ = snap.StatAll(ctx, []string{"d/Notes", "d/other", "d/none"})
		_, _ = snap.List(ctx, ".")
		_, _ = snap.List(ctx, "d")
		if got := files.lookups.Swap(0); got != want {
			t.Errorf("%s: %d lookups, want %d", when, got, want)
		}
	}
	wantLookups("at first", 5)
	wantLookups("unchanged", 0)
	snap.Changed([]string{"d/other"})
	wantLookups("after a file", 2)
	snap.Changed([]string{"d/NOTES"})
	wantLookups("after another spelling", 2)
	snap.Changed(nil)
	_ = snap.ReadEach(ctx, []string{"d/Notes"}, 1, func(int, File) error { return nil })
	wantLookups("after everything, and a read", 5)
}

func TestFailuresAreNotRemembered(t *testing.T) {
	snap, files := spied()
	for name, look := range map[string]func() error{
		"list":     func() error { _, err := snap.List(t.Context(), "."); return err },
		"stat all": func() error { _, err := snap.StatAll(t.Context(), []string{"."}); return err },
	} {
		files.lapsed.Store(true)
		if first, second := look(), look(); !errors.Is(first, workspace.ErrNoAccess) || second != nil {
			t.Errorf("%s gave %v, then %v", name, first, second)
		}
	}
}

func TestMountsShowThrough(t *testing.T) {
	snap := New(workspace.NewMounts(workspace.NewMemory(), ""))
	if mount, within := workspace.SplitMount(snap, "docs:/a"); mount != "docs:" || within != "a" {
		t.Errorf("split into %q and %q", mount, within)
	}
}

func TestSinceIsCompleteOrSaysEverything(t *testing.T) {
	snap, _ := spied()
	snap.Changed([]string{"old"})
	start := snap.Version()
	snap.Changed([]string{"b", "a"})
	snap.Changed([]string{"b"})
	if paths, everything := snap.Since(start); everything || !slices.Equal(paths, []string{"a", "b"}) {
		t.Errorf("got %q, %v", paths, everything)
	}
	for _, flood := range [][]string{nil, strings.Fields(strings.Repeat("x ", maxRecent))} {
		before := snap.Version()
		snap.Changed(flood)
		snap.Changed(flood)
		if _, everything := snap.Since(before); !everything {
			t.Errorf("a flood of %d was not reported as everything", len(flood))
		}
		if paths, everything := snap.Since(snap.Version()); everything || paths != nil {
			t.Errorf("nothing changed, yet got %d paths, %v", len(paths), everything)
		}
	}
}

func BenchmarkRemembered(b *testing.B) {
	snap, files := spied()
	ctx := b.Context()
	var dirs, paths []string
	for i := range 11_500 {
		dir := fmt.Sprintf("directory%d", i/10)
		if i%10 == 0 {
			dirs = append(dirs, dir)
		}
		paths = append(paths, fmt.Sprintf("%s/file_number_%d.go", dir, i))
		_ = errors.Join(files.Mkdir(ctx, dir, 0), files.Write(ctx, paths[i], nil, 0))
	}
	look := func() {
		for _, dir := range dirs {
			_, _ = snap.List(ctx, dir)
		}
		_, _ = snap.StatAll(ctx, paths)
	}
	look()
	for b.Loop() {
		look()
	}
}
