package projects

import (
	"context"
	"errors"
	"testing"

	"alcove/internal/workspace"
)

// partsOnly fails a read of a whole file, as a browser does for a very large one.
type partsOnly struct{ *workspace.Memory }

func (partsOnly) Read(context.Context, string) ([]byte, error) {
	return nil, errors.New("it was read whole")
}

func TestAFollowedFolderStillReadsPartsOfFiles(t *testing.T) {
	files := partsOnly{workspace.NewMemory()}
	if err := files.Write(t.Context(), "film", []byte("0123"), 0); err != nil {
		t.Fatal(err)
	}
	if part, err := workspace.ReadRange(t.Context(), &followed{FS: files}, "film", 1, 2); string(part) != "12" {
		t.Errorf("it gave %q, %v", part, err)
	}
}
