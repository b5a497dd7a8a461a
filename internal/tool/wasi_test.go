package tool

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alcove/internal/extension/wasi/wasitest"
	"alcove/internal/policy"
	"alcove/internal/workspace/journal"
)

func (b *bench) installWASI(manifest string, code []byte) WASITool {
	b.t.Helper()
	b.t.Setenv("ALCOVE_HOME", b.t.TempDir())
	b.put(".alcove/tools/probe/tool.json", manifest)
	b.put(".alcove/tools/probe/tool.wasm", string(code))
	return b.onlyWASI()
}

func (b *bench) onlyWASI() WASITool {
	b.t.Helper()
	found, err := FindWASITools(b.t.Context(), b.env.Files)
	if err != nil || len(found) != 1 {
		b.t.Fatalf("found %d tools, %v", len(found), err)
	}
	return found[0]
}

// callWASI gives the plan, and the text of the result or the error.
func (b *bench) callWASI(wasi WASITool, args string) (Plan, string) {
	plan, err := wasi.Tool().Plan(b.t.Context(), b.env, json.RawMessage(args))
	var result Result
	if err == nil {
		result, err = plan.Apply(b.t.Context())
	}
	if err != nil {
		return plan, err.Error()
	}
	return plan, result.Text
}

// probe runs the probe's verbs, with one path that it has the given access to.
func (b *bench) probe(verbs, access, path string) (Plan, string) {
	b.t.Helper()
	args, _ := json.Marshal(append(strings.Fields(verbs), "done"))
	manifest := `{"description": "d", "args": ` + string(args) + `, "parameters": [{"name": "path", "access": "` + access + `"}]}`
	return b.callWASI(b.installWASI(manifest, wasitest.Build(b.t, wasitest.Probe)), `{"path": "`+path+`"}`)
}

