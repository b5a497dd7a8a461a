package browsertest

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf16"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/document/documenttest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/site"
	"alcove/tools/tab"
)

const (
	editorShown     = `monaco.editor.getEditors().find((e) => e.getDomNode()?.isConnected)`
	editorTabs      = `[...document.querySelectorAll(".editor-tab")]`
	editorConflict  = "changed on disk while you had unsaved changes"
	editorDraftKept = "Unsaved, draft kept"
)

func editorOn(t *testing.T, options tab.Options, files map[string]string) (p *page, dir string) {
	t.Helper()
	dir = newFolder(t, files)
	p = openApp(t, options)
	p.openFolder(dir)
	return p, dir
}

// editorWriteOutside changes a.txt as another program would.
func editorWriteOutside(t *testing.T, dir, content string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, "a.txt"), []byte(content), 0o644))
}

func (p *page) editorShortcut(key string) {
	p.t.Helper()
	p.check(p.Press(key, kb.ModifierCtrl))
}

// editorOpen shows a file by way of quick open.
func (p *page) editorOpen(path string) {
	p.t.Helper()
	p.wait(`document.querySelector(".editor") && !document.querySelector("dialog")`)
	p.editorShortcut("p")
	p.wait(`document.activeElement.closest("dialog")`)
	p.press(path)
	p.waitIn("dialog [role=option][aria-selected=true]", filepath.Base(path))
	p.press(kb.Enter)
	p.wait(`document.querySelector(".editor-tab[aria-selected=true]").title === ` + tab.Quote(path))
}

func (p *page) editorType(keys string) {
	p.t.Helper()
	p.wait(editorShown + ".hasTextFocus()")
	p.press(keys)
}

func (p *page) editorWant(text string) {
	p.t.Helper()
	p.wait(editorShown + ".getValue() === " + tab.Quote(text))
}

func (p *page) editorSave() {
	p.t.Helper()
	p.waitIn(".editor-tab[aria-selected=true]", "unsaved")
	p.editorShortcut("s")
	p.waitGone(".editor-tab.dirty[aria-selected=true]")
}

func editorUTF16(text string) string {
	raw := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = append(raw, byte(unit), byte(unit>>8))
	}
	return string(raw)
}

func TestEditorSavesOnlyWhatWasTyped(t *testing.T) {
	t.Parallel()
	same := func(text string) string { return text }
	cases := []struct {
		path, text, status string
		encode             func(string) string
	}{
		{"dos/a.ts", "let a;  \r\n\tlet b;\r\nno end", "CRLF", same},
		{"wide.css", "é {}\r\n😀\r\n", "UTF-16", editorUTF16},
		{"latin.html", "caf\xe9\nna\xefve\n", "not UTF-8", same},
		{"marked.json", "{}\n", "UTF-8", func(text string) string { return "\ufeff" + text }},
		{"odd/a.ts", "a\u2028b\rc\nd\r\ne\ufeff\n", "mixed", same},
	}
	files := map[string]string{}
	for _, c := range cases {
		files[c.path] = c.encode(c.text)
	}
	p, dir := editorOn(t, tab.Options{}, files)
	p.waitText("wide.css")
	if eval[bool](p, `performance.getEntriesByType("resource").some(({ name }) => name.includes("vendor/monaco"))`) {
		t.Error("Monaco was fetched before its first use")
	}
	for _, c := range cases {
		p.editorOpen(c.path)
		p.waitIn(".editor-status", c.status)
		p.editorType("12")
		p.waitIn(".editor-status", "Ln 1, Col 3")
		p.editorSave()
		wantFile(t, dir, c.path, c.encode("12"+c.text))
	}

	for _, c := range cases[:2] {
		p.editorOpen(c.path)
		p.check(os.Remove(filepath.Join(dir, c.path)))
		p.waitIn(".editor", "deleted")
		p.editorType("3")
		p.editorSave()
		wantFile(t, dir, c.path, c.encode("123"+c.text))
	}

	p.editorOpen("latin.html")
	p.editorType("é")
	p.editorShortcut("s")
	p.waitIn(".editor [role=alert]", "Not saved")
	p.waitIn(".view-line", "12écaf")
	wantFile(t, dir, "latin.html", "12caf\xe9\nna\xefve\n")
	p.editorShortcut("z")
	p.waitGone(".editor-tab.dirty, .editor [role=alert]")

	p.reload()
	p.waitIn(".view-line", "12caf")
	p.wait(editorTabs + `.map((e) => e.textContent).join() === "a.tsdos,wide.css,latin.html,marked.json,a.tsodd"`)
	p.run(`document.querySelector(".editor-tab[aria-selected=true]").focus()`)
	p.press(kb.ArrowLeft)
	p.wait(`document.activeElement.title === "wide.css"`)
	p.press(kb.Delete)
	p.wait(`document.activeElement.title === "latin.html" && ` + editorTabs + ".length === 4")
}

