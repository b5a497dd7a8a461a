package rules

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	blockComment   = regexp.MustCompile(`(?s)/\*\*.*?\*/`)
	relativeImport = regexp.MustCompile(`(?:from |import |import\()"(\.[^"]+)"`)
)

// Biome's noImportCycles does not follow import(), through which the page loads most of its views.
func TestThePageHasNoImportCycles(t *testing.T) {
	static := os.DirFS("../../static")
	done := map[string]bool{}
	var visit func(name string, importers []string)
	visit = func(name string, importers []string) {
		if at := slices.Index(importers, name); at >= 0 {
			t.Errorf("import cycle: %s > %s", strings.Join(importers[at:], " > "), name)
			return
		}
		if done[name] || strings.HasPrefix(name, "vendor/") || name == "release.js" {
			return
		}
		source, err := fs.ReadFile(static, name)
		if err != nil {
			t.Errorf("%v, imported through %v", err, importers)
		}
		for _, found := range relativeImport.FindAllSubmatch(blockComment.ReplaceAll(source, nil), -1) {
			visit(path.Join(path.Dir(name), string(found[1])), append(importers, name))
		}
		done[name] = true
	}
	err := fs.WalkDir(static, ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".js" {
			visit(name, nil)
		}
		return err
	})
	if err != nil || !done["boot.js"] {
		t.Fatalf("the page's modules were not found: %v", err)
	}
}
