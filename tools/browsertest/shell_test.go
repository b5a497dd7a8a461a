package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

const shellTagName = "<img src=x onerror=window.ran=true>.txt"

func shellWidth(pane string) string {
	return `document.getElementById("` + pane + `-pane").offsetWidth`
}

// shellShows waits until just these panes show.
func (p *page) shellShows(panes string) {
	p.t.Helper()
	p.wait(`[...document.querySelectorAll(".pane")].filter((e) => e.checkVisibility({ visibilityProperty: true }))
		.map((e) => e.id.replace("-pane", "")).join() === ` + tab.Quote(panes))
}

func (p *page) shellShortcut(key string, more ...chromedp.Modifier) {
	p.t.Helper()
	p.check(p.Press(key, append(more, kb.ModifierCtrl)...))
}

// shellGoTo opens a file by quick open, as fast as a keyboard can.
func (p *page) shellGoTo(typed string) {
	p.t.Helper()
	p.shellShortcut("p")
	p.wait(`document.activeElement.role === "combobox"`)
	p.press(typed + kb.Enter)
	p.waitGone(".quick-open")
}

func (p *page) shellWaitCaret(line int) {
	p.t.Helper()
	p.wait(fmt.Sprintf("monaco.editor.getEditors().some((e) => e.hasTextFocus() && e.getPosition().lineNumber === %d)", line))
}

func (p *page) shellDrag(separator string, by float64) {
	p.t.Helper()
	x, y, err := p.Locate(tab.Role("separator", separator))
	p.check(err)
	for _, event := range []input.DispatchMouseEventParams{
		{Type: "mousePressed", X: x}, {Type: "mouseMoved", X: x + by}, {Type: "mouseReleased", X: x + by},
	} {
		event.Y, event.Button = y, "left"
		p.check(tab.Send(p.Tab, input.DispatchMouseEvent, event))
	}
}

func TestShellPanes(t *testing.T) {
	t.Parallel()
	edit, release := hold(editList("milk", "tea"))
	defer release()
	p, _, _ := openChat(t, tab.Options{Script: axeScript(t)}, llmtest.Say(strings.Repeat("A paragraph.\n\n", 60)+"The end."), edit)
	p.ask("Talk")
	p.waitText("The end.")
	p.shellShows("side,chat")
	p.wait(shellWidth("side") + " + " + shellWidth("chat") + " === innerWidth")
	p.shellGoTo("list:2")
	p.shellWaitCaret(2)
	p.shellShows("side,editor,chat")

	p.shellDrag("Width of the side pane", 2000)
	p.wait(shellWidth("editor") + " === 280 && " + shellWidth("chat") + " === 320")
	p.run(`document.querySelector("[aria-controls=side-pane]").focus()`)
	p.press(kb.Home + kb.ArrowLeft + kb.ArrowRight)
	p.wait(shellWidth("side") + ` === 200 && document.activeElement.ariaValueNow === "200"`)
	chat := fmt.Sprintf("%s === %d", shellWidth("chat"), eval[int](p, shellWidth("chat"))+50)
	p.shellDrag("Width of the chat", -50)
	p.wait(chat)
	p.click("Sidebar")
	p.shellShows("editor,chat")
	p.reload()
	p.click("Go to file")
	p.check(p.Click(tab.Role("option", "list.md")))
	p.shellShows("editor,chat")
	p.click("Sidebar")
	p.wait(shellWidth("side") + " === 200 && " + chat)

	p.check(p.SetViewport(400, 860))
	p.check(p.Click(tab.Role("button", "Chat")))
	p.shellShows("chat")
	p.ask("Make it tea")
	p.waitIn(".activity", "Waiting for the model")
	p.fill("Message", "half a thought")
	p.run(`document.querySelector(".chat-scroll").scrollTop = 100`)
	p.waitText("Latest")
	p.click("Browse")
	p.shellShows("side")
	p.shellGoTo("list:3")
	p.shellShows("editor")
	p.shellWaitCaret(3)
	release()
	p.waitIn(".switcher [role=alert]", "Approval needed")
	p.click("Answer")
	p.shellShows("chat")
	p.waitTyped("half a thought")
	p.wait(`document.querySelector(".chat-scroll").scrollTop === 100`)
	p.check(p.Click(tab.CSS(".switcher .button:nth-child(2)")))
	p.inspect("panes")

	for _, stored := range []string{"{", "null", `{"version":2,"side":0.5}`, `{"version":1,"side":"wide"}`} {
		p.run(`localStorage["alcove.layout"] = ` + tab.Quote(stored))
		width := eval[int](p, `(async () => {
			const { h, render } = await import("/vendor/preact.js"), { fit, useLayout } = await import("/ui/frame/layout.js");
			return new Promise((got) => render(h(() => got(fit(useLayout()[0], 1000, true).side.now)), document.createElement("p")));
		})()`)
		if width != 200 {
			t.Errorf("with the layout %s, the side pane is %d px wide, want the default", stored, width)
		}
	}
}

// shellHoldSlow keeps the answer to a search for "slow" until releaseSlow() is called.
const shellHoldSlow = `{ const call = alcove.call.bind(alcove);
	alcove.call = (method, params) => params?.query !== "slow" ? call(method, params)
		: call(method, params).then((found) => new Promise((answer) => { window.releaseSlow = () => answer(found); })); }`