func TestEditorKeepsBothSidesOfAConflict(t *testing.T) {
	t.Parallel()
	p, dir := editorOn(t, tab.Options{Script: axeScript(t)}, map[string]string{"a.txt": "one\ntwo\nthree\n"})
	p.editorOpen("a.txt")
	p.editorType(kb.ArrowDown + "2")
	p.editorSave()
	editorWriteOutside(t, dir, "zero\none\n2two\nTHREE\n")
	p.editorWant("zero\none\n2two\nTHREE\n")
	p.waitIn(".editor-status", "Ln 3, Col 2")
	p.wait(`document.querySelectorAll(".line-changed").length === 2`)

	const mine = "zero\none\n23two\nTHREE\n"
	p.editorType("3")
	editorWriteOutside(t, dir, "theirs\n")
	p.waitText(editorConflict)
	p.editorWant(mine)
	p.editorShortcut("s")
	p.waitIn("dialog", "Overwrite the change on disk?")
	p.press(kb.Enter)
	p.waitIn(".monaco-diff-editor .view-line", "theirs")
	p.wait(`document.querySelector(".line-insert")`)
	p.inspect("editor-conflict")
	wantFile(t, dir, "a.txt", "theirs\n")

	p.click("Take the disk’s")
	p.editorWant("theirs\n")
	p.editorType("")
	p.editorShortcut("z")
	p.editorWant(mine)
	editorWriteOutside(t, dir, "theirs again\n")
	p.click("Keep mine")
	p.editorSave()
	wantFile(t, dir, "a.txt", mine)

	p.editorType(kb.Home + "4")
	editorWriteOutside(t, dir, "once more\n")
	p.editorShortcut("s")
	p.click("Overwrite")
	p.waitGone(".editor-tab.dirty")
	typed := eval[string](p, editorShown+".getValue()")
	wantFile(t, dir, "a.txt", typed)

	must(t, os.Remove(filepath.Join(dir, "a.txt")))
	p.click("Save it again")
	p.waitGone(".editor-tab.gone")
	wantFile(t, dir, "a.txt", typed)

	p.check(p.Click(tab.CSS(".view-lines")))
	p.editorType("5")
	p.check(p.Click(tab.Role("treeitem", "a.txt")))
	p.press(kb.F2)
	p.treeName("b")
	p.waitIn(".editor-tab.dirty:not(.gone)", "b.txt")
	p.check(p.Click(tab.CSS(".tab-close")))
	p.click("Cancel")
	p.check(p.Click(tab.CSS(".tab-close")))
	p.click("Save and close")
	p.waitGone(".editor-tab")
	wantFile(t, dir, "b.txt", typed+"5")
}

