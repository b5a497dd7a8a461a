package browsertest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"alcove/internal/llm/llmtest"
	"alcove/tools/tab"
)

var (
	buildSample = sync.OnceValue(func() error { return goCommand(nil, "run", "./tools/build", "sample") })
	// The tutorial has what is to be pressed in bold, and what is to be asked in block quotes.
	tutorialStep = regexp.MustCompile(`(?m)\*\*(.+?)\*\*|^> (.+)`)
)

// A reader does what the tutorial says, in its order.
type reader struct {
	*page
	server   *llmtest.Server
	tutorial string
	steps    [][]string
}

// next gives the tutorial's next step, which must have these words.
func (r *reader) next(words string) string {
	r.t.Helper()
	if len(r.steps) == 0 || !strings.Contains(r.steps[0][0], words) {
		r.t.Fatalf("the tutorial does not go on with %q, but with %q", words, r.steps)
	}
	step := r.steps[0]
	r.steps = r.steps[1:]
	return step[1] + step[2]
}

func (r *reader) presses(label string) {
	r.t.Helper()
	r.click(r.next(label))
}

func (r *reader) asks(about string, replies ...llmtest.Step) {
	r.t.Helper()
	r.server.Add(replies...)
	r.ask(r.next(about))
}

// finds checks that the last tool really gave the model what the tutorial promises.
func (r *reader) finds(reply string, facts ...string) {
	r.t.Helper()
	r.waitIn(".chat .markdown", reply)
	requests := r.server.Requests()
	result := requests[len(requests)-1].Last().Content
	for _, fact := range facts {
		if !strings.Contains(r.tutorial, fact) || !strings.Contains(result, fact) {
			r.t.Errorf("%q is not both in the tutorial and in the result:\n%s", fact, result)
		}
	}
}

// bytesOf gives a file of the open project as a string of numbers.
func bytesOf(path string) string {
	return `alcove.call("files.read", { path: ` + tab.Quote(path) + ` }).then(({ data }) => new Blob([data]).arrayBuffer()).then((bytes) => new Uint8Array(bytes).join())`
}

func TestTheTutorialWordForWord(t *testing.T) {
	t.Parallel()
	must(t, buildSample())
	tutorial, err := os.ReadFile(filepath.Join(repoRoot, "docs/tutorial.md"))
	must(t, err)
	r := &reader{openApp(t, tab.Options{Script: axeScript(t)}), llmtest.Start(t), string(tutorial), tutorialStep.FindAllStringSubmatch(string(tutorial), -1)}
	r.Timeout = 3 * time.Minute // the first search starts every reader, and recognises the scan

	r.presses("On a server")
	r.fill("Base URL", r.server.URL)
	r.presses("Test connection")
	r.waitText("Connected")
	r.run(`[...document.querySelectorAll("button")].find(({ innerText }) => innerText === ` + tab.Quote(r.next("Use this model")) + `).click()`)
	r.waitText("Alcove is set to use")
	r.activate(r.next("Try it on a sample folder"))
	r.waitIn(".suggestions", "For each document in bakery/contracts")
	r.waitIn(".suggestions", "bakery/sales.xlsx")
	r.inspect("sample")
	r.click("Dismiss")
	r.check(r.Click(treeRow(r.next("README.md"))))
	r.presses("Preview")
	r.wait(`document.querySelector(".editor-page img")?.naturalWidth > 0 && document.querySelectorAll(".editor-page a").length === 8`)

	r.questionsTheDocuments()
	r.addsUpTheWorkbook()
	r.changesFiles()
	if len(r.steps) > 0 {
		t.Errorf("the tutorial goes on with %q", r.steps)
	}
	r.keepsAChangedSample()
}

