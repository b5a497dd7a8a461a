package journal

import (
	"encoding/json"
	"os"
	"testing"
)

// The records are those that the release with format 1 wrote: an edit and a move, a delete, an import, an edit
// that was undone, and one that was killed just after its write.
func TestAJournalOfFormat1StillUndoesAndRedoes(t *testing.T) {
	r := newRig(t, openDisk(t, t.TempDir()), map[string]string{"edited": "second", "d/there": "moved", "in/new": "in/new", "late": "second"})
	raw, err := os.ReadFile("testdata/format1.json")
	r.must(err)
	var records map[string]string
	r.must(json.Unmarshal(raw, &records))
	for key, value := range records {
		r.must(r.store.Put(t.Context(), key, []byte(value)))
	}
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
