package workspace_test

import (
	"testing"

	"alcove/internal/workspace"
)

func TestListingOnceHoldsOnlyInItsContext(t *testing.T) {
	files := workspace.NewMounts(workspace.NewMemory(), "")
	planning := workspace.ListingOnce(t.Context())
	for _, name := range []string{"a", "b"} {
		if err := files.Write(t.Context(), name, nil, 0); err != nil {
			t.Fatal(err)
		}
		entries, err := files.List(planning, ".")
		if err != nil || len(entries) != 1 || entries[0].Name != "a" {
			t.Fatalf("the plan saw %v, %v", entries, err)
		}
		entries[0].Name = "the caller's to change"
	}
	if entries, err := files.List(t.Context(), "."); err != nil || len(entries) != 2 {
		t.Errorf("afterwards there are %v, %v", entries, err)
	}
}