func TestEditorDraftsOutliveThePage(t *testing.T) {
	t.Parallel()
	p, dir := editorOn(t, tab.Options{Script: "delete window.FileSystemObserver"}, map[string]string{"a.txt": "old\n"})
	p.editorOpen("a.txt")
	p.editorWant("old\n")
	editorWriteOutside(t, dir, "base\n")
	p.editorWant("base\n")
	p.editorType(kb.Home)
	p.editorType("1")
	p.waitText(editorDraftKept)
	p.reload()
	p.editorWant("1base\n")

	p.run("alcove.folders.close()")
	p.waitGone(".editor")
	editorWriteOutside(t, dir, "moved on\n")
	p.openFolder(dir)
	p.editorWant("1base\n")
	p.click("Keep mine")
	p.waitText(editorDraftKept)

	other := p.newTab()
	other.wait("window.alcove")
	other.openFolder(dir)
	other.editorOpen("a.txt")
	other.editorWant("moved on\n")
	other.editorType("2")
	other.waitText(editorDraftKept)
	p.check(other.Close())
	p.reload()
	p.waitText("Another browser tab left different unsaved text")
	p.wait("/^[12]/.test(" + editorShown + ".getValue())") // the notice can come before the draft is shown
	first := eval[string](p, editorShown+".getValue()")
	second := map[string]string{"1base\n": "2moved on\n", "2moved on\n": "1base\n"}[first]
	p.click("Switch to it")
	p.editorWant(second)
	p.click("Discard it")

	// The save is held back until more has been typed.
	p.run(`{
		const call = alcove.call.bind(alcove), held = new Promise((resume) => { window.resume = resume; });
		alcove.call = (method, params) => method === "files.save" ? held.then(() => call(method, params)) : call(method, params);
	}`)
	p.editorType("")
	p.editorShortcut("s")
	p.editorType("3")
	p.run("resume()")
	p.wait(`alcove.call("files.open", { path: "a.txt" }).then(({ text }) => text === ` + tab.Quote(second) + ")")
	p.waitText(editorDraftKept)

	const guarded = `!dispatchEvent(new Event("beforeunload", { cancelable: true }))`
	p.wait("!" + guarded)
	// Storing the same text again, as each look at the disk does, puts nothing at risk.
	p.wantValue(`import("./ui/editor/drafts.js").then(async ({ Draft }) => {
		const draft = new Draft("other"), typed = { path: "b.txt", text: "same", version: "" };
		await draft.write(typed);
		draft.write(typed);
		const asked = `+guarded+`;
		await draft.discard();
		return asked;
	})`, "false")
	p.run(`IDBObjectStore.prototype.put = () => { throw new DOMException("It is full.", "QuotaExceededError"); }`)
	p.editorType("4")
	p.waitText("could not store a draft")
	p.wait(guarded)
	p.check(p.Click(tab.CSS(".tab-close")))
	p.click("Discard changes")
	p.wait(`import("./host/database.js").then(async ({ openTable }) => await openTable("alcove-drafts")("readonly", (r) => r.count()) === 0)`)
	p.wait("!" + guarded)
	wantFile(t, dir, "a.txt", second)
}

func TestEditorShowsTheAgentsChanges(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t,
		llmtest.Call("edit", map[string]string{"path": "forecast.js", "old_string": "sleep(100)", "new_string": "sleep(200)"}),
		llmtest.Call("write", map[string]string{"path": "notes.txt", "content": "Waits doubled.\n"}),
		llmtest.Say("The wait is longer."))
	p, _ := editorOn(t, tab.Options{Script: axeScript(t)}, map[string]string{"forecast.js": retrySource})
	p.useServer(server)
	p.editorOpen("forecast.js")
	p.waitIn(".view-line", "sleep(100)")
	p.run(`monaco.editor.getEditors()[0].setSelection(new monaco.Range(1, 1, 3, 1))`)
	p.waitIn(".composer-open", "Sends forecast.js, lines 1–2")
	p.inspect("editor-selection")
	p.ask("Wait longer")
	p.click("Side by side")
	p.waitIn(".monaco-diff-editor .modified .view-line", "sleep(200)")
	p.waitIn(".monaco-diff-editor .original .view-line", "sleep(100)")
	p.wait(`document.querySelector(".line-insert")`)
	p.inspect("editor-approval")
	p.click("Allow always")
	p.waitGone(".monaco-diff-editor")
	p.editorWant(strings.Replace(retrySource, "100", "200", 1))
	p.wait(`document.querySelectorAll(".line-changed").length === 1`)
	p.waitText("The wait is longer.")
	p.waitIdle()
	p.check(p.Click(tab.CSS(".view-lines")))
	p.inspect("editor-text")
	if sent := server.Requests()[0].Body; !strings.Contains(sent, "has selected lines 1-2:") {
		t.Errorf("the model was not told of the selection: %s", sent)
	}

	p.click("Changes in this conversation")
	p.check(p.Click(tab.CSS(".review-files li:last-child button")))
	p.waitIn(".review-files [aria-current=true]", "added")
	p.waitIn(".monaco-diff-editor .view-line", "doubled")
	p.run("alcove.undo()")
	p.waitText("No file differs")
}

