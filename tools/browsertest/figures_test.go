package browsertest

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/xuri/excelize/v2"

	"alcove/internal/agent/guide/guidetest"
	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
	"alcove/tools/tab"
)

const (
	figureMarkup = "</script><!--<script>"
	figureSums   = "SELECT region, sum(amount) AS total, sum(cost) AS cost FROM data GROUP BY 1 ORDER BY 2 DESC"
	figureDrawn  = `Chart.getChart([...document.querySelectorAll("canvas[role=img]")].at(-1))`

	// figureCatch keeps what the page saves or copies.
	figureCatch = `HTMLAnchorElement.prototype.click = function () { window.saved = fetch(this.href).then((r) => r.bytes()) };
		if (navigator.clipboard) navigator.clipboard.writeText = async (text) => { window.copied = text };`

	figureApp = `<!doctype html><html lang="en"><title>Totals</title>
<script src="chart.min.js"></script>
<form><button style="position: fixed; inset: 40%">Total</button></form><div style="height: 300px"><canvas></canvas></div>
<script>
const data = { labels: rows.map((row) => row.region), datasets: [{ label: "total", data: rows.map((row) => row.total) }] };
new Chart(document.querySelector("canvas"), { type: "bar", data, options: { maintainAspectRatio: false } });
document.forms[0].onsubmit = () => { throw new Error(columns + " " + rows.reduce((sum, row) => sum + row.total, 0)) };
top.postMessage({ verdict: "drawn" }, "*");
</script>`
)

func figureSales(north float64) string {
	day := func(month time.Month) time.Time { return time.Date(2024, month, 1, 0, 0, 0, 0, time.UTC) }
	return string(sheettest.XLSX(
		sheettest.Sheet{Name: "Sales", Rows: [][]any{
			{"region", "amount", "cost", "day"},
			{"North", north, 700, day(1)},
			{"South", 800, 450, day(2)},
			{"North", 300, 100, day(3)},
			{figureMarkup, 50, 20, day(4)},
			{"=East", 400, 390, day(5)},
		}},
		sheettest.Sheet{Name: "Targets", Hidden: true, Rows: [][]any{{"target"}, {9000}}}))
}

func (p *page) figureSave(format string) []byte {
	p.t.Helper()
	p.run("window.saved = null")
	p.click("Save as " + format)
	p.wait("window.saved")
	return eval[[]byte](p, "saved.then((bytes) => bytes.toBase64())")
}

func (p *page) figureWantSums() {
	p.t.Helper()
	want := [][]any{{"North", "South", "=East", figureMarkup}, {1500.5, 800, 400, 50}, {800, 450, 390, 20}}
	p.wait("window.Chart && " + figureDrawn)
	got := eval[[][]any](p, "(({ labels, datasets }) => [labels, ...datasets.map(({ data }) => [...data])])("+figureDrawn+".data)")
	if tab.Quote(got) != tab.Quote(want) {
		p.t.Errorf("the chart has %v, want %v", got, want)
	}
}

