package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp/kb"
	"github.com/xuri/excelize/v2"

	"alcove/internal/sheet/sheettest"
	"alcove/tools/tab"
)

func gridBudget(rent int) string {
	label := func(cell, text string) string {
		return fmt.Sprintf(`<c r=%q t="inlineStr"><is><t>%s</t></is></c>`, cell, text)
	}
	rows := `<row r="1">` + label("A1", "Item") + label("B1", "Amount") + label("C1", "Account") + `</row>` +
		`<row r="2">` + label("A2", "Rent") + fmt.Sprintf(`<c r="B2" s="3"><v>%d</v></c>`, rent) + label("C2", "4100") + `</row>` +
		`<row r="3">` + label("A3", "Power") + `<c r="B3" s="3"><v>80.5</v></c></row>` +
		`<row r="4">` + label("A4", "Total") + fmt.Sprintf(`<c r="B4" s="3"><f>SUM(B2:B3)</f><v>%d.5</v></c></row>`, rent+80)
	return string(sheettest.XLSX(sheettest.Sheet{Name: "Budget", XML: rows}))
}

func (p *page) gridWantBar(text string) {
	p.t.Helper()
	p.wait(`document.querySelector(".grid-value textarea").value === ` + tab.Quote(text))
}

// gridWantStored holds the budget on disk against pairs such as "B2=7", as another reader sees it.
func (p *page) gridWantStored(dir string, pairs ...string) {
	p.t.Helper()
	book, err := excelize.OpenFile(filepath.Join(dir, "budget.xlsx"), excelize.Options{RawCellValue: true})
	p.check(err)
	for _, pair := range pairs {
		cell, want, _ := strings.Cut(pair, "=")
		if got, err := book.GetCellValue("Budget", cell); got != want || err != nil {
			p.t.Errorf("%s holds %q, want %q (%v)", cell, got, want, err)
		}
	}
	p.check(book.Close())
}

func (p *page) gridEdits(dir string) {
	p.editorOpen("budget.xlsx")
	p.gridWantCursor("Item")
	p.press(kb.ArrowDown + kb.End)
	p.gridWantBar("'4100")
	p.press(kb.ArrowLeft)
	p.gridWantCursor("1,200.00")
	p.gridWantBar("1200")

	// The second cell is typed in while the first is being saved.
	p.press("1500" + kb.Enter + "99.5" + kb.Enter)
	p.gridWantCursor("1,599.50")
	p.gridWantBar("=SUM(B2:B3)")
	p.waitIn(".grid-notice", "Saved B3. Budget!B4")
	p.gridWantStored(dir, "B2=1500", "B3=99.5", "B4=1599.5")
	p.inspect("grid-saved")
	p.editorShortcut("z")
	p.gridWantCursor("80.50")
	p.editorShortcut("z")
	p.gridWantCursor("1,200.00")
	wantFile(p.t, dir, "budget.xlsx", gridBudget(1200))
	p.editorShortcut("y")
	p.gridWantCursor("1,500.00")
	p.gridRefusals(dir)
}

func (p *page) gridRefusals(dir string) {
	const typing = `document.activeElement.matches(".grid-input[aria-invalid=true]") && document.activeElement.value === `
	p.press("=SUM(B3" + kb.Enter)
	p.waitIn(".grid-notice [role=alert]", "B2 was not saved: the formula")
	p.wait(typing + `"=SUM(B3"`)
	p.inspect("grid-refused")
	p.press(")*2" + kb.Enter)
	p.waitIn(".grid-notice", "Saved B2")
	p.waitIn("[role=grid]", "241.50")

	p.press("7")
	must(p.t, os.WriteFile(filepath.Join(dir, "budget.xlsx"), []byte(gridBudget(900)), 0o644))
	p.press(kb.Enter)
	p.waitIn(".grid-notice [role=alert]", "the file changed while you were typing")
	p.waitIn("[role=grid]", "980.50")
	p.wait(typing + `"7"`)
	wantFile(p.t, dir, "budget.xlsx", gridBudget(900))
	p.press(kb.Enter)
	p.gridWantCursor("907.00")
	p.gridWantStored(dir, "B2=900", "B3=7")

	p.press(kb.ArrowDown + "=(" + kb.Enter)
	p.wait(typing + `"=("`)
	p.press(kb.Escape + kb.ArrowUp + kb.ArrowUp + kb.Delete)
	p.waitIn(".grid-notice", "Saved B3")
	p.gridWantStored(dir, "B3=", "B4=900", "B5=")
	p.click("Undo")
	p.gridWantCursor("7.00")
	p.run(`(() => { const clipboardData = new DataTransfer(); clipboardData.setData("text/plain", "12\n");
		document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true })) })()`)
	p.wait(`document.activeElement.value === "12"`)
	p.press(kb.Enter)
	p.gridWantCursor("912.00")
}

// gridLargeParts opens a sheet that is large enough for the browser to unpack it, whole and damaged.
func (p *page) gridLargeParts(dir string) {
	var rows [][]any
	for row := range 20_000 {
		rows = append(rows, []any{row + 1})
	}
	raw := sheettest.XLSX(sheettest.Sheet{Name: "Long", Rows: rows})
	must(p.t, os.WriteFile(filepath.Join(dir, "budget.xlsx"), raw, 0o644))
	p.waitIn(".editor-status", "20,000 rows")
	raw[len(raw)/2]++
	must(p.t, os.WriteFile(filepath.Join(dir, "budget.xlsx"), raw, 0o644))
	p.waitIn(".editor-placeholder[role=alert]", "damaged")
}