func (b *bench) holdsAll(files map[string]string) {
	b.t.Helper()
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join(b.dir, name)); string(got) != want {
			b.t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

var guestProject = map[string]string{
	"src/a.txt": "a", "src/b.txt": "b", "src/.env": "KEY=1", "src/x.log": "log", "other.txt": "other", ".gitignore": "*.log", ".git/config": "git",
}

func TestWASISeesOnlyWhatItIsGiven(t *testing.T) {
	b := newBench(t, guestProject)
	for _, c := range [][3]string{
		{"list", "src", "src/a.txt\nsrc/b.txt\nLeft out: "},
		{"list cat src/a.txt", "src/a.txt", "src/a.txt\na"},
		{"cat other.txt", "src", "probe changed nothing: it ended with status 1.\nopen other.txt: No such file"},
		{"cat src/.env", ".", "probe changed nothing: it ended with status 1."},
		{"cat .git/config", ".", "probe changed nothing: it ended with status 1."},
		{"cat " + filepath.Join(b.dir, "other.txt"), ".", "probe changed nothing: it ended with status 1."},
		{"list", "src/.env", "probe was not run: src/.env is a secret file"},
		{"list", ".git", "probe was not run: .git is a secret file or part of .git"},
		{"list", "../x", "probe was not run: ../x: the path is outside"},
	} {
		if _, got := b.probe(c[0], "read", c[1]); !strings.HasPrefix(got, c[2]) {
			t.Errorf("%s on %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestWASIChangesAreAllOrNothing(t *testing.T) {
	b := newBench(t, guestProject)
	for _, c := range [][4]string{
		{"fail", "change", "src", "status 3"},
		{"", "read", "src", "may change only"},
		{"write src2 x", "change", "src", "may change only"},
		{"write src/x.log x", "change", "src", "without having been given"},
		{"write src/.env x", "change", "src", "without having been given"},
		{"write src/X.LOG x", "change", "src", "would take it for"},
		{"mkdir .git write .git/hook x", "change", ".", "inside .git"},
	} {
		if _, got := b.probe("write src/a.txt spoilt "+c[0], c[1], c[2]); !strings.Contains(got, c[3]) {
			t.Errorf("%s: got %q, want %q", c[0], got, c[3])
		}
		b.holdsAll(guestProject)
	}
	dated := time.Date(2019, 5, 4, 0, 0, 0, 0, time.UTC)
	if source := filepath.Join(b.dir, "src/b.txt"); errors.Join(os.Chmod(source, 0o755), os.Chtimes(source, dated, dated)) != nil {
		t.Fatal("cannot date the file")
	}
	plan, got := b.probe("write tmp new move tmp src/a.txt mkdir src/sub move src/b.txt src/sub/.envrc", "change", "src")
	if !strings.HasSuffix(got, "src/a.txt (changed), src/sub/.envrc (added), src/b.txt (deleted).") || len(plan.Diffs) != 3 ||
		len(plan.Needs) != 1 || plan.Needs[0].Scope != policy.RunsLater {
		t.Errorf("got %q, with needs %v", got, plan.Needs)
	}
	b.holdsAll(map[string]string{"src/a.txt": "new", "src/sub/.envrc": "b", "src/b.txt": ""})
	if moved, err := os.Stat(filepath.Join(b.dir, "src/sub/.envrc")); err != nil || moved.Mode() != 0o755 || !moved.ModTime().Equal(dated) {
		t.Errorf("the moved file is %+v, %v", moved, err)
	}
	if _, err := b.env.Journal.Undo(t.Context(), journal.Selection{}); err != nil {
		t.Fatal(err)
	}
	b.holdsAll(guestProject)
	b.probe("write out/new.txt made", "change", "out/new.txt")
	b.holdsAll(map[string]string{"out/new.txt": "made"})
}

func TestWASIArguments(t *testing.T) {
	b := newBench(t, map[string]string{"-x": ""})
	wasi := b.installWASI(`{"description": "d", "args": ["echo"], "reads": ["absent.conf"], "parameters": [
		{"name": "n", "type": "integer", "flag": "-n", "default": 2}, {"name": "loud", "type": "boolean", "flag": "-v"},
		{"name": "word"}, {"name": "input", "stdin": true}, {"name": "path", "access": "read"}]}`, wasitest.Build(t, wasitest.Probe))
	for args, want := range map[string]string{
		`{"loud": false, "path": ""}`: "-n|2<",
		`{"n": 0, "loud": true, "word": "a b; $(c)", "input": "é", "path": "-x"}`: "-n|0|-v|a b; $(c)|./-x<é",
	} {
		if _, got := b.callWASI(wasi, args); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
	if _, got := b.callWASI(wasi, `{"input": "`+strings.Repeat("é", 50_000)+`end"}`); len(got) > b.env.Budget ||
		!strings.Contains(got, "left out") || !strings.HasSuffix(got, "end") {
		t.Errorf("long output came to %d bytes", len(got))
	}
}

func TestWASIRunsOnlyTheBytesThatWereHashed(t *testing.T) {
	b := newBench(t, nil)
	b.installWASI(`{"description": "d"}`, wasitest.Trap)
	replace := func(code string) {
		b.put(".alcove/tools/probe/tool.wasm", code)
		if err := os.Chtimes(filepath.Join(b.dir, ".alcove/tools/probe/tool.wasm"), time.Time{}, time.Unix(1e9, 0)); err != nil {
			t.Fatal(err)
		}
	}
	replace(string(wasitest.Trap))
	trusted := b.onlyWASI()
	replace(strings.TrimSuffix(string(wasitest.Trap), "\x00\x0b") + "\x01\x0b") // the same size and time
	if _, got := b.callWASI(trusted, `{}`); !strings.Contains(got, "trust it again") {
		t.Errorf("got %q", got)
	}
	changed := b.onlyWASI()
	b.put(changed.Path, `{"description": "e"}`)
	if changed.Hash == trusted.Hash || b.onlyWASI().Hash == changed.Hash {
		t.Error("the hash must cover the module and the manifest")
	}
}

func TestWASIProblems(t *testing.T) {
	for _, c := range [][3]string{
		{"fine", "\ufeff" + `{"description": "d"}`, ""},
		{"read", `{"description": "d"}`, "another tool"},
		{"Read_File", `{"description": "d"}`, "another tool"},
		{"run", `{"description": "d"}`, "another tool"},
		{"a b", `{"description": "d"}`, "starts with a letter"},
		{"x", `{"description": "d"} {}`, "cannot be read"},
		{"x", `{"summary": "d"}`, `"summary"`},
		{"x", `{"version": 2, "new": 1}`, "newer version"},
		{"x", `null`, "needs a description"},
		{"x", `{"description": "d", "seconds": 301}`, "from 1 to 300"},
		{"x", `{"description": "d", "memoryMB": -1}`, "from 1 to 1024"},
		{"x", `{"description": "d", "reads": ["../a"]}`, "outside"},
		{"x", `{"description": "d", "parameters": [{"name": "a", "access": "write"}]}`, "read or change"},
		{"x", `{"description": "d", "parameters": [{"name": "a"}, {"name": "A"}]}`, "same name"},
		{"x", `{"description": "d", "parameters": [{"name": "a", "type": "integer", "default": "z"}]}`, "whole number"},
	} {
		b := newBench(t, map[string]string{".alcove/tools/" + c[0] + ".json": c[1], ".alcove/tools/" + c[0] + ".wasm": string(wasitest.Idle)})
		if got := b.onlyWASI(); !strings.Contains(got.Problem, c[2]) || (got.Hash == "") == (c[2] == "") {
			t.Errorf("%s %s: got %q and hash %q, want %q", c[0], c[1], got.Problem, got.Hash, c[2])
		}
	}
	if got := newBench(t, nil).installWASI(`{"description": "d"}`, []byte("#!/bin/sh\n")).Problem; !strings.Contains(got, "not a WebAssembly module") {
		t.Errorf("got %q", got)
	}
}

func TestWASIExampleFormatsJSON(t *testing.T) {
	manifest, err := os.ReadFile("../../examples/format_json/tool.json")
	if err != nil {
		t.Fatal(err)
	}
	b := newBench(t, map[string]string{"d/a.json": "\ufeff{\"z\":1.10,\"a\":[12345678901234567890]}\r\n", "d/a.txt": "{ }", "bad.json": "{\n,}"})
	wasi := b.installWASI(string(manifest), wasitest.Build(t, wasitest.Example))
	for _, c := range [][2]string{{".", "bad.json: line 2"}, {"d", "d/a.json (changed)"}, {"d/a.json", "No file was changed"}} {
		if _, got := b.callWASI(wasi, `{"path": "`+c[0]+`"}`); !strings.Contains(got, c[1]) {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
	b.holdsAll(map[string]string{"d/a.json": "\ufeff{\r\n  \"z\": 1.10,\r\n  \"a\": [\r\n    12345678901234567890\r\n  ]\r\n}\r\n", "d/a.txt": "{ }"})
}

func FuzzWASIManifest(f *testing.F) {
	f.Add(`{"description": "d", "reads": ["a"], "parameters": [{"name": "a", "enum": ["x"], "required": true, "default": "x"}]}`)
	f.Fuzz(func(t *testing.T, raw string) {
		parsed, err := parseManifest([]byte(raw))
		if err != nil {
			return
		}
		if made := (WASITool{manifest: parsed}).Tool(); !json.Valid([]byte(made.Example)) || parsed.Seconds > maxWASISeconds {
			t.Errorf("accepted, with the example %s and %d seconds", made.Example, parsed.Seconds)
		}
	})
}
