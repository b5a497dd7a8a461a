package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

func (p *page) treeMouse(step input.DispatchMouseEventType, name string, modifiers int64) {
	p.t.Helper()
	x, y, err := p.Locate(treeRow(name))
	p.check(err)
	event := input.DispatchMouseEventParams{Type: step, X: x, Y: y, Button: "left", Buttons: 1, ClickCount: 1, Modifiers: modifiers}
	p.check(tab.Send(p.Tab, input.DispatchMouseEvent, event))
}

// treePick clicks a row while a key is held.
func (p *page) treePick(name string, modifiers int64) {
	p.t.Helper()
	p.treeMouse("mousePressed", name, modifiers)
	p.treeMouse("mouseReleased", name, modifiers)
}

// treeDrag drags with the mouse, and lets go once the pane says what that will do.
func (p *page) treeDrag(from, onto, label string) {
	p.t.Helper()
	p.treeMouse("mousePressed", from, 0)
	for range 3 {
		p.treeMouse("mouseMoved", onto, 0)
	}
	p.waitIn(".files-drop", label)
	p.treeMouse("mouseReleased", onto, 0)
	p.waitGone(".files-drop")
}

func (p *page) treePicked(names ...string) {
	p.t.Helper()
	p.treeWait(`rows.filter((row) => row.ariaSelected === "true").map(nameOf).join() === ` + tab.Quote(strings.Join(names, ",")))
}

func (p *page) editorTabIsUnsaved(path string) {
	p.t.Helper()
	p.wait(editorTabs + `.map((e) => e.title + e.matches(".dirty:not(.gone)")).join() === ` + tab.Quote(path+"true"))
}

func TestTreeMovesFilesAndTabsFollow(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t, llmtest.Call("file", map[string]string{"action": "move", "path": "bills", "to": "paid"}), llmtest.Say("Filed."))
	p, dir := editorOn(t, tab.Options{Script: answerConfirm + ";" + axeScript(t)},
		map[string]string{"a.txt": "a", "b.txt": "b", "c.txt": "c", "bills/2026/z.txt": "z", "old/c.txt": "older"})
	p.useServer(server)
	p.treeShows("Workspace", "bills", "old", "a.txt", "b.txt", "c.txt")

	p.run(`document.querySelector("[role=tree]").focus()`)
	p.editorOpen("a.txt")
	p.editorType("1")

	p.treeMovesByKeyboard(dir)
	p.treeMovesByMouse(dir)

	p.ask("File the bills")
	p.click("Allow once")
	p.waitText("Filed.")
	p.editorTabIsUnsaved("paid/2026/a.txt")
	p.reload()
	p.editorTabIsUnsaved("paid/2026/a.txt")
	p.editorWant("1a")
	p.editorSave()
	wantFile(t, dir, "paid/2026/a.txt", "1a")
	wantAbsent(t, dir, "bills")
}

// treeMovesByKeyboard works in a narrow window, and leaves a.txt in bills/2026.
func (p *page) treeMovesByKeyboard(dir string) {
	p.run(`document.querySelector("[role=tree]").focus()`)
	p.check(p.SetViewport(400, 860))
	p.check(p.Press(kb.End, kb.ModifierShift))
	p.treePicked("a.txt", "b.txt", "c.txt")
	p.press(kb.Delete)
	p.waitIn(".files-notice", "Select one file or folder to delete")
	p.editorShortcut("x")
	p.press(kb.Home + kb.ArrowDown + kb.ArrowDown)
	p.editorShortcut("v")
	p.waitIn(".files [role=alert]", "old/c.txt exists")
	wantFile(p.t, dir, "a.txt", "a")
	wantFile(p.t, dir, "old/c.txt", "older")
	p.press(kb.Escape)
	p.waitGone(".tree-row.cut")

	p.editorShortcut("a")
	p.treePicked("bills", "old", "a.txt", "b.txt", "c.txt")
	p.press(kb.ArrowDown)
	p.editorShortcut(kb.ArrowDown)
	p.press(" ")
	p.treePicked("a.txt", "b.txt")
	p.editorShortcut("x")
	p.treeDescribes("b.txt", "Cut")
	p.treeInspect("tree-cut")
	p.check(p.SetViewport(400, 860))
	p.press(kb.ArrowUp + kb.ArrowUp)
	p.editorShortcut("v")
	p.treeShows("Workspace", "bills", "old", " a.txt", " b.txt", " c.txt", "c.txt")
	p.waitIn(".files-notice", "Moved 2 items to old")
	p.editorTabIsUnsaved("old/a.txt")
	p.activate("Undo")
	p.treeShows("Workspace", "bills", "old", " c.txt", "a.txt", "b.txt", "c.txt")
	p.editorTabIsUnsaved("a.txt")
	p.treeSelects("a.txt")

	p.check(p.Press(kb.F10, kb.ModifierShift))
	p.wait(`document.activeElement.role === "menuitem"`)
	p.press(kb.End + kb.ArrowUp + kb.ArrowUp + kb.Enter)
	p.wait(`document.activeElement.innerText === "bills" && document.activeElement.closest("dialog")`)
	p.press(kb.Enter)
	p.wait(`document.activeElement.innerText === "Up to project"`)
	p.inspect("tree-move-to")
	p.press("2" + kb.Enter)
	p.waitIn("dialog", "project / bills / 2026")
	p.activate("Move here")
	p.treeShows("Workspace", "bills", " 2026", "  a.txt", "  z.txt", "old", " c.txt", "b.txt", "c.txt")
	p.wait(`document.activeElement.role === "tree"`)
	wantFile(p.t, dir, "bills/2026/a.txt", "a")
}

func (p *page) treeMovesByMouse(dir string) {
	p.treePick("b.txt", int64(kb.ModifierCtrl))
	p.treePick("old", int64(kb.ModifierCtrl))
	p.treePick("a.txt", int64(kb.ModifierCtrl))
	p.treePicked("old", "b.txt")
	p.treeDrag("b.txt", "z.txt", "Drop to move 2 items into 2026")
	p.treeShows("Workspace", "bills", " 2026", "  old", "   c.txt", "  a.txt", "  b.txt", "  z.txt", "c.txt")
	wantFile(p.t, dir, "bills/2026/old/c.txt", "older")

	p.treeDrag("a.txt", "Workspace", "Drop to move a.txt into Workspace")
	p.wait(`window.asked?.includes("off your disk")`)
	wantFile(p.t, dir, "bills/2026/a.txt", "a")
	p.run("window.agree = true")
	p.treeDrag("a.txt", "Workspace", "Drop to move a.txt into Workspace")
	p.editorTabIsUnsaved("workspace:/a.txt")
	p.waitIn(".files-notice", "Moved a.txt to Workspace")
	p.click("Undo")
	p.waitIn(".files-notice", "Moved back")
	p.editorTabIsUnsaved("bills/2026/a.txt")

	p.treeShows("Workspace", "bills", " 2026", "  old", "   c.txt", "  a.txt", "  b.txt", "  z.txt", "c.txt")
	p.check(p.Click(treeRow("b.txt")))
	p.editorWant("b")
	p.treePick("z.txt", int64(kb.ModifierShift))
	p.treePicked("b.txt", "z.txt")
	p.treeChoose("b.txt", "Cut 2 items")
	p.click("Project actions")
	p.check(p.Click(tab.Role("menuitem", "Paste 2 items")))
	p.waitIn(".files-notice", "Moved 2 items to project")
	wantFile(p.t, dir, "z.txt", "z")
	p.check(p.Click(tab.CSS(`.editor-tab[title="b.txt"] .tab-close`)))
}
