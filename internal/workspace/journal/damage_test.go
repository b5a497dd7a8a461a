package journal

import (
	"errors"
	"maps"
	"testing"

	"alcove/internal/workspace"
)

func threeTurns(t *testing.T) rig {
	r := newRig(t, workspace.NewMemory(), nil)
	for _, id := range []string{"one", "two", "three"} {
		r.do(id, r.writing(id+".txt", id))
	}
	return r
}

func TestUndoKeepsItsOrderWhicheverHeaderIsDamaged(t *testing.T) {
	for _, damaged := range []string{"one", "two", "three"} {
		r := threeTurns(t)
		r.must(r.store.Put(t.Context(), r.turnKey(damaged), []byte(`{"v":1,"da`)))
		for _, want := range []string{"three", "two", "one"} {
			if got := r.undo(Selection{}); got.Turn != want || len(got.Restored) != 1 {
				t.Fatalf("with %s damaged, undo gave %+v, want %s", damaged, got, want)
			}
		}
	}
}

func TestUndoNeitherHalvesNorSkipsATurnWithADamagedStep(t *testing.T) {
	r := threeTurns(t)
	keys, err := r.store.Keys(t.Context(), r.stepPrefix("three"))
	r.must(errors.Join(err, r.store.Put(t.Context(), keys[0], []byte(`{"v":1,"da`))))
	before := r.snapshot()
	if _, err := r.Undo(t.Context(), Selection{}); !errors.Is(err, errStepLost) || !maps.Equal(before, r.snapshot()) {
		t.Fatalf("undo gave %v and left %v", err, r.snapshot())
	}
	r.do("four", r.writing("four.txt", "4"))
	r.undo(Selection{})
	if got := r.redo(Selection{}); got.Turn != "four" {
		t.Errorf("redo gave %+v", got)
	}
	if got := r.undo(Selection{Turn: "two"}); len(got.Restored) != 1 {
		t.Errorf("undo by name gave %+v", got)
	}
}
