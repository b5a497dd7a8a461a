package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

const treeAgrees = "window.agree = true;" + answerConfirm

// treeReaders are what the page's conditions use to read a row.
const treeReaders = `const rows = [...document.querySelectorAll("[role=treeitem]")];
	const nameOf = (row) => row?.querySelector(".tree-name")?.textContent;
	const detailOf = (row) => [...row.querySelectorAll(".tree-detail, .tree-mark")].map((e) => e.ariaLabel ?? e.textContent)
		.filter(Boolean).reverse().join(", ");`

func (p *page) treeWait(condition string) {
	p.t.Helper()
	p.wait("(() => {" + treeReaders + "return " + condition + "})()")
}

func treeRow(name string) tab.Target { return tab.Role("treeitem", name) }

// treeShows waits for exactly these rows. Each is indented by a space for each level.
func (p *page) treeShows(rows ...string) {
	p.t.Helper()
	p.treeWait(`rows.map((row) => " ".repeat(row.ariaLevel - 1) + nameOf(row)).join("|") === ` + tab.Quote(strings.Join(rows, "|")))
}

func (p *page) treeSelects(name string) {
	p.t.Helper()
	p.treeWait(`nameOf(document.querySelector("[role=tree]").ariaActiveDescendantElement) === ` + tab.Quote(name))
}

func (p *page) treeDescribes(name, description string) {
	p.t.Helper()
	p.treeWait(`rows.some((row) => nameOf(row) === ` + tab.Quote(name) + ` && detailOf(row) === ` + tab.Quote(description) + `)`)
}

// treeChoose takes a command from a row's menu, by a right click.
func (p *page) treeChoose(name, command string) {
	p.t.Helper()
	x, y, err := p.Locate(treeRow(name))
	p.check(err)
	for _, step := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
		p.check(tab.Send(p.Tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: step, X: x, Y: y, Button: "right", ClickCount: 1}))
	}
	p.check(p.Click(tab.Role("menuitem", command)))
}

func (p *page) treeName(name string) {
	p.t.Helper()
	p.wait(`document.activeElement.matches("[role=treeitem] input")`)
	p.press(name + kb.Enter)
}

func TestTreeIsWorkedByKeyboard(t *testing.T) {
	t.Parallel()
	dir := newFolder(t, map[string]string{"src/deep/x.js": "x", "src/main.js": "main", "a10.txt": "ten", "a2.txt": "two", "Zoo.md": "zoo"})
	p := openApp(t, tab.Options{Script: answerConfirm})
	p.openFolder(dir)
	p.treeShows("Workspace", "src", "a2.txt", "a10.txt", "Zoo.md")
	p.treeDescribes("a2.txt", "3 B")

	p.tabTo("Project actions")
	p.press(kb.Tab + kb.ArrowDown + kb.ArrowDown + kb.ArrowRight)
	p.treeShows("Workspace", "src", " deep", " main.js", "a2.txt", "a10.txt", "Zoo.md")
	p.press(kb.ArrowRight + kb.ArrowDown)
	p.treeSelects("main.js")
	p.wait(`document.querySelector("[role=treeitem][aria-selected=true][aria-posinset='2'][aria-setsize='2']")`)
	p.press(kb.ArrowLeft + kb.ArrowLeft + "a1")
	p.treeShows("Workspace", "src", "a2.txt", "a10.txt", "Zoo.md")
	p.treeSelects("a10.txt")

	p.press(kb.F2)
	p.treeName("a2")
	p.waitIn(".files [role=alert]", "a2.txt")
	wantFile(t, dir, "a2.txt", "two")
	p.press(kb.Escape + kb.F2)
	p.treeName("b")
	p.treeShows("Workspace", "src", "a2.txt", "b.txt", "Zoo.md")
	p.treeSelects("b.txt")
	wantFile(t, dir, "b.txt", "ten")

	p.press(kb.Delete)
	p.wait(`window.asked?.includes("b.txt")`)
	wantFile(t, dir, "b.txt", "ten")
	p.run("window.agree = true")
	p.press(kb.Delete)
	p.treeShows("Workspace", "src", "a2.txt", "Zoo.md")
	p.treeSelects("Zoo.md")
	p.activate("Undo")
	p.treeSelects("b.txt")
	wantFile(t, dir, "b.txt", "ten")

	p.press(kb.Home + kb.ArrowDown)
	p.check(p.Press(kb.F10, kb.ModifierShift))
	p.wait(`document.activeElement.role === "menuitem"`)
	p.press(kb.ArrowDown + kb.Enter)
	p.treeName("lib")
	p.treeSelects("lib")
	p.click("New file")
	p.treeName("new.js")
	p.treeShows("Workspace", "src", " deep", " lib", "  new.js", " main.js", "a2.txt", "b.txt", "Zoo.md")
	wantFile(t, dir, "src/lib/new.js", "")

	p.treeChoose("src", "Rename")
	p.treeName("app")
	p.treeShows("Workspace", "app", " deep", " lib", "  new.js", " main.js", "a2.txt", "b.txt", "Zoo.md")
	p.wait(`document.querySelector("#editor-pane [title*='app/lib/new.js']")`)
	p.run(`navigator.clipboard.writeText = async (text) => { window.copied = text }`)
	p.treeChoose("main.js", "Copy path")
	p.wait(`window.copied === "app/main.js"`)

	must(t, os.Symlink("nothing", filepath.Join(dir, "app/deep/link")))
	p.treeChoose("app", "Delete")
	p.waitIn(".files-notice", "is left in app/deep/")
	wantAbsent(t, dir, "app/main.js")
	p.activate("Undo")
	p.waitIn(".files-notice", "cannot set a file's date")
	wantFile(t, dir, "app/main.js", "main")
}

