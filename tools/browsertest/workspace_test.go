package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alcove/tools/tab"
)

// mountsWant checks that an expression's value, or the message that it fails with, holds a text.
func (p *page) mountsWant(expression, want string) {
	p.t.Helper()
	got := eval[string](p, "(async () => "+expression+")().then((value) => JSON.stringify(value), (error) => error.message)")
	if !strings.Contains(got, want) {
		p.t.Errorf("%s gave %s, want %s in it", expression, got, want)
	}
}

func (p *page) mountsReload() {
	p.t.Helper()
	p.reload()
	p.wait("window.alcove")
}

const mountsShown = `alcove.state.mounts.map(({ path, lapsed }) => path + (lapsed ? "lapsed" : ""))`

func TestWorkspaceThroughTheClient(t *testing.T) {
	t.Parallel()
	p := openApp(t, tab.Options{})
	p.mountsWant(`alcove.tool("write", { path: "workspace:notes/a.md", content: "kept" })`, "Created notes/a.md")
	p.mountsReload()
	p.mountsWant("alcove.state.project", `"virtual":true`)
	p.run("alcove.restart()")
	p.mountsWant("alcove.state.project", `"virtual":true`)
	p.mountsWant(`alcove.call("workspace.usage")`, `{"files":1,"bytes":4}`)

	other := p.newTab()
	other.wait("window.alcove?.state.project?.virtual")
	other.run(`window.heard = []; alcove.on("files", ({ paths }) => heard.push(...(paths ?? ["anything"]))); 0`)
	other.mountsWant(`alcove.tool("read", { path: "notes/a.md" })`, "kept")
	p.run(`alcove.tool("write", { path: "b.md", content: "new" })`)
	other.wait(`heard.includes("b.md")`)
	p.run(`alcove.call("workspace.clear")`)
	other.wait(`heard.includes("anything")`)
	other.mountsWant(`alcove.call("workspace.usage")`, `{"files":0,"bytes":0}`)
	other.mountsWant("alcove.undo()", "no file to undo")

	p.run("alcove.folders.close()")
	p.mountsWant("alcove.state.project", "null")
	p.mountsReload()
	p.mountsWant("alcove.state.project", "null")
	p.mountsWant("alcove.openWorkspace()", `"virtual":true`)
}

// mountsHandle gives a directory of the origin-private file system, whose grant outlasts a reload.
func mountsHandle(name string) string {
	return "await (await navigator.storage.getDirectory()).getDirectoryHandle(" + tab.Quote(name) + ", { create: true })"
}

func TestMountsThroughTheClient(t *testing.T) {
	t.Parallel()
	dir := newFolder(t, map[string]string{"src/a.txt": "caf\xe9\r\n", "../Photos 2024/b.txt": "beach"})
	photos := filepath.Join(dir, "../Photos 2024")
	p := openApp(t, tab.Options{})
	p.openFolder(dir)
	p.check(p.Handle("photos", photos))
	p.check(p.Handle("above", filepath.Dir(dir)))
	p.mountsWant("alcove.folders.attach(dropped)", "already open")
	p.mountsWant(`alcove.folders.attach(await dropped.getDirectoryHandle("src"))`, "src is inside project")
	p.mountsWant("alcove.folders.attach(above)", "holds project")
	p.run("alcove.folders.attach(photos)")
	p.mountsWant(mountsShown, `["workspace:","photos-2024:"]`)
	p.mountsWant(`alcove.tool("file", { action: "move", path: "src/a.txt", to: "workspace:" })`, `"ok":true`)
	p.mountsWant(`alcove.tool("file", { action: "copy", path: "workspace:a.txt", to: "photos-2024:" })`, `"ok":true`)
	wantFile(t, photos, "a.txt", "caf\xe9\r\n")

	p.run("alcove.restart()")
	p.mountsWant(mountsShown, `["workspace:","photos-2024:"]`)
	p.run(`alcove.folders.detach("photos-2024:")`)
	p.mountsWant("alcove.undo()", "Left photos-2024:/a.txt alone")
	p.run("alcove.folders.attach(photos)")
	p.mountsWant("alcove.undo()", "Undid the changes to photos-2024:/a.txt")
	p.run("alcove.undo()")
	wantFile(t, dir, "src/a.txt", "caf\xe9\r\n")

	must(t, os.Rename(photos, photos+" away"))
	p.run("alcove.restart()")
	p.mountsWant(mountsShown, `["workspace:","photos-2024:lapsed"]`)
	must(t, os.Rename(photos+" away", photos))
	p.run(`alcove.folders.reconnectMount("photos-2024:")`)
	p.mountsWant(`alcove.tool("read", { path: "photos-2024:b.txt" })`, "beach")

	p.run("alcove.openWorkspace()")
	p.mountsWant("alcove.folders.attach("+mountsHandle("docs")+")", `"path":"docs:"`)
	p.mountsReload()
	p.mountsWant(mountsShown, `["docs:"]`)
}
