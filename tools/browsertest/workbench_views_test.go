package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/document/documenttest"
	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

const viewsDeepPath = "src/components/weekly-outlook/temperature-chart/forecast-legend.test.js"

func viewsProject(t *testing.T) map[string]string {
	t.Helper()
	return map[string]string{
		"README.md":        "# Weather\n\nCall `fetchForecast` with a city.\n",
		"src/forecast.js":  retrySource,
		"src/index.js":     "import { fetchForecast } from \"./forecast.js\";\n\nconsole.log(await fetchForecast(\"Oslo\"));\n",
		"test/index.js":    "import \"../src/index.js\";\n",
		viewsDeepPath:      "test(\"has a legend\", async () => {\n  expect(legendOf(await fetchForecast(\"Bergen\"))).toBeDefined();\n});\n",
		"assets/radar.png": attachPicture(t, 900),
		"assets/grid.bin":  "\x00\x01\x02\x00\xff",
		"docs/brief.docx":  string(documenttest.Docx("The app shows a week of weather for one city, and says so plainly when the forecast service cannot be reached.")),
	}
}

func TestWorkbenchViewsFitAndAreAccessible(t *testing.T) {
	t.Parallel()
	server := llmtest.Start(t,
		llmtest.Call("replace_everywhere", map[string]string{"old_string": "fetchForecast", "new_string": "loadForecast"}),
		llmtest.Say("Renamed in index.js, and at forecast.js:3."))
	p, dir := editorOn(t, tab.Options{Script: axeScript(t)}, viewsProject(t))
	p.useServer(server)
	p.viewsOfFiles()
	p.viewsOfATurn()
	p.viewsOfQuestions(dir)
	p.viewsOfFinding()
}

func TestEditorLosesNoTypingInALargeFile(t *testing.T) {
	t.Parallel()
	const firstLine = editorShown + ".getModel().getLineContent(1)"
	text := strings.Repeat("A line of a long log\n", 100_000)
	p, dir := editorOn(t, tab.Options{}, map[string]string{"a.log": text})
	p.editorOpen("a.log")
	p.editorType("123")
	p.waitText(editorDraftKept)
	p.reload()
	p.wait("window.monaco?.editor && " + editorShown + " && " + firstLine + `.startsWith("123A")`)

	// The project closes before the draft's delay is over.
	p.run(editorShown + `.trigger("keyboard", "type", { text: "4" }); alcove.folders.close()`)
	p.waitGone(".editor")
	p.openFolder(dir)
	p.wait(editorShown + " && " + firstLine + `.includes("4")`)
	typed := eval[string](p, firstLine)
	p.click("Save")
	p.waitGone(".editor-tab.dirty")
	wantFile(t, dir, "a.log", typed+strings.TrimPrefix(text, "A line of a long log"))
}

func (p *page) viewsOfFiles() {
	p.run(`document.querySelector("[role=tree]").focus()`)
	p.editorOpen("assets/radar.png")
	p.waitIn(".editor-status", "900 × 30 px")
	p.wait(`document.activeElement.role === "tabpanel"`)
	p.inspect("workbench-image")
	p.editorOpen("assets/grid.bin")
	p.waitIn(".editor-placeholder", "binary file")
	p.inspect("workbench-binary")
	p.editorOpen("docs/brief.docx")
	p.wait(`document.querySelector(".document-controls")`)
	p.inspect("workbench-document")
	p.click("Text")
	p.waitIn(".view-line", "weather")
}

func (p *page) viewsOfATurn() {
	p.ask("Rename fetchForecast to loadForecast")
	p.waitText("Allow once")
	for _, pane := range []string{".view-lines", "[role=treeitem]"} {
		p.check(p.Click(tab.CSS(pane)))
		p.press(kb.Escape + kb.Escape)
	}
	// The question would be gone if Escape had stopped the turn.
	p.click("Side by side")
	p.check(p.Click(tab.CSS(`.review-files [title="src/forecast.js"]`)))
	p.waitIn(".monaco-diff-editor .modified .view-line", "ATTEMPTS")
	p.wait(`document.querySelector(".line-insert")`)
	p.inspect("workbench-approval")
	p.click("Allow once")
	p.waitText("Renamed in")
	p.waitIdle()
	p.click("Changes in this conversation")
	p.waitIn(".review-files", "forecast-legend")
	p.wait(`document.querySelector(".line-insert")`)
	p.inspect("workbench-changes")
	p.check(p.SetViewport(900, 860))
	p.wait(`document.querySelector(".editor-tab[aria-selected=true]").getBoundingClientRect().right <=
		document.querySelector(".editor-tabs").getBoundingClientRect().right + 1`)
	p.check(p.SetViewport(1400, 860))

	// Two files are named index.js, and one forecast.js.
	p.wait(`[...document.querySelectorAll(".markdown .file-link")].map((e) => e.innerText).join() === "forecast.js:3"`)
	p.check(p.Click(tab.CSS(".markdown .file-link")))
	p.wait(`document.querySelector(".editor-tab[aria-selected=true]").title === "src/forecast.js"`)
	p.waitIn(".editor-status", "Ln 3")
}

func (p *page) viewsOfQuestions(dir string) {
	editorWriteOutside(p.t, dir, "Ask about pollen.\n")
	p.waitText("a.txt")
	p.editorOpen("a.txt")
	p.editorType("1")
	p.check(p.Click(tab.CSS(".editor-tab.dirty .tab-close")))
	p.waitIn("dialog", "Save before closing?")
	p.inspect("workbench-close")
	p.click("Cancel")
	editorWriteOutside(p.t, dir, "Ask about tides.\n")
	p.waitText(editorConflict)
	p.editorShortcut("s")
	p.waitIn("dialog", "Overwrite the change on disk?")
	p.inspect("workbench-overwrite")
	p.click("Overwrite")
	p.waitGone(".editor-tab.dirty")
}

func (p *page) viewsOfFinding() {
	p.check(p.DropAll(attachChat, attachFiles(p.t, map[string]string{
		"Rainfall by station, January to December (final).csv": "Oslo,763\n", "sketch.png": attachPicture(p.t, 40),
	})...))
	p.attachWaitPills(2)
	p.waitIn(".files-footer", "2 files")
	p.fill("Message", "Compare with @fore")
	p.waitIn(".completion", "forecast-legend")
	p.inspect("workbench-mention")
	p.shellShortcut("f", kb.ModifierShift)
	p.fill("Search in files", "loadForecast")
	p.waitText("5 lines in 4 files")
	p.inspect("workbench-search")
	p.fill("File pattern", "src/components")
	p.waitText("1 line in 1 file")
	p.fill("File pattern", "src")
	p.waitText("4 lines in 3 files")
	p.editorShortcut("p")
	p.wait(`document.activeElement.closest("dialog")`)
	p.press("fore")
	p.waitIn(".quick-open", "forecast-legend")
	p.inspect("workbench-quick-open")
}
