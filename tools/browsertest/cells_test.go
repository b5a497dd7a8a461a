package browsertest

import (
	"testing"

	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
	"alcove/tools/tab"
)

func TestPageShowsChangedCellsAndTheirTotals(t *testing.T) {
	t.Parallel()
	book := string(sheettest.XLSX(
		sheettest.Sheet{Name: "Plan", Rows: [][]any{{"Item", "Cost", "Due"}, {"Rent", 500}, {"Food", 120}, {"All", sheettest.Formula("SUM(B2:B3)")}}},
		sheettest.Sheet{Name: "Year view", Rows: [][]any{{"Per year", sheettest.Formula("Plan!B4*12")}}}))
	dir := newFolder(t, map[string]string{"budget.xlsx": book})
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.useServer(llmtest.Start(t,
		llmtest.Call("cells", map[string]string{"path": "budget.xlsx", "at": "B2", "values": "550\t2026-03-01\n=ROUND(B2*0.3,0)\t00721"}),
		llmtest.Say("The rent is raised.")))
	p.openFolder(dir)
	p.ask("Raise the rent")
	p.waitIn(".approval", "Formulas that follow")
	p.waitIn(".approval", "8580")
	p.inspect("cells-approval")
	wantFile(t, dir, "budget.xlsx", book)
	p.click("Allow once")
	p.waitText("The rent is raised.")
}
