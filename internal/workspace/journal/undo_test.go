package journal

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/workspace"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a seed on the command line still wins
	os.Exit(m.Run())
}

func TestUndoAndRedoRestoreExactPathsAndBytes(t *testing.T) {
	names := rapid.SampledFrom([]string{"a", "b", "d", "d/a", "d/e", "d/e/f", "x/y/z"})
	contents := rapid.OneOf(rapid.SampledFrom([]string{"", "same"}), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }))
	rapid.Check(t, func(t *rapid.T) {
		r := newRig(t, workspace.NewMemory(), map[string]string{"a": "1\r\n", "d/a": "\xff\xfe", "d/e/f": ""})
		var turns []string
		states := []map[string]string{r.snapshot()}
		for i := range rapid.IntRange(1, 4).Draw(t, "turns") {
			turn := fmt.Sprint("turn", i)
			for range rapid.IntRange(1, 8).Draw(t, "calls") {
				name, other := names.Draw(t, "name"), names.Draw(t, "other")
				changes := r.deleting(name)
				switch version, action := r.version(name), rapid.IntRange(0, 2).Draw(t, "action"); {
				case version.IsFile() && action == 0 && r.version(other).Hash == "":
					changes = r.moving(name, other)
				case version.Hash == "" || version.IsFile() && action == 1:
					changes = r.writing(name, contents.Draw(t, "content"))
				}
				if _, err := r.Apply(t.Context(), turn, changes); !errors.Is(err, workspace.ErrNotDir) {
					r.must(err)
				}
			}
			turns, states = append(turns, turn), append(states, r.snapshot())
		}
		for i, turn := range slices.Backward(turns) {
			r.undo(Selection{Turn: turn})
			r.wantSnapshot("after undoing "+turn, states[i])
			if steps, _ := r.steps(t.Context(), turn); !slices.ContainsFunc(steps, step.touchesFile) {
				r.undo(Selection{Turn: turn})
				r.wantSnapshot("after undoing the moves of "+turn+" twice", states[i])
			}
		}
		for i, turn := range turns {
			r.redo(Selection{Turn: turn})
			r.wantSnapshot("after redoing "+turn, states[i+1])
		}
	})
}

func wantLeft(t *testing.T, outcome Outcome, paths ...string) {
	t.Helper()
	if !slices.EqualFunc(outcome.Left, paths, func(left Left, path string) bool { return left.Path == path }) {
		t.Fatalf("left alone: %v, want %v", outcome.Left, paths)
	}
}

func TestUndoAndRedoWalkThroughTheTurns(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"f": "0"})
	r.do("one", r.writing("f", "1"))
	r.do("two", r.writing("f", "2"))
	for _, want := range []string{"1", "0", "0"} {
		r.undo(Selection{})
		r.want("f", want)
	}
	for _, want := range []string{"1", "2", "2"} {
		r.redo(Selection{})
		r.want("f", want)
	}
}

func TestUndoSparesTheUsersWork(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"after": "0", "between": "0", "plain": "0", "moved": "m"})
	for _, name := range []string{"after", "between", "plain", "new/made"} {
		r.do("t", r.writing(name, "1"))
	}
	r.userSaves("between", "mine")
	r.do("t", r.writing("between", "2"))
	r.do("t", r.moving("moved", "there"))
	for _, name := range []string{"after", "new/mine", "moved"} {
		r.userSaves(name, "mine")
	}
	wantLeft(t, r.undo(Selection{}), "there", "between", "after")
	r.want("after", "mine", "between", "mine", "plain", "0", "new/made", "-", "new/mine", "mine", "moved", "mine", "there", "m")
}

func TestUndoOfOneFileKeepsAMoveTogether(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"a": "a", "other": "0"})
	r.do("t", r.moving("a", "d/b"))
	r.do("t", r.moving("d/b", "c"))
	r.do("t", r.writing("other", "1"))
	r.undo(Selection{Path: "c"})
	r.want("a", "a", "c", "-", "d/b", "-", "other", "1")
	wantLeft(t, r.undo(Selection{}))
	r.want("a", "a", "c", "-", "d/b", "-", "other", "0")
	r.redo(Selection{Path: "other"})
	r.want("a", "a", "other", "1")
}

func TestADamagedCopyIsNeverWrittenBack(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"f": "old"})
	old := r.version("f")
	r.do("t", r.writing("f", "new"))
	r.must(r.store.Put(t.Context(), r.blobKey("t", old.Hash), []byte("ol")))
	wantLeft(t, r.undo(Selection{}), "f")
	r.want("f", "new")
}

