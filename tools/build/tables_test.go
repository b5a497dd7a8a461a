package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTrimmedModuleRunsAndCrashesAlikeButForOthersLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "crash.wasm")
	build := exec.Command("go", "build", "-trimpath", "-o", path, "./testdata/crash")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if err := run(build); err != nil {
		t.Fatal(err)
	}
	whole := runInNode(t, path)

	module, err := os.ReadFile(path)
	if err == nil {
		module, err = flattenData(module)
	}
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(trimTables(module), os.WriteFile(path, module, 0o644)); err != nil {
		t.Fatal(err)
	}
	got := runInNode(t, path)

	want := regexp.MustCompile(`\tstrings/strings\.go:\d+`).ReplaceAllString(whole, "\t?:0")
	if got != want || got == whole {
		t.Errorf("the trimmed module printed\n%s\nand the whole one\n%s", got, whole)
	}
	for _, part := range []string{`{"sums":[2002999,2002999]}`, "index out of range [26]", "strings.Repeat(", "crash/main.go:33"} {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from\n%s", part, got)
		}
	}
}

// runInNode gives all that a module prints up to its crash, less the addresses in the calls' arguments.
func runInNode(t *testing.T, module string) string {
	t.Helper()
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	node := exec.Command("node", filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec_node.js"), module)
	node.Env = []string{} // a module has little room for its environment
	output, err := node.CombinedOutput()
	if !bytes.Contains(output, []byte("panic: ")) {
		t.Fatalf("no panic: %v\n%s", err, output)
	}
	return regexp.MustCompile(`\{0x\w+`).ReplaceAllString(string(output), "{")
}

func TestOpenEndedLengthensOnlyTheLastRun(t *testing.T) {
	for table, want := range map[string]string{
		"\x02\x05\x00rest":         "\x02\xff\x7f\x00",
		"\x00\x03\x90\x01\x04\x00": "\x00\x03\x90\x01\xff\x7f\x00",
		"\x02\x80\x80\x02\x00":     "\x02\x80\x80\x02\x00",
	} {
		if got, err := openEnded(bytes.NewBufferString(table)); err != nil || string(got) != want {
			t.Errorf("%q gave %q, %v; want %q", table, got, err, want)
		}
	}
	if _, err := openEnded(bytes.NewBufferString("\x02\x05")); err == nil {
		t.Error("a table without an end gave no error")
	}
}

func TestTrimTablesRefusesAnotherFormat(t *testing.T) {
	for _, module := range []string{wasmHeader, wasmHeader + tablesMagic, tablesMagic + tablesMagic} {
		if err := trimTables([]byte(module)); !errors.Is(err, errTables) {
			t.Errorf("%q gave %v", module, err)
		}
	}
}