// editorHost serves the page under a sub-path and a strict policy, and fails Monaco's main script while broken.
func editorHost(broken *atomic.Bool) tab.Options {
	const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; " +
		"style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:"
	static := http.StripPrefix("/sub", site.Handler(filepath.Join(repoRoot, "static")))
	return tab.Options{Path: "/sub/", Handlers: map[string]http.Handler{
		"/sub/": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			if broken.Load() && strings.Contains(r.URL.Path, "editor.main") {
				http.NotFound(w, r)
				return
			}
			static.ServeHTTP(w, r)
		}),
	}}
}

func TestEditorPreviewsUnderAStrictHost(t *testing.T) {
	t.Parallel()
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 120, 80))))
	var broken atomic.Bool
	broken.Store(true)
	options := editorHost(&broken)
	options.Script = axeScript(t)
	p, dir := editorOn(t, options, map[string]string{
		"guide.md":    "# Guide\n\nSome **bold** words.\n",
		"photo.png":   picture.String(),
		"shape.svg":   `<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"><script>window.ran = true</script></svg>`,
		"letter.docx": string(documenttest.Docx("Dearest")),
		"report.pdf":  string(documenttest.PDF("Quarterly")),
		"data.bin":    "\x00\x01\x02\x00\xff",
		"huge.txt":    "",
	})
	must(t, os.Truncate(filepath.Join(dir, "huge.txt"), 200<<20))
	p.editorOpen("guide.md")
	p.waitText("The editor could not be loaded")
	p.TakeErrors()
	broken.Store(false)
	p.click("Try again")
	p.editorType(kb.End + "s")
	p.click("Preview")
	p.waitIn(".editor .markdown h1", "Guides")
	p.inspect("editor-markdown")
	p.click("Source")
	p.waitIn(".editor-status", "Ln 1, Col 9")

	p.editorOpen("photo.png")
	p.waitIn(".editor-status", "120 × 80 px")
	p.editorOpen("shape.svg")
	p.click("Preview")
	p.waitIn(".editor-status", "30 × 20 px")
	for path, text := range map[string]string{"letter.docx": "Dearest", "report.pdf": "Quarterly"} {
		p.editorOpen(path)
		p.wait(`document.querySelector(".document-controls")`)
		p.click("Text")
		p.waitIn(".view-line", text)
		p.waitIn(".editor-status", "Extracted text, read-only")
	}
	p.editorOpen("huge.txt")
	p.waitIn(".editor-placeholder", "larger than")
	p.editorOpen("data.bin")
	p.waitIn(".editor-placeholder", "binary file")
	p.run(`HTMLAnchorElement.prototype.click = function () { window.downloaded = this.download; }`)
	p.check(p.Click(tab.CSS(".editor-placeholder button")))
	p.wait(`window.downloaded === "data.bin"`)

	const tag = "workspace:/<img src=x onerror=window.ran=true>.txt"
	p.run(`alcove.tool("write", { path: ` + tab.Quote(tag) + `, content: "plain" })`)
	p.editorOpen(tag)
	p.editorType("1")
	p.editorSave()
	p.wait(`alcove.call("files.open", { path: ` + tab.Quote(tag) + ` }).then(({ text }) => text === "1plain")`)
	p.waitIn(".editor-tab", "<img src=x")
	if eval[bool](p, `Boolean(window.ran || document.querySelector(".editor img"))`) {
		t.Error("a file's name or content became part of the page")
	}
}

func TestEditorEditsTurnAnyTextIntoAnyOther(t *testing.T) {
	t.Parallel()
	p := openBlank(t, tab.Options{})
	wrong := eval[[]string](p, `import("/ui/editor/edits.js").then(({ editsBetween }) => {
		let seed = 1;
		const below = (limit) => (seed = seed * 48271 % 2147483647) % limit;
		const pieces = ["\n", "\n", "\n", "a", "b", "c", "😀", "😁", "🈀"];
		const text = () => Array.from({ length: below(30) }, () => pieces[below(pieces.length)]).join("");
		return Array.from({ length: 5000 }, () => [text(), text()]).filter(([before, after]) => {
			const edits = editsBetween(before, after);
			const whole = edits.every(({ start, end, text }) => text.isWellFormed() && before.slice(start, end).isWellFormed());
			return !whole || edits.reduceRight((s, e) => s.slice(0, e.start) + e.text + s.slice(e.end), before) !== after;
		}).slice(0, 3).map((pair) => JSON.stringify(pair));
	})`)
	if len(wrong) > 0 {
		t.Errorf("wrong edits for %v", wrong)
	}
}
