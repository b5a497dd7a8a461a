package workspace_test

import (
	"errors"
	"testing"

	"alcove/internal/workspace"
)

// cached stands for a back end with a remembering view.
type cached struct{ workspace.FS }

func (c cached) Remembering() (workspace.FS, func([]string)) { return c.FS, func([]string) {} }

func TestBatchesSpanMountsSetAfterTheViewWasTaken(t *testing.T) {
	ctx, root, docs := t.Context(), workspace.NewMemory(), workspace.NewMemory()
	if err := errors.Join(root.Write(ctx, "f", []byte("root"), 0), docs.Write(ctx, "f", []byte("beside"), 0)); err != nil {
		t.Fatal(err)
	}
	mounts := workspace.NewMounts(cached{root}, "")
	view, _ := mounts.Remembering()
	mounts.Set("docs:", docs)
	paths, want := []string{"docs:/f", "gone:/f", "f", "docs:/f"}, []string{"beside", "", "root", "beside"}
	stamps, err := workspace.StatAll(ctx, view, paths)
	if err != nil || !errors.Is(stamps[1].Err, workspace.ErrDetached) {
		t.Fatalf("got %+v, %v", stamps, err)
	}
	visits := 0
	err = workspace.ReadEach(ctx, view, paths, 9, func(i int, file workspace.Content) error {
		if visits++; string(file.Data) != want[i] || stamps[i].Info.Size != int64(len(want[i])) {
			t.Errorf("%s holds %q and has the stamp %+v", paths[i], file.Data, stamps[i])
		}
		return nil
	})
	if err != nil || visits != len(paths) {
		t.Errorf("%d visits, %v", visits, err)
	}
}