func TestTreeFollowsTheAgentAndOutsideChanges(t *testing.T) {
	t.Parallel()
	p, _, dir := openChat(t, tab.Options{Script: axeScript(t)}, editList("milk", "tea"),
		llmtest.Call("write", map[string]string{"path": "recipes/tea.md", "content": "Boil.\n"}), llmtest.Say("Done."))
	p.run(`alcove.configure({permissionMode: "edits"}).then(() => alcove.prompt("Tea, please"))`)
	p.treeDescribes("list.md", "27 B, Changed in this conversation")
	p.treeDescribes("recipes", "Holds changes from this conversation")

	p.click("Changes in this conversation")
	p.waitIn("#editor-pane", "tea.md")
	p.check(p.Press("p", kb.ModifierCtrl))
	p.wait(`document.activeElement.role === "combobox"`)
	p.press("tea.md")
	p.waitIn("[role=option][aria-selected=true]", "tea.md")
	p.press(kb.Enter)
	p.treeSelects("tea.md")
	p.treeDescribes("tea.md", "6 B, Added in this conversation")

	must(t, os.WriteFile(filepath.Join(dir, "recipes/jam.md"), []byte("jam"), 0o644))
	p.treeShows("Workspace", "recipes", " jam.md", " tea.md", "list.md")
	p.click("More actions")
	p.treeInspect("tree-menu")
	p.press(kb.Escape)

	p.run(`alcove.call("conversation.new")`)
	p.treeDescribes("list.md", "27 B")
	must(t, os.RemoveAll(filepath.Join(dir, "recipes")))
	p.treeShows("Workspace", "list.md")
	p.waitGone(".files .note.error")

	must(t, os.Rename(dir, dir+"-away"))
	p.run(`dispatchEvent(new Event("focus"))`)
	p.waitIn(".files .note.error", "Could not list project")
	p.waitGone(".files-empty")
	p.treeInspect("tree-unreadable")
	must(t, os.Rename(dir+"-away", dir))
	p.click("List again")
	p.treeShows("Workspace", "list.md")
}

// treeInspect is inspect with the files pane in front when the window is narrow.
func (p *page) treeInspect(view string) {
	p.t.Helper()
	p.run(`document.querySelector(".files :focus") || document.querySelector("[role=tree]").focus()`)
	p.inspect(view)
}

func TestTreeShowsAttachedFolders(t *testing.T) {
	t.Parallel()
	p, _, _ := openChat(t, tab.Options{Script: "delete window.FileSystemObserver;" + treeAgrees})
	notes := filepath.Join(newFolder(t, map[string]string{"notes/old.md": "old"}), "notes")
	p.check(p.Handle("notes", notes))
	p.run("alcove.folders.attach(notes)")
	p.check(p.Click(treeRow("notes")))
	p.treeShows("Workspace", "notes", " old.md", "list.md")
	must(t, os.WriteFile(filepath.Join(notes, "new.md"), nil, 0o644))
	p.treeShows("Workspace", "notes", " new.md", " old.md", "list.md")

	must(t, os.Rename(notes, notes+"-away"))
	p.reload()
	p.treeDescribes("notes", "Not connected")
	must(t, os.Rename(notes+"-away", notes))
	p.click("Reconnect notes")
	p.treeDescribes("notes", "Attached")
	p.check(p.Click(treeRow("notes")))
	p.treeShows("Workspace", "notes", " new.md", " old.md", "list.md")
	p.treeChoose("notes", "Detach")
	p.treeShows("Workspace", "list.md")
	wantFile(t, notes, "old.md", "old")

	p.drop(treeRow("Workspace"), filepath.Join(notes, "old.md"))
	p.treeShows("Workspace", " old.md", "list.md")
	p.waitIn(".files-footer", "Workspace: 1 file")
	p.treeChoose("Workspace", "Clear workspace")
	p.treeDescribes("Workspace", "Drop files")
	p.treeShows("Workspace", "list.md")
}
