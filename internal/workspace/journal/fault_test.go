package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

var errFault = errors.New("injected fault")

// fault strikes one effect on the disk or the store: before it happens, or just after.
type fault struct {
	sync.Mutex
	countdown   int
	after, kill bool // once killed, nothing has any effect
	struck      bool
}

func (f *fault) effect(act func() error) error {
	f.Lock()
	defer f.Unlock()
	f.countdown--
	switch {
	case f.countdown < 0 && f.kill:
		return errFault
	case f.countdown != 0:
		return act()
	}
	if f.struck = true; f.after {
		_ = act()
	}
	return errFault
}

type faultyStore struct {
	store.Store
	*fault
}

func (s faultyStore) Put(ctx context.Context, key string, value []byte) error {
	return s.effect(func() error { return s.Store.Put(ctx, key, value) })
}

func (s faultyStore) Delete(ctx context.Context, key string) error {
	return s.effect(func() error { return s.Store.Delete(ctx, key) })
}

type faultyFiles struct {
	workspace.FS
	*fault
}

// Write has the in-between states of both real back ends: a half-filled swap file, and a new file still empty.
func (f faultyFiles) Write(ctx context.Context, name string, data []byte, mode fs.FileMode) error {
	err := f.effect(func() error {
		if _, err := f.Stat(ctx, name); err != nil {
			_ = f.FS.Write(ctx, name, nil, mode)
		}
		return f.FS.Write(ctx, workspace.SwapPath(name), data[:len(data)/2], 0)
	})
	if err != nil {
		return err
	}
	return f.effect(func() error {
		_ = f.FS.Remove(ctx, workspace.SwapPath(name))
		return f.FS.Write(ctx, name, data, mode)
	})
}

func (f faultyFiles) Mkdir(ctx context.Context, name string, mode fs.FileMode) error {
	return f.effect(func() error { return f.FS.Mkdir(ctx, name, mode) })
}

func (f faultyFiles) Remove(ctx context.Context, name string) error {
	return f.effect(func() error { return f.FS.Remove(ctx, name) })
}

func (f faultyFiles) Rename(ctx context.Context, from, to string) error {
	if strings.HasPrefix(from, "copied") {
		return workspace.ErrCannotRename
	}
	return f.effect(func() error { return f.FS.Rename(ctx, from, to) })
}

// with gives the same folder and journal, as a process sees them that the fault strikes.
func (r rig) with(f *fault) rig {
	return rig{New(faultyFiles{r.files, f}, faultyStore{r.store, f}, "p", DefaultLimits), r.t}
}

func (r rig) playTurn() {
	for _, plan := range []func() []Change{
		func() []Change { return r.writing("edited", "second version") },
		func() []Change { return r.writing("d/e/new", "brand new") },
		func() []Change { return r.moving("moved", "d/there") },
		func() []Change { return r.moving("copied", "d/copy") },
		func() []Change { return slices.Concat(r.moving("x", "t"), r.moving("p", "q"), r.moving("t", "y")) },
		func() []Change { return r.deleting("deleted") },
	} {
		if _, err := r.Apply(r.t.Context(), "t", plan()); err != nil {
			return
		}
	}
	r.Create(r.t.Context(), "t", creating("d/one", "in/deep/two", "in/three"))
}

func TestAFaultAtAnyStepLosesNothing(t *testing.T) {
	for _, during := range []string{"turn", "undo"} {
		for kind := range 4 {
			t.Run(fmt.Sprintf("%s after=%t kill=%t", during, kind&1 != 0, kind&2 != 0), func(t *testing.T) {
				t.Parallel()
				step := 1
				for survives(t, during, &fault{countdown: step, after: kind&1 != 0, kill: kind&2 != 0}) {
					step++
				}
				if step < 15 {
					t.Fatalf("only %d steps could be struck", step-1)
				}
			})
		}
	}
}

// survives checks one run, and reports whether the fault struck in it.
func survives(t *testing.T, during string, f *fault) bool {
	t.Helper()
	start := map[string]string{"edited": "first version", "moved": "\x00\xff moved", "deleted": "gone", "copied": "c", "x": "x", "p": "p"}
	clean := newRig(t, workspace.NewMemory(), start)
	before := clean.snapshot()
	clean.playTurn()
	after := clean.snapshot()

	dir, when := t.TempDir(), fmt.Sprintf("after a fault at step %d", f.countdown)
	r := newRig(t, openDisk(t, dir), start)
	faulty := r.with(f)
	if during == "turn" {
		faulty.playTurn()
	} else {
		r.playTurn()
		_, _ = faulty.Undo(t.Context(), Selection{})
	}

	release, err := r.Hold(t.Context()) // as on the next start
	r.must(err)
	release()
	now := r.snapshot()
	for name, content := range now {
		if content != before[name] && content != after[name] && (name != "t" || content != before["x"]) {
			t.Fatalf("%s %s holds %s", when, name, content)
		}
	}
	if now["edited"] == "" || now["moved"] == "" && now["d/there"] == "" {
		t.Fatalf("%s a file is lost: %v", when, now)
	}
	if _, err := r.Undo(t.Context(), Selection{Turn: "t"}); !errors.Is(err, ErrGone) {
		r.must(err)
	}
	r.wantSnapshot(when+" and undo", before)
	left, _ := os.ReadDir(dir)
	for _, entry := range left {
		if strings.HasPrefix(entry.Name(), ".") {
			t.Fatalf("%s %s was left behind", when, entry.Name())
		}
	}
	return f.struck
}

// meddler is a user who saves the file while its old bytes are being stored.
type meddler struct {
	store.Store
	save func()
}

func (m meddler) Put(ctx context.Context, key string, value []byte) error {
	if strings.HasSuffix(key, "/intent") {
		m.save()
	}
	return m.Store.Put(ctx, key, value)
}

func TestTheVersionIsCheckedAgainJustBeforeTheWrite(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"f": "0"})
	r.store = meddler{r.store, func() { r.userSaves("f", "mine") }}
	if _, err := r.Apply(t.Context(), "t", r.writing("f", "1")); !errors.Is(err, ErrChanged) {
		t.Fatal(err)
	}
	if changes, _ := r.Changes(t.Context(), "t"); len(changes) > 0 {
		t.Errorf("the journal claims %v", changes)
	}
	r.want("f", "mine")
}
