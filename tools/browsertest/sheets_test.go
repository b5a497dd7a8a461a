package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
	"alcove/tools/tab"
)

func TestSheetsWorkThroughTheClient(t *testing.T) {
	t.Parallel()
	const runaway = "with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n"
	rows := [][]any{{"region", "amount"}}
	for i := range 2000 {
		rows = append(rows, []any{[]string{"north", "south"}[i%2], i})
	}
	dir := newFolder(t, map[string]string{"s.xlsx": string(sheettest.XLSX(sheettest.Sheet{Name: "Sales", Rows: rows}))})
	p := openApp(t, tab.Options{})
	p.openFolder(dir)
	want := func(expression, part string) {
		t.Helper()
		if got := eval[string](p, expression+`.then(JSON.stringify)`); !strings.Contains(got, part) {
			t.Errorf("%s gave %s, want %s in it", expression, got, part)
		}
	}
	tool := func(name, sql, more string) string {
		return fmt.Sprintf(`alcove.tool(%q, {path: "s.xlsx", sql: %q, %s})`, name, sql, more)
	}
	const sums = "select region, sum(amount) total from data group by 1"
	want(`alcove.tool("read", {path: "s.xlsx"})`, "2000 rows. Columns: region text, amount integer")
	want(`alcove.call("sheet.open", {path: "s.xlsx"})`, `"rows":2001,"columns":2`)
	want(`alcove.call("sheet.rows", {path: "s.xlsx", sheet: 0, start: 2000, count: 9})`, `{"rows":[["south","1999"]],"kinds":["tn"]}`)
	want(tool("chart", sums, `kind: "bar"`), `"rows":[["north",999000],["south",1000000]]`)
	want(tool("query", runaway, ""), "stopped at its time limit of 10")
	want(tool("query", sums, `save: "sums.xlsx"`), "Saved 2 rows")
	want(`alcove.tool("query", {path: "sums.xlsx", sql: "select * from data", save: "sums.csv"})`, `"ok":true`)
	wantFile(t, dir, "sums.csv", "region,total\nnorth,999000\nsouth,1000000\n")

	p.useServer(llmtest.Start(t, llmtest.Call("query", map[string]any{"path": "s.xlsx", "sql": runaway})))
	p.run(`alcove.on("status", ({activity}) => activity?.label === "Running query" && setTimeout(() => alcove.cancel(), 200))`)
	want(`alcove.prompt("Count")`, `"reason":"cancelled"`)
	want(`alcove.call("conversation.entries")`, "stopped by the user")
	want(tool("query", sums, ""), "south,1000000")
}
