package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"alcove/internal/workspace"
)

func creating(names ...string) (changes []Change) {
	for _, name := range names {
		changes = append(changes, Change{Path: name, After: VersionOf([]byte(name), 0), Data: []byte(name)})
	}
	return changes
}

// picky refuses one name, as a browser does.
type picky struct{ workspace.FS }

func (p picky) Mkdir(ctx context.Context, name string, mode fs.FileMode) error {
	if name == "refused" {
		return workspace.ErrNameRefused
	}
	return p.FS.Mkdir(ctx, name, mode)
}

func TestCreateGoesOnPastFailuresAndReplacesNothing(t *testing.T) {
	r := newRig(t, picky{openDisk(t, t.TempDir())}, map[string]string{"mine": "kept", "blank": ""})
	before := r.snapshot()
	failures := r.Create(t.Context(), "t", creating("d/a", "mine", "blank", "refused/a", "refused/b", ".git/x", "mine/x", "d/a", "d/e/b"))
	for i, want := range []error{
		nil, ErrChanged, ErrChanged, workspace.ErrNameRefused, workspace.ErrNameRefused, workspace.ErrGit, workspace.ErrNotDir, ErrChanged, nil,
	} {
		if !errors.Is(failures[i], want) {
			t.Errorf("change %d: got %v, want %v", i, failures[i], want)
		}
	}
	r.must(r.Create(t.Context(), "t", creating("d/later"))[0])
	r.want("d/a", "d/a", "d/e/b", "d/e/b", "d/later", "d/later", "mine", "kept", "blank", "")
	after := r.snapshot()
	r.undo(Selection{})
	r.wantSnapshot("after undo", before)
	r.redo(Selection{})
	r.wantSnapshot("after redo", after)
}

func TestMinorTurnsDoNotCrowdOutOthers(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"f": "first"})
	r.limits = Limits{Bytes: 1000, Turns: 10}
	r.do("agent", r.writing("f", "second"))
	for i := range 40 {
		_, err := r.ApplyMinor(t.Context(), fmt.Sprint("save", i), r.writing("g", fmt.Sprintf("%0*d", 10*i, i)))
		r.must(err)
		if turns, _ := r.turns(t.Context()); len(turns) > 3 || turns[0].ID != "agent" {
			t.Fatalf("after save %d the journal holds %v", i, turns)
		}
	}
	r.undo(Selection{Turn: "agent"})
	r.want("f", "first")
}

func TestACrashInCreateSparesWhatOthersPutAtItsLaterPaths(t *testing.T) {
	r := newRig(t, openDisk(t, t.TempDir()), nil)
	crash := &fault{countdown: 9, kill: true} // the turn, three copies, the intent, "a" in two steps, and half of "b"
	r.with(crash).Create(t.Context(), "t", creating("a", "b", "c"))
	r.want("a", "a", "b", "")
	r.userSaves("c", "")
	r.undo(Selection{})
	r.want("a", "-", "b", "-", "c", "")
}
