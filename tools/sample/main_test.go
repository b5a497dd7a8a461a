package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// The tutorial's browser test reads these files with Alcove itself.
func TestTheFolderIsSmallWholeAndAlwaysTheSame(t *testing.T) {
	files, err := folder()
	if err != nil {
		t.Fatal(err)
	}
	again, _ := folder()
	size := 0
	for name, data := range files {
		if size += len(data); len(data) == 0 || !bytes.Equal(data, again[name]) {
			t.Errorf("%s is empty, or differs from one build to the next", name)
		}
	}
	if size > 200_000 {
		t.Errorf("the folder has %d bytes, and every visitor's browser caches it", size)
	}
	for _, name := range []string{"README.md", "notes.md"} {
		for _, link := range regexp.MustCompile(`\]\(([^)#]+)`).FindAllSubmatch(files[name], -1) {
			if files[string(link[1])] == nil {
				t.Errorf("%s links to %s, which is not there", name, link[1])
			}
		}
	}
}

func TestWritesOnlyIntoANewDirectory(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "bakery")
	if err := write(dir, map[string][]byte{"a/b.txt": []byte("first")}); err != nil {
		t.Fatal(err)
	}
	err := write(dir, map[string][]byte{"a/b.txt": []byte("second")})
	if kept, _ := os.ReadFile(filepath.Join(dir, "a/b.txt")); err == nil || string(kept) != "first" {
		t.Errorf("writing again gave %v, and left %q", err, kept)
	}
}