// figureWantPicture saves the chart as PNG, which must have the colour scheme's background all over.
func (p *page) figureWantPicture(scheme string) {
	p.t.Helper()
	p.check(p.SetColorScheme(scheme))
	p.run("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
	saved := p.figureSave("PNG")
	picture, err := png.Decode(bytes.NewReader(saved))
	must(p.t, err)
	if opaque, ok := picture.(interface{ Opaque() bool }); !ok || !opaque.Opaque() || picture.Bounds().Dx() != 1800 {
		p.t.Errorf("the picture is a %T of %v, or has a transparent part", picture, picture.Bounds())
	}
	if red, _, _, _ := picture.At(0, 0).RGBA(); (red < 0x8000) != (scheme == "dark") {
		p.t.Errorf("the %s picture has the background %v", scheme, picture.At(0, 0))
	}
	if *screenshots != "" {
		must(p.t, os.WriteFile(filepath.Join(*screenshots, "saved-"+scheme+".png"), saved, 0o644))
	}
}

// figureWantYears has the guide chart a workbook with a sheet for each year, months without rows and a row without a date.
func (p *page) figureWantYears(server *llmtest.Server) {
	p.t.Helper()
	sheet := func(year int, rows ...[]any) sheettest.Sheet {
		for _, month := range []time.Month{1, 2, 3, 6, 9, 10, 11, 12} {
			rows = append(rows, []any{time.Date(year, month, 5, 0, 0, 0, 0, time.UTC), 5, 100*(year-2022) + 10*int(month)})
		}
		return sheettest.Sheet{Name: fmt.Sprint(year), Rows: append([][]any{{"Date", "Sales tax", "Net"}}, rows...)}
	}
	book := sheettest.XLSX(sheet(2023), sheet(2024, []any{nil, 5, 250}), sheet(2025))
	guidetest.Play(p.t, server).Kinds("draw a chart").
		Answers("query", `SQL: SELECT strftime('%Y-%m', "Date") AS Month, sum(Net) AS Net FROM all_sheets GROUP BY 1`)
	p.useServer(server)
	p.openFolder(newFolder(p.t, map[string]string{"years.xlsx": string(book)}))
	p.waitGone(".message-user")
	p.ask("visualise this")
	p.waitIn("figcaption", "12 months without rows")
	p.wait(figureDrawn + `?.data.datasets[0].data.reduce((sum, value) => sum + value) === 6670`)
	p.waitIdle()
	p.inspect("years")
	if *screenshots != "" {
		must(p.t, os.WriteFile(filepath.Join(*screenshots, "saved-years.png"), p.figureSave("PNG"), 0o644))
	}
}

func TestFiguresVisualiseAWorkbook(t *testing.T) {
	t.Parallel()
	chart := func(kind, sql string) llmtest.Step {
		return llmtest.Call("chart", map[string]string{"path": "sales.xlsx", "sql": sql, "kind": kind})
	}
	server := llmtest.Start(t,
		llmtest.Call("chart", map[string]string{"path": "sales.xlsx", "sql": figureSums, "kind": "bar", "title": "Sales " + figureMarkup}),
		llmtest.Say("North leads."),
		chart("line", "SELECT day, amount, cost FROM data"),
		chart("scatter", "SELECT cost, amount FROM data"),
		chart("pie", "SELECT region, sum(amount) AS total FROM data GROUP BY 1"),
		llmtest.Say("Three more."),
		llmtest.Call("app", map[string]string{"path": "sales.xlsx", "sql": figureSums, "html": figureApp, "title": "Totals"}),
		llmtest.Say("Try it."))
	saves := t.TempDir()
	p := openApp(t, tab.Options{
		Script:   figureCatch + sandboxEars + ";" + axeScript(t),
		Handlers: map[string]http.Handler{"/saved/": http.StripPrefix("/saved", http.FileServer(http.Dir(saves)))},
	})
	p.useServer(server)
	p.openFolder(newFolder(t, map[string]string{"sales.xlsx": figureSales(1200.5)}))
	p.ask("Visualise sales.xlsx")
	p.waitText("North leads.")
	p.figureWantSums()
	p.click("4 rows and the query")
	p.waitIn(".figure .output", figureSums)
	p.waitIn(".figure-rows", "1500.5")

	p.figureWantPicture("dark")
	p.figureWantPicture("light")
	saved := p.figureSave("HTML")
	if !bytes.Contains(saved, []byte("Released under the MIT License")) {
		t.Error("the saved page lacks the licence of Chart.js")
	}
	must(t, os.WriteFile(filepath.Join(saves, "chart.html"), saved, 0o644))

	p.ask("Other kinds")
	p.waitText("Three more.")
	p.wait(`Object.values(Chart.instances).map(({ config }) => config.type).join() === "bar,line,scatter,pie"`)
	if *screenshots != "" {
		p.inspect("kinds")
	}

	p.ask("Make an app")
	p.click("Allow once")
	p.waitIdle()
	p.wait(`window.verdict === "drawn"`)
	p.check(p.Click(tab.CSS(".sandbox iframe")))
	p.waitIn(".sandbox-problems", "region,total,cost 2750.5 (line 7)")
	p.inspect("app")
	p.run(`verdict = ""`)
	p.click("Open large")
	p.wait(`verdict === "drawn" && document.querySelector("dialog iframe")`)
	p.click("Stop Totals")
	p.waitGone("iframe")
	p.TakeErrors() // the app's own, and its script from elsewhere

	p.figureWantYears(server)

	p.check(p.Navigate("/saved/chart.html"))
	p.waitIn("p", `Covers region, amount, cost in "Sales" (5 rows).`)
	p.figureWantSums()
	p.waitIn("h1", "Sales "+figureMarkup)
	if loaded := eval[[]string](p, `performance.getEntriesByType("resource").map(({ name }) => name)`); len(loaded) > 0 {
		t.Errorf("the saved page loaded %v", loaded)
	}
}

func (p *page) gridWantCursor(text string) {
	p.t.Helper()
	p.wait(`document.getElementById(document.activeElement.getAttribute("aria-activedescendant"))?.innerText === ` + tab.Quote(text))
}

func gridLocked(t *testing.T) string {
	t.Helper()
	book, err := excelize.OpenReader(strings.NewReader(figureSales(77)))
	must(t, err)
	// excelize writes a broken container around a workbook of less than 4 KB.
	for range 8 {
		_, err = book.NewSheet(fmt.Sprint("Filler ", book.SheetCount))
		must(t, err)
	}
	var locked strings.Builder
	must(t, book.Write(&locked, excelize.Options{Password: "sesame"}))
	return locked.String()
}

func TestFiguresGridShowsWorkbooks(t *testing.T) {
	t.Parallel()
	sales := figureSales(1200.5)
	p, dir := editorOn(t, tab.Options{Script: figureCatch + axeScript(t)},
		map[string]string{"sales.xlsx": sales, "cut.xlsx": sales[:len(sales)/2], "locked.xlsx": gridLocked(t), "budget.xlsx": gridBudget(1200)})
	p.editorOpen("sales.xlsx")
	p.gridWantCursor("region")
	p.press(kb.ArrowDown + kb.ArrowRight)
	p.gridWantCursor("1200.5")
	p.wait(`getComputedStyle(document.querySelector(".grid-cursor")).textAlign === "right"`)
	must(t, os.WriteFile(filepath.Join(dir, "sales.xlsx"), []byte(figureSales(7)), 0o644))
	p.gridWantCursor("7")
	p.check(p.Press(kb.End, kb.ModifierCtrl))
	p.gridWantCursor("2024-05-01")
	p.check(p.Press(kb.Home+kb.ArrowUp, kb.ModifierShift))
	p.editorShortcut("c")
	p.wait("window.copied === " + tab.Quote(figureMarkup+"\t50\t20\t2024-04-01\n'=East\t400\t390\t2024-05-01"))
	p.inspect("grid")
	p.click("Targets (hidden)")
	p.waitIn("[role=grid]", "9000")

	p.gridEdits(dir)
	p.gridLargeParts(dir)

	p.editorOpen("cut.xlsx")
	p.waitIn(".editor-placeholder[role=alert]", "cut.xlsx")

	p.editorOpen("locked.xlsx")
	p.fill("Password", "wrong")
	p.press(kb.Enter)
	p.waitIn(".grid-unlock [role=alert]", "password")
	p.fill("Password", "sesame")
	p.press(kb.Enter)
	p.waitIn("[role=grid]", "77")
}

func TestFiguresGridShowsDelimitedFiles(t *testing.T) {
	t.Parallel()
	var long strings.Builder
	for row := range 1_000_000 {
		fmt.Fprintln(&long, row+1)
	}
	p, _ := editorOn(t, tab.Options{}, map[string]string{
		"small.csv": "name,count\nfig,3\n", "long.csv": long.String(), "wide.tsv": strings.Repeat("x\t", 2000) + "last\n",
		"legacy.csv": "city,n\n\xcc\xee\xf1\xea\xe2\xe0,1\n",
	})
	p.editorOpen("legacy.csv")
	p.waitIn(".grid-encoding", "line 2")
	p.click("Try Cyrillic (windows-1251)")
	p.waitIn("[role=grid]", "Москва")

	p.editorOpen("small.csv")
	p.waitIn("[role=gridcell][data-kind=n]", "3")
	p.check(p.Click(tab.CSS("[role=gridcell]")))
	p.press("x")
	p.waitIn(".grid-notice", "switch to Text")
	p.click("Text")
	p.check(p.Click(tab.CSS(".monaco-editor")))
	p.editorType("plum,4")
	p.waitText(editorDraftKept)
	p.reload()
	p.editorWant("name,count\nfig,3\nplum,4")
	p.editorShortcut("s")
	p.click("Grid")
	p.waitIn("[role=grid]", "plum")

	for _, file := range [][3]string{{"wide.tsv", "x", "last"}, {"long.csv", "1", "1000000"}} {
		p.editorOpen(file[0])
		p.gridWantCursor(file[1])
		p.check(p.Press(kb.End, kb.ModifierCtrl))
		p.gridWantCursor(file[2])
		if drawn := eval[int](p, `document.querySelectorAll("[role=gridcell]").length`); drawn > 50 {
			t.Errorf("%s has %d cells drawn", file[0], drawn)
		}
	}
	p.run(`((grid) => grid.scrollTo(0, (grid.scrollHeight - grid.clientHeight) / 2))(document.querySelector(".grid"))`)
	p.waitIn("[role=gridcell]", "499999")
}