func TestShellFindsFilesAndText(t *testing.T) {
	t.Parallel()
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.openFolder(newFolder(t, map[string]string{
		"src/forecast.js": retrySource, "docs/forecast notes.md": "slow\n", "many.txt": strings.Repeat("hay"+strings.Repeat(" and straw", 14)+"\n", 450),
		".gitignore": "built/\n", "built/forecast.js": "needle\n",
	}))
	p.click("Go to file")
	p.press("FORE")
	p.wait(`[...document.querySelectorAll("[role=option] [title]")].map((e) => e.title).join() === "src/forecast.js,docs/forecast notes.md"`)
	p.press(kb.ArrowUp)
	p.wait(`document.getElementById(document.activeElement.getAttribute("aria-activedescendant")).innerText.includes("notes")`)
	p.inspect("quick-open")
	p.press("zz")
	p.waitText("No file matches")
	p.press(kb.Escape)
	p.wait(`document.activeElement.title === "Go to file"`)
	p.shellGoTo(`src\fore:7`)
	p.shellWaitCaret(7)
	p.shellGoTo(":4")
	p.shellWaitCaret(4)
	// Chromium shows no such name in a real folder.
	p.run(`alcove.tool("write", { path: "workspace:` + shellTagName + `", content: "one\n😀 <b>needle</b>\n" })`)
	p.shellShortcut("p")
	p.waitIn("[role=option]", shellTagName)
	p.press(kb.Escape)

	p.run(shellHoldSlow)
	p.waitGone(".quick-open")
	p.shellShortcut("f", kb.ModifierShift)
	p.wait(`document.activeElement.ariaLabel === "Search in files"`)
	p.press("slow")
	p.wait("window.releaseSlow")
	p.fill("Search in files", "needle")
	p.waitIn(".search summary", shellTagName)
	p.run("releaseSlow(); new Promise(requestAnimationFrame)")
	p.waitIn(".search-hit", "😀 <b>needle</b>")
	p.wait(`[...document.querySelectorAll(".search-hit mark")].map((e) => e.innerText).join() === "needle"`)
	p.press(kb.ArrowDown + kb.ArrowDown + kb.Enter)
	p.shellWaitCaret(2)
	p.wait(`monaco.editor.getEditors().some((e) => e.getModel()?.getValueInRange(e.getSelection()) === "needle")`)

	p.fill("Search in files", "hay")
	p.waitText("450 lines in 1 file, ")
	for listed := 0; listed < 450; listed = eval[int](p, `document.querySelectorAll(".search-hit").length`) {
		p.click("Show more")
		p.wait(fmt.Sprintf(`document.querySelectorAll(".search-hit").length > %d && !document.querySelector(".search .icon-spinner")`, listed))
	}
	p.wait(`document.querySelectorAll(".search summary").length === 1 && document.querySelectorAll(".search-hit").length === 450`)

	p.click("Regular expression")
	p.fill("Search in files", "fore(")
	p.wait(`document.querySelector(".search [role=alert]")`)
	p.fill("Search in files", "fore.ast|slow")
	p.waitText("4 lines in 2 files")
	p.inspect("search")
	p.run(`window.logging = true; void (async () => {
		for (let line = 0; logging; line++) await alcove.tool("write", { path: "busy.log", content: String(line) });
	})()`)
	p.fill("File pattern", "*.md")
	p.waitText("1 line in 1 file")
	p.run("logging = false")
	p.run(`alcove.tool("write", { path: "later.md", content: "slow" })`)
	p.waitText("2 lines in 2 files")
	p.click("Conversations")
	p.check(p.Click(tab.CSS(".side-switch [aria-label=Search]")))
	p.wait(`document.activeElement.value === "fore.ast|slow"`)
	if eval[bool](p, `"ran" in window`) {
		t.Error("a file's name ran as a script")
	}
}

func TestShellAttachesFilesDroppedBeforeTheCoreLoads(t *testing.T) {
	t.Parallel()
	p, release := openBeforeTheCore(t)
	defer release()
	dir := newFolder(t, map[string]string{"list.md": shoppingList, shellTagName: "tag"})
	paths := []string{filepath.Join(dir, "list.md"), filepath.Join(dir, shellTagName)}

	p.check(p.DragOver(tab.CSS("h1"), paths...))
	p.waitText("Drop files to attach")
	p.check(p.CancelDrag())
	p.waitGone(".start-drop")
	p.check(p.DropAll(tab.CSS("h1"), paths...))
	release()
	p.waitIn(".composer", "list.md")
	p.waitIn(".composer", shellTagName)
	p.waitIn(".top-bar", "in this browser")

	// The tree hears of this file only as the workspace closes, and must not open it again to look.
	p.run(`addEventListener("click", () => alcove.call("files.create", { path: "late.txt" }), { capture: true, once: true })`)
	p.click("Back to the start screen")
	p.click("Work without a folder")
	p.wait("alcove.state.project?.virtual")
	if eval[bool](p, `performance.getEntriesByType("resource").some(({ name }) => name.includes("vendor/monaco"))`) {
		t.Error("Monaco was loaded before a file was opened")
	}
}

func TestShellCopiesAFolderWhereItCannotOpenOne(t *testing.T) {
	t.Parallel()
	p := openApp(t, tab.Options{Script: "delete window.showDirectoryPicker;" + axeScript(t)})
	p.waitIn(".drop-zone .primary", "Work without a folder")
	p.inspect("no-picker")
	dir := newFolder(t, map[string]string{"src/forecast.js": retrySource, "node_modules/left.js": ""})
	p.drop(tab.CSS("h1"), dir)
	p.waitIn("#side-pane", "node_modules")
	must(t, os.RemoveAll(dir))
	p.wait(`alcove.call("files.paths").then(({ paths }) => paths.join() === "project/src/forecast.js")`)
	p.shellGoTo("forecast")
	p.shellWaitCaret(1)
}
