//go:build !js

package search_test

import (
	"fmt"
	"testing"

	"alcove/internal/index/search/searchtest"
	"alcove/internal/workspace"
)

func TestWalkOfAWideFolderOnDisk(t *testing.T) {
	disk, err := workspace.OpenDisk(t.TempDir())
	check(t, err)
	files, want := map[string]string{}, []string{}
	for i := range 70 {
		want = append(want, fmt.Sprintf("d%02d/f", i))
		files[want[i]] = ""
	}
	listing, err := searchtest.Fresh{Files: fill(t, disk, files)}.Walk(t.Context(), ".")
	check(t, err)
	equal(t, "files", listing.Files, want)
}