func (r *reader) questionsTheDocuments() {
	const notice = "Either party may end this lease by giving six months’ written notice"
	r.asks("shop lease", llmtest.Call("search", map[string]string{"query": "written notice"}),
		llmtest.Say(`Six months: "`+notice+`" (shop-lease.pdf, page 2)`))
	r.finds("Six months", "six months", "page 2")
	r.wait(`document.querySelector(".verdict.found")`)
	r.follow(notice)
	r.wait(`document.querySelector("[data-page='2'] mark")`)

	row := func(renews, because, period, given string) llmtest.Step {
		return llmtest.Call("report", map[string]any{"quote1": because, "stated1": true, "answer1": renews, "quote2": given, "stated2": true, "answer2": period})
	}
	r.asks("each contract",
		llmtest.Call("each", map[string]string{"glob": "bakery/contracts", "ask": "Does it renew, and on what notice?", "columns": "renews, notice"}),
		row("No", "It continues only if both parties sign an extension.", "30 days", "with 30 days' notice"),
		row("Yes", "It rolls over from year to year", "90 days", "with 90 days' written notice"),
		row("No", "does not renew automatically", "60 days", "may cancel earlier on 60 days’ notice"),
		row("Yes", "It then renews automatically", "Six months", "by giving six months’ written notice"),
		llmtest.Say("The shop lease and the flour supply renew by themselves."))
	r.finds("renew by themselves")
	r.wait(`document.querySelectorAll(".answers .source a").length === 8 && !document.querySelector(".answers .doubt")`)
	if *screenshots != "" { // for the README
		r.waitIdle()
		r.shellDrag("Width of the chat", -190)
		r.check(r.Click(tab.CSS(".tab-close")))
		r.check(r.Click(tab.CSS(".answers tr:last-child td:last-child .source a")))
		r.run("new Promise((drawn) => setTimeout(drawn, 3000))")
		r.check(r.Screenshot(filepath.Join(*screenshots, "readme.png")))
	}

	r.asks("scanned invoice", llmtest.Call("read", map[string]string{"path": "bakery/scans/scan-0042.pdf"}), llmtest.Say("It is due in April."))
	r.finds("due in April", "$1,758.00", "21 April 2026")
}

func (r *reader) addsUpTheWorkbook() {
	const sums = "select Product, sum(Amount) as Total from 'bakery/sales.xlsx' group by 1 order by 2 desc"
	r.asks("total amount", llmtest.Call("query", map[string]string{"sql": sums}), llmtest.Say("Croissants lead."))
	r.finds("Croissants lead", "24745", "21853", "12201", "3960")
	r.asks("bar chart", llmtest.Call("chart", map[string]string{"sql": sums, "kind": "bar"}), llmtest.Say("Here it is."))
	r.finds("Here it is")
	r.wait(`document.querySelector(".chat figure :is(canvas, iframe)")`)
}

func (r *reader) changesFiles() {
	const contract = "bakery/contracts/cleaning.docx"
	before := tab.Quote(eval[string](r.page, bytesOf(contract)))
	r.asks("from $420 to $450", llmtest.Call("edit", map[string]string{"path": contract, "old_string": "$420", "new_string": "$450"}), llmtest.Say("It is changed."))
	r.waitIn(".approval .diff-line.added", "$450")
	r.presses("Allow once")
	r.finds("It is changed", "$450")
	r.waitIdle()
	r.wait(bytesOf(contract) + ".then((now) => now !== " + before + ")")
	r.check(r.Click(tab.Label(r.next("Undo") + " this turn")))
	r.wait(bytesOf(contract) + ".then((now) => now === " + before + ")")

	r.presses("New conversation")
	r.server.Add(llmtest.Call("file", map[string]string{"action": "move", "path": "bakery/photos/*.jpg", "to": "bakery/photos/{year}-{month}/"}), llmtest.Say("Sorted."))
	request := r.next("Sort the photos")
	r.click(request)
	r.waitTyped(request)
	r.press(kb.Enter)
	r.presses("Allow once")
	r.finds("Sorted")
	r.wait(`alcove.call("files.list", { path: "bakery/photos" }).then(({ directories }) => directories.join() === "2026-01,2026-02,2026-03")`)
}

// keepsAChangedSample asks for the sample twice more. Only the changed copy calls for a new one.
func (r *reader) keepsAChangedSample() {
	r.run(`alcove.call("files.import", { files: [{ path: "bakery-2", data: new Blob(["mine"]) }] })`)
	r.waitIdle()
	for range 2 {
		r.click("Back to the start screen")
		r.click("Try it on a sample folder")
		r.wait(`document.querySelector("[role=tree]")?.ariaActiveDescendantElement?.querySelector("[title='bakery-3/README.md']")`)
		r.waitIn(".suggestions", "Sort the photos in bakery-3/photos")
	}
	r.wantValue(`alcove.call("files.paths").then(({ paths }) => paths.length + " " + paths.filter((path) => /IMG_2041|-2$/.test(path)).sort())`,
		`25 bakery-2,bakery-3/photos/IMG_2041.jpg,bakery/photos/2026-01/IMG_2041.jpg`)
}
