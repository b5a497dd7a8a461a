package browsertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alcove/internal/extension/wasi/wasitest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

func TestWASIToolsRunInTheTab(t *testing.T) {
	t.Parallel()
	dir := newFolder(t, map[string]string{
		"a.json": `{"z":1.10,"a":2}`, "sample.json": wasitest.SampleJSON,
		".alcove/tools/spin.wasm": string(wasitest.Spin), ".alcove/tools/spin.json": `{"description": "d", "seconds": 1}`,
		".alcove/tools/long.wasm": string(wasitest.Spin), ".alcove/tools/long.json": `{"description": "d", "seconds": 300}`,
		".alcove/tools/hoard.wasm": string(wasitest.Hoard), ".alcove/tools/hoard.json": `{"description": "d", "memoryMB": 16}`,
	})
	if said, err := exec.Command("sh", "../../examples/install", "format_json", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	p := openApp(t, tab.Options{})
	p.useServer(llmtest.Start(t, llmtest.Call("long", map[string]string{})))
	p.openFolder(dir)
	call := func(name, args, want string) {
		t.Helper()
		began := time.Now()
		p.run("void (window.wasiSaid = '', alcove.tool(" + tab.Quote(name) + ", " + args + ").then(({ text }) => (window.wasiSaid = text)))")
		p.wait("window.wasiSaid")
		if got := eval[string](p, "window.wasiSaid"); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		t.Logf("%s %s took %v", name, args, time.Since(began).Round(time.Millisecond))
	}

	call("format_json", `{path: "a.json"}`, "there is no tool")
	p.run(`alcove.call("extensions.list").then(async (all) => { for (const { path, hash } of all) await alcove.call("extensions.trust", { path, hash }); })`)
	call("spin", `{}`, "time limit")
	call("hoard", `{}`, "16 MB of memory")
	p.ask("Use the tool long")
	p.wait(`[...document.querySelectorAll(".fold")].some((call) => /long/i.test(call.textContent))`)
	p.run("alcove.cancel()")
	p.waitIdle() // were the guest still running, the next calls would wait behind it

	call("format_json", `{path: "sample.json"}`, "sample.json (changed)")
	must(t, os.WriteFile(filepath.Join(dir, "sample.json"), []byte(wasitest.SampleJSON), 0o644))
	call("format_json", `{path: "sample.json"}`, "sample.json (changed)")
	call("format_json", `{path: "a.json"}`, "a.json (changed)")
	wantFile(t, dir, "a.json", "{\n  \"z\": 1.10,\n  \"a\": 2\n}\n")
	p.run("alcove.undo()")
	wantFile(t, dir, "a.json", `{"z":1.10,"a":2}`)
}
