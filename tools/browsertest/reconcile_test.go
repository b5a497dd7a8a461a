package browsertest

import (
	"testing"
	"time"

	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
	"alcove/tools/tab"
)

func TestInvoicesAreReconciledIntoANewSheet(t *testing.T) {
	t.Parallel()
	march := func(day int) time.Time { return time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC) }
	invoices := string(sheettest.XLSX(sheettest.Sheet{Name: "Invoices", Rows: [][]any{
		{"No", "Customer", "Due", "Amount"},
		{721, "Müller GmbH", march(2), 1200.5}, {722, "Li & Sons", march(9), 480}, {723, "=Equal Ltd", march(16), 75.25}, {724, "Okafor", march(23), 310},
		{"Total", nil, nil, 2065.75},
	}}))
	dir := newFolder(t, map[string]string{
		"invoices.xlsx":  invoices,
		"bank/march.csv": "\ufeffAccount 4711\r\n\r\nDate;Reference;Paid\r\n13.03.2026;00721;1.200,50\r\n17.03.2026;00722;400,00\r\n31.03.2026;;-4,90\r\n",
		"bank/april.csv": "Date;Paid;Reference\r\n14.04.2026;310,00;00724\r\n",
	})
	const sql = `select No, Customer, Due, Amount, Amount - coalesce(sum(Paid), 0) as Open
from 'invoices.xlsx' left join 'bank/*.csv' on Reference = No group by No having Open > 0`
	p := openApp(t, tab.Options{Script: axeScript(t)})
	p.useServer(llmtest.Start(t,
		llmtest.Call("query", map[string]string{"sql": sql, "save": "invoices.xlsx#Unpaid"}), llmtest.Say("Two invoices are still open.")))
	p.openFolder(dir)
	p.ask("Which invoices are not paid in full? Put them in a new sheet.")

	p.waitIn(".approval", "Li & Sons")
	p.inspect("reconcile-approval")
	wantFile(t, dir, "invoices.xlsx", invoices)
	p.click("Allow once")
	p.waitText("Two invoices are still open.")
	p.waitIdle()
	const want = `{"rows":[["722","Li & Sons","2026-03-09","480","80"],["723","=Equal Ltd","2026-03-16","75.25","75.25"]],"kinds":["ntdnn","ntdnn"]}`
	const saved = `alcove.call("sheet.rows", {path: "invoices.xlsx", sheet: 1, start: 1, count: 9}).then(({rows, kinds}) => JSON.stringify({rows, kinds}))`
	if got := eval[string](p, saved); got != want {
		t.Errorf("the new sheet has %s", got)
	}
	p.editorOpen("invoices.xlsx")
	p.click("Unpaid")
	p.waitIn("[role=grid]", "=Equal Ltd")
	p.inspect("reconcile-sheet")

	p.click("Undo this turn")
	p.waitIn(".changes", "Undone")
	wantFile(t, dir, "invoices.xlsx", invoices)
}
