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
		"github.com/xuri/excelize", "github.com/ncruces/go-sqlite3", "github.com/tetratelabs/wazero"}
	for pkg := range strings.FieldsSeq(goOutput(t, wasm, "list", "-deps", "./wasm/core")) {
		if slices.ContainsFunc(heavy, func(root string) bool { return within(pkg, root) }) {
			t.Errorf("the core depends on %s", pkg)
		}
	}
}

func TestOnlyBrowserImportsJavaScript(t *testing.T) {
	want := []string{"alcove/internal/platform/browser"}
	if got := importers(t, "syscall/js"); !slices.Equal(got, want) {
		t.Errorf("syscall/js is imported by %q", got)
	}
}

func TestImportsRunDownwardFromApp(t *testing.T) {
	got := importers(t, "alcove/internal/app")
	below := func(pkg string) bool { return within(pkg, "alcove/internal") }
	if !slices.Contains(got, "alcove/wasm/core") || slices.ContainsFunc(got, below) {
		t.Errorf("internal/app is imported by %q; want the programs, and no internal package", got)
	}
}
