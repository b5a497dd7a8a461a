package journal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"alcove/internal/workspace"
)

func TestAMoveAndItsUndoKeepTheVeryFile(t *testing.T) {
	dir := t.TempDir()
	r := newRig(t, openDisk(t, dir), map[string]string{"log": "1"})
	writer, err := os.OpenFile(filepath.Join(dir, "log"), os.O_APPEND|os.O_WRONLY, 0)
	r.must(err)
	defer func() { _ = writer.Close() }()
	r.do("t", r.moving("log", "old/log"))
	_, err = writer.WriteString("2")
	r.must(err)
	r.want("log", "-", "old/log", "12")
	wantLeft(t, r.undo(Selection{}))
	_, err = writer.WriteString("3")
	r.must(err)
	r.want("log", "123", "old/log", "-")
}

// unreadable fails every read, as a file too large to hash would.
type unreadable struct{ workspace.FS }

func (unreadable) Read(context.Context, string) ([]byte, error) {
	return nil, errors.New("it was read")
}

func TestManyMovesReadNothingAndShareTheirRecords(t *testing.T) {
	r := newRig(t, unreadable{workspace.NewMemory()}, nil)
	var changes []Change
	for i := range 3 * maxRun {
		r.userSaves(fmt.Sprint(i), "x")
		changes = append(changes, r.moving(fmt.Sprint(i), fmt.Sprint("d/", i))...)
	}
	r.do("t", changes)
	if keys, _ := r.store.Keys(t.Context(), r.dataPrefix("t")); len(keys) != 4 {
		t.Errorf("the journal holds %d records", len(keys))
	}
	for _, outcome := range []Outcome{r.undo(Selection{}), r.redo(Selection{})} {
		if len(outcome.Restored) != 2*len(changes) {
			t.Errorf("%d paths were restored, and these left: %v", len(outcome.Restored), outcome.Left)
		}
	}
}

func TestUndoingTwiceDoesNotSwapFilesAgain(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"a": "a", "b": "b"})
	r.do("t", slices.Concat(r.moving("a", "t"), r.moving("b", "a"), r.moving("t", "b")))
	r.do("t", r.writing("a", "edited"))
	for range 2 {
		wantLeft(t, r.undo(Selection{Turn: "t"}))
		r.want("a", "a", "b", "b")
	}
	for range 2 {
		wantLeft(t, r.redo(Selection{Turn: "t"}))
		r.want("a", "edited", "b", "a")
	}
}

func TestEditsOnBothSidesOfADirectorysMoveAreUndone(t *testing.T) {
	r := newRig(t, openDisk(t, t.TempDir()), map[string]string{"d/a": "0", "d/b": "0", "other": "0"})
	r.do("t", append(r.writing("d/a", "1"), Change{Path: "e", From: "d", After: Directory(0), Holds: []string{"a", "b"}}))
	r.do("t", append(r.writing("e/b", "1"), r.writing("other", "1")...))
	wantLeft(t, r.undo(Selection{Path: "e/a"}))
	r.want("d/a", "0", "d/b", "0", "e/a", "-", "other", "1")
	wantLeft(t, r.redo(Selection{}))
	r.want("e/a", "1", "e/b", "1", "d/a", "-")
}

func TestADeletedOrCopiedFileKeepsItsDateAndMode(t *testing.T) {
	other := openDisk(t, t.TempDir())
	files := workspace.NewMounts(openDisk(t, t.TempDir()), "")
	files.Set("far:", other)
	r, date := newRig(t, files, map[string]string{"a": "a"}), time.Date(2019, 5, 4, 0, 0, 0, 7000, time.UTC)
	r.must(files.SetTime(t.Context(), "a", date))
	kept := func(name string) {
		t.Helper()
		if info, err := files.Stat(t.Context(), name); err != nil || !info.ModTime.Equal(date) || info.Mode != 0o755 {
			t.Fatalf("%s is %+v, %v", name, info, err)
		}
	}
	r.do("move", r.moving("a", "far:/a"))
	kept("far:/a")
	r.undo(Selection{})
	kept("a")
	r.do("delete", r.deleting("a"))
	r.undo(Selection{})
	kept("a")
}

func TestUndoStopsAtATurnOfCommands(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), nil)
	r.do("edit", r.writing("a", "1"))
	r.must(r.NoteCommand(t.Context(), "run"))
	if got := r.undo(Selection{}); got.Turn != "run" || !got.Commands {
		t.Fatalf("undo gave %+v", got)
	}
	r.want("a", "1")
	r.undo(Selection{})
	r.want("a", "-")
	r.redo(Selection{})
	r.want("a", "1")
}

func TestUndoAfterAKilledRedoTakesThatTurn(t *testing.T) {
	for step, struck := 1, true; struck; step++ {
		r := newRig(t, workspace.NewMemory(), map[string]string{"m": "m"})
		r.do("one", r.writing("earlier", "1"))
		r.do("two", slices.Concat(r.writing("a", "1"), r.moving("m", "n"), r.writing("b", "1")))
		r.undo(Selection{})
		crash := &fault{countdown: step, after: true, kill: true}
		_, _ = r.with(crash).Redo(t.Context(), Selection{})
		r.undo(Selection{})
		r.want("earlier", "1", "a", "-", "b", "-", "m", "m", "n", "-")
		struck = crash.struck
	}
}

// copyingOnly is a back end that cannot rename.
type copyingOnly struct{ workspace.FS }

func (copyingOnly) Rename(context.Context, string, string) error { return workspace.ErrCannotRename }

func TestOnlyTheMovesThatHappenAreAnnounced(t *testing.T) {
	for _, files := range []workspace.FS{workspace.NewMemory(), copyingOnly{workspace.NewMemory()}} {
		r := newRig(t, files, map[string]string{"a": "a", "b": "b"})
		var heard []Moved
		r.Announcing(func(moves []Moved) { heard = append(heard, moves...) })
		r.do("t", slices.Concat(r.moving("a", "d/a"), r.moving("b", "d/b"), r.writing("c", "c")))
		r.userSaves("b", "in the way")
		r.undo(Selection{})
		r.redo(Selection{})
		if want := []Moved{{"a", "d/a"}, {"b", "d/b"}, {"d/a", "a"}, {"a", "d/a"}}; !slices.Equal(heard, want) {
			t.Errorf("%T announced %v, want %v", files, heard, want)
		}
	}
}