func TestApplyRefuses(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"f": "0"})
	stale, unborn := r.writing("f", "1"), r.writing("g", "1")
	r.userSaves("f", "mine")
	r.userSaves("g", "mine")
	for _, one := range []struct {
		changes []Change
		want    error
	}{{stale, ErrChanged}, {unborn, ErrChanged}, {r.writing(".GIT/hooks/x", "1"), workspace.ErrGit}} {
		if _, err := r.Apply(t.Context(), "t", one.changes); !errors.Is(err, one.want) {
			t.Errorf("%s: %v, want %v", one.changes[0].Path, err, one.want)
		}
	}
	release, err := New(r.files, r.store, "p", DefaultLimits).Hold(t.Context())
	r.must(err)
	defer release()
	if _, err := r.Apply(t.Context(), "t", r.writing("f", "1")); !errors.Is(err, ErrBusy) {
		t.Errorf("with another tab at work: %v", err)
	}
	r.want("f", "mine", "g", "mine", ".GIT/hooks/x", "-")
}

func TestTheOldestTurnsAreDropped(t *testing.T) {
	for _, limits := range []Limits{{Bytes: 250, Turns: 9}, {Bytes: 900, Turns: 2}} {
		r := newRig(t, workspace.NewMemory(), nil)
		r.limits = limits
		for _, turn := range []string{"z", "y", "x"} {
			r.do(turn, r.writing(turn, strings.Repeat(turn, 100)))
		}
		if _, err := r.Apply(t.Context(), "w", r.writing("w", strings.Repeat("w", 1000))); err == nil {
			t.Error("a change larger than the journal was made")
		}
		if _, err := r.Undo(t.Context(), Selection{Turn: "z"}); !errors.Is(err, ErrGone) {
			t.Errorf("undoing the oldest turn: %v", err)
		}
		if keys, _ := r.store.Keys(t.Context(), r.dataPrefix("z")); len(keys) > 0 {
			t.Errorf("its data was kept: %v", keys)
		}
		r.undo(Selection{})
		r.undo(Selection{})
		r.want("x", "-", "y", "-", "w", "-")
	}
}

func TestUndoNeverRemovesTheOnlyCopyOfAMovedFile(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"a": "original"})
	r.do("t", r.moving("a", "a.old"))
	r.do("t", r.writing("a", "new"))
	r.userSaves("a", "mine")
	wantLeft(t, r.undo(Selection{}), "a", "a.old")
	r.want("a", "mine", "a.old", "original")
}

func TestATurnCanBeWalkedFileByFile(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"a": "0", "b": "0"})
	r.do("one", r.writing("c", "1"))
	r.do("two", append(r.writing("a", "1"), r.writing("b", "1")...))
	r.undo(Selection{Path: "a"})
	r.redo(Selection{Path: "a"})
	r.want("a", "1")
	r.undo(Selection{})
	r.redo(Selection{Path: "a"})
	r.redo(Selection{})
	r.want("a", "1", "b", "1")
	r.undo(Selection{Path: "a"})
	r.undo(Selection{Path: "b"})
	r.undo(Selection{})
	r.want("a", "0", "b", "0", "c", "-")
}

func TestARefusedUndoStaysNextInLineUntilAnEarlierTurnIsNamed(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"d/f": "0"})
	r.do("zero", r.writing("z", "1"))
	r.do("one", r.writing("a", "1"))
	r.do("two", append(r.deleting("d/f"), r.deleting("d")...))
	r.userSaves("d", "now a file")
	wantLeft(t, r.undo(Selection{}), "d/f")
	wantLeft(t, r.undo(Selection{}), "d/f")
	r.want("a", "1")
	r.undo(Selection{Turn: "one"})
	r.undo(Selection{})
	r.want("z", "-", "a", "-", "d", "now a file")
}

func TestOnlyStoredBytesCountAgainstTheLimit(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), nil)
	r.limits.Bytes = 600
	r.do("old", r.writing("old", strings.Repeat("o", 100)))
	stale := r.writing("f", strings.Repeat("s", 550))
	for _, letter := range "abcde" {
		r.do("t", r.writing("f", strings.Repeat(string(letter), 100)))
	}
	if _, err := r.Apply(t.Context(), "stale", stale); !errors.Is(err, ErrChanged) {
		t.Fatal(err)
	}
	r.undo(Selection{Turn: "old"})
	r.want("old", "-")
}
