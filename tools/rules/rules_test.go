// Package rules holds the tests of the repository's shape: who imports what.
package rules

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const repoRoot = "../.."

var wasm = []string{"GOOS=js", "GOARCH=wasm"}

func goOutput(t *testing.T, env []string, args ...string) string {
	t.Helper()
	var problems bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = repoRoot, append(os.Environ(), env...), &problems
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, &problems)
	}
	return string(output)
}

func within(pkg, root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") }

// importers lists our packages that import target, natively or on wasm.
func importers(t *testing.T, target string) []string {
	t.Helper()
	var found []string
	for _, env := range [][]string{nil, wasm} {
		for line := range strings.Lines(goOutput(t, env, "list", "-e", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
			if fields := strings.Fields(line); slices.Contains(fields[1:], target) {
				found = append(found, fields[0])
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestCoreLeavesOutHeavyPackages(t *testing.T) {
	heavy := []string{"net/http", "archive/zip", "encoding/xml",
		"github.com/xuri/excelize", "github.com/ncruces/go-sqlite3", "github.com/tetratelabs/wazero", "github.com/coder/acp-go-sdk"}
	for pkg := range strings.FieldsSeq(goOutput(t, wasm, "list", "-deps", "./wasm/core")) {
		if slices.ContainsFunc(heavy, func(root string) bool { return within(pkg, root) }) {
			t.Errorf("the core depends on %s", pkg)
		}
	}
}

func TestOnlyBrowserImportsJavaScript(t *testing.T) {
	// PDFium's shim is called thousands of times a page, and so cannot go through the browser package's promises.
	want := []string{"alcove/internal/document/pdf/pdfium", "alcove/internal/platform/browser"}
	if got := importers(t, "syscall/js"); !slices.Equal(got, want) {
		t.Errorf("syscall/js is imported by %q", got)
	}
}

// layers is from the top. A package that is not named is a subject, and those may use each other.
var layers = [][]string{{"app"}, {"agent"}, {"tool"}, nil, {"workspace", "module"}, {"platform"}}

func layerOf(pkg string) int {
	top, _, _ := strings.Cut(strings.TrimPrefix(pkg, "alcove/internal/"), "/")
	if at := slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, top) }); at >= 0 {
		return at
	}
	return slices.IndexFunc(layers, func(names []string) bool { return names == nil })
}

func TestImportsRunDownward(t *testing.T) {
	for line := range strings.Lines(goOutput(t, nil, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./internal/...")) {
		fields := strings.Fields(line)
		for _, imported := range fields[1:] {
			if within(imported, "alcove/internal") && layerOf(imported) < layerOf(fields[0]) {
				t.Errorf("%s imports %s, which is above it", fields[0], imported)
			}
		}
	}
}
