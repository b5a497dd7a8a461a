package tool

import (
	"fmt"
	"strings"
	"testing"
)

func TestTree(t *testing.T) {
	b := newBench(t, map[string]string{"README.md": "", "src/main.go": "", "src/ui/a.js": "", "src/ui/b.js": "", "two\nlines": ""})
	for args, want := range map[string]string{
		`{}`:                       "src/ui/a.js\nsrc/ui/b.js\nsrc/main.go\nREADME.md\n\"two\\nlines\"",
		`{"path":"src","depth":1}`: "src/ui/ (2 files)\nsrc/main.go\nTo open a folder, call tree {\"path\": \"src/ui\"}",
		`{"path":"README.md"}`:     `README.md is a file. Call read {"path": "README.md"}`,
	} {
		if got, _ := b.call("tree", args); got != want {
			t.Errorf("%s:\n%s", args, got)
		}
	}
}

func TestTreeFoldsAndPagesALargeFolder(t *testing.T) {
	files := map[string]string{".gitignore": "*.o", "a.o": "", "src/deep/main.go": ""}
	for i := range 500 {
		files[fmt.Sprintf("data/%03d.csv", i)] = ""
	}
	b := newBench(t, files)
	b.env.Budget = 1000
	top := followPages(t, b, "tree", `{}`)[0]
	for _, want := range []string{"data/ (500 files)", "src/deep/main.go", `tree {"path": "data"}`, "1 ignored"} {
		if !strings.Contains(top, want) {
			t.Errorf("%q is missing from:\n%s", want, top)
		}
	}
	if all := strings.Join(followPages(t, b, "tree", `{"path":"data"}`), "\n"); strings.Count(all, ".csv") != 500 {
		t.Errorf("got:\n%s", all)
	}
	if got, ok := b.call("tree", `{"page":9}`); ok || !strings.Contains(got, "last page is 1") {
		t.Errorf("got %q", got)
	}
}
