package journal

import (
	"encoding/json"
	"os"
	"testing"

	"alcove/internal/workspace"
)

// The records are those that the release with format 1 wrote: an edit and a move, a delete, an import, an edit
// that was undone, and one that was killed just after its write.
func TestAJournalOfFormat1StillUndoesAndRedoes(t *testing.T) {
	r := newRig(t, openDisk(t, t.TempDir()), map[string]string{"edited": "second", "d/there": "moved", "in/new": "in/new", "late": "second"})
	r.load("testdata/format1.json")
	for _, want := range []string{"killed", "import-1", "two", "one", ""} {
		if got := r.undo(Selection{}); got.Turn != want || len(got.Left) > 0 {
			t.Fatalf("undo gave %+v, want the turn %q", got, want)
		}
	}
	r.want("edited", "first", "moved", "moved", "d/there", "-", "deleted", "gone", "in/new", "-", "late", "first")
	for range 5 {
		wantLeft(t, r.redo(Selection{}))
	}
	r.want("edited", "third", "moved", "-", "d/there", "moved", "deleted", "-", "in/new", "in/new", "late", "second")
}

// These were written with format 2: a rename and a copied move, an edit, and an import that was killed in its second file.
func TestAJournalOfFormat2StillUndoesAndRedoes(t *testing.T) {
	r := newRig(t, workspace.NewMemory(), map[string]string{"a": "a", "b": "", "c": "", "copy": "copied", "edited": "second", "there": "moved"})
	r.load("testdata/format2.json")
	for range 3 {
		wantLeft(t, r.undo(Selection{}))
	}
	r.want("a", "-", "b", "-", "c", "", "copied", "copied", "copy", "-", "edited", "first", "moved", "moved", "there", "-")
	for range 3 {
		wantLeft(t, r.redo(Selection{}))
	}
	r.want("a", "a", "copied", "-", "copy", "copied", "edited", "second", "there", "moved")
}

func (r rig) load(file string) {
	r.t.Helper()
	raw, err := os.ReadFile(file)
	r.must(err)
	var records map[string]string
	r.must(json.Unmarshal(raw, &records))
	for key, value := range records {
		r.must(r.store.Put(r.t.Context(), key, []byte(value)))
	}
}
