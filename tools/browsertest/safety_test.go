package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

type args = map[string]string

// openTrusting is openChat in the mode that makes ordinary changes unasked.
func openTrusting(t *testing.T, options tab.Options, steps ...llmtest.Step) (*page, *llmtest.Server, string) {
	t.Helper()
	p, server, dir := openChat(t, options, steps...)
	p.run(`alcove.configure({permissionMode: "edits"})`)
	return p, server, dir
}

func wantAbsent(t *testing.T, dir, name string) {
	t.Helper()
	if _, err := os.Lstat(filepath.Join(dir, name)); !os.IsNotExist(err) {
		t.Errorf("%s is there: %v", name, err)
	}
}

func TestTheCardUndoesAndRedoesAfterAReload(t *testing.T) {
	t.Parallel()
	p, _, dir := openTrusting(t, tab.Options{Script: axeScript(t)},
		editList("milk", "tea"),
		llmtest.Call("write", args{"path": "new/a.txt", "content": "a\n"}),
		llmtest.Call("write", args{"path": "b.txt", "content": "b\n"}),
		llmtest.Call("file", args{"action": "move", "path": "go", "to": "run"}),
		llmtest.Say("All done."))
	must(t, os.WriteFile(filepath.Join(dir, "go"), []byte("\xff\x00"), 0o755))
	original, err := os.Stat(filepath.Join(dir, "go"))
	must(t, err)
	p.ask("Go on")
	p.waitText("4 files changed")
	must(t, os.WriteFile(filepath.Join(dir, "b.txt"), []byte("mine"), 0o644))

	p.reload()
	p.waitIn(".changes li", "Changed since")
	p.check(p.Click(tab.CSS(".changes summary")))
	p.waitIn(".changes .diff-line.added", "- tea")
	p.click("Undo list.md")
	p.waitText("Undid the changes to list.md")
	wantFile(t, dir, "list.md", shoppingList)
	wantFile(t, dir, "new/a.txt", "a\n")

	x, _, err := p.Locate(tab.Role("button", "Undo this turn"))
	p.check(err)
	p.click("Undo this turn")
	p.waitText("Left b.txt alone")
	wantFile(t, dir, "b.txt", "mine")
	if back, err := os.Stat(filepath.Join(dir, "go")); err != nil || !os.SameFile(original, back) || !back.ModTime().Equal(original.ModTime()) {
		t.Errorf("another file came back: %v, %v", back, err)
	}
	wantAbsent(t, dir, "new")
	wantAbsent(t, dir, "run")

	// The second click of a double click finds no Redo in the place of Undo.
	p.wait(`document.querySelector("[aria-label='Undo this turn']").disabled && !document.querySelector("[aria-label='Redo this turn']").disabled`)
	p.wait(fmt.Sprintf(`[...document.querySelectorAll("[aria-label^=Redo]")].every((redo) => redo.getBoundingClientRect().right < %f)`, x))
	p.click("Redo this turn")
	p.waitText("Redid the changes")
	wantFile(t, dir, "list.md", "# Shopping\r\n- tea\r\n- eggs\r\n")
	wantFile(t, dir, "run", "\xff\x00")

	p.run(`alcove.call("conversation.delete", {id: alcove.state.conversation})`)
	p.waitGone(".changes")
	p.click("Project actions")
	p.check(p.Click(tab.Role("menuitem", "History of changes")))
	p.click("Undo this turn")
	p.waitIn("dialog", "Undid the changes")
	p.inspect("undo-history")
	wantFile(t, dir, "list.md", shoppingList)
}

// stallWrites runs in the core's worker. It lets the first write through, and holds the second just before it lands.
const stallWrites = `{
	const close = FileSystemWritableFileStream.prototype.close;
	let writes = 0;
	FileSystemWritableFileStream.prototype.close = function () {
		if (++writes < 2) return close.call(this);
		new BroadcastChannel("test").postMessage("stalled");
		return new Promise(() => {});
	};
}`

// stallFirstCore has the page's first core run stallWrites, and keeps its worker in reach.
var stallFirstCore = `new BroadcastChannel("test").onmessage = () => { window.stalled = true };
	window.Worker = class extends Worker {
		constructor(url, options) {
			const first = options?.name === "core" && !sessionStorage.stalled;
			const module = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
			super(first ? module('import "' + module(` + tab.Quote(stallWrites) + `) + '"; import "' + url + '";') : url, options);
			if (first) [window.core, sessionStorage.stalled] = [this, true];
		}
	}`

func TestAWorkerKilledMidWriteLosesNothing(t *testing.T) {
	t.Parallel()
	for name, second := range map[string]llmtest.Step{
		"an old file": editList("eggs", "jam"),
		"a new file":  llmtest.Call("write", args{"path": "d/new.txt", "content": "new"}),
	} {
		t.Run(name, func(t *testing.T) {
			p, _, dir := openTrusting(t, tab.Options{Script: stallFirstCore}, editList("milk", "tea"), second)
			p.ask("Go on")
			p.wait("window.stalled")
			p.run("core.terminate()")
			// Chromium removes the swap file of a worker that ends, but not when it is killed itself.
			swap := filepath.Join(dir, map[bool]string{true: "d/new.txt.crswap", false: "list.md.crswap"}[name == "a new file"])
			for _, err := os.Stat(swap); err == nil; _, err = os.Stat(swap) {
				p.run("new Promise((done) => setTimeout(done, 20))")
			}
			must(t, os.WriteFile(swap, []byte("half"), 0o600))
			p.reload()

			p.waitText("The turn was interrupted")
			p.waitText("1 file changed")
			wantFile(t, dir, "list.md", "# Shopping\r\n- tea\r\n- eggs\r\n")
			wantAbsent(t, dir, "d/new.txt")
			p.click("Undo this turn")
			p.waitText("Undid the changes")
			wantFile(t, dir, "list.md", shoppingList)
			if left, _ := os.ReadDir(dir); len(left) != 1 {
				t.Errorf("the folder holds %v", left)
			}
		})
	}
}

func TestAGrantIsListedAndRevoked(t *testing.T) {
	t.Parallel()
	p, _, dir := openChat(t, tab.Options{}, editList("milk", "tea"), llmtest.Say("Done."), editList("eggs", "jam"))
	p.ask("One")
	p.click("Allow always")
	p.waitText("Done.")
	p.click("Ask before changes")
	p.click("Revoke: change files in this folder")
	p.waitGone("[aria-label^='Revoke: change']")
	p.click("Close")
	p.ask("Two")
	p.waitIn(".approval", "jam")
	wantFile(t, dir, "list.md", "# Shopping\r\n- tea\r\n- eggs\r\n")
}

func TestASecondTabIsToldToWait(t *testing.T) {
	t.Parallel()
	p, _, dir := openChat(t, tab.Options{}, llmtest.Hang("Working"))
	p.ask("One")
	p.waitIn(".markdown", "Working")
	second := p.newTab()
	second.wait("window.alcove")
	second.openFolder(dir)
	second.ask("Two")
	second.waitIn("[role=alert]", "another Alcove tab")
	second.waitTyped("Two")
}

func TestAGrantThatLapsesMidTurnOffersReconnect(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{}, llmtest.Say("Hello."))
	p.run(`FileSystemHandle.prototype.queryPermission = async () => (window.asked ? "granted" : "prompt");
		FileSystemHandle.prototype.requestPermission = async () => (window.asked = "granted")`)
	p.ask("Hi")
	p.waitText("Hello.")
	p.waitIdle()
	p.click("Reconnect")
	p.waitGone("[role=alert]")
	p.waitText("Hello.")
}

func TestToolsOnARealFolderInTheTab(t *testing.T) {
	t.Parallel()
	dir := newFolder(t, map[string]string{"m.go": "package m\n\nfunc F() {}\n", "d/seen": "s", "d/aux.c": "hidden"})
	must(t, os.Symlink("../m.go", filepath.Join(dir, "d/link")))
	p := openApp(t, tab.Options{})
	p.openFolder(dir)
	for call, want := range map[string]string{
		`"edit", {path: "m.go", old_string: "{}", new_string: "{"}`: "no longer valid Go: line 3",
		`"file", {action: "delete", path: "d"}`:                     "d/ itself was kept",
		`"write", {path: "con.txt", content: "x"}`:                  "does not allow this name",
	} {
		if got := eval[string](p, "alcove.tool("+call+").then(({ text }) => text)"); !strings.Contains(got, want) {
			t.Errorf("%s gave %q, want %q", call, got, want)
		}
	}
	wantAbsent(t, dir, "d/seen")
	wantFile(t, dir, "d/aux.c", "hidden")
	wantFile(t, dir, "d/link", "package m\n\nfunc F() {\n")
}
