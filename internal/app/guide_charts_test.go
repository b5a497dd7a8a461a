package app_test

import (
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
	"alcove/internal/tool"
)

// book makes a workbook of sheets like "Name: header,header; cell,cell".
func book(sheets ...string) files {
	var all []sheettest.Sheet
	for _, spelled := range sheets {
		name, rows, _ := strings.Cut(spelled, ": ")
		sheet := sheettest.Sheet{Name: name}
		for row := range strings.SplitSeq(rows, "; ") {
			var cells []any
			for cell := range strings.SplitSeq(row, ",") {
				cells = append(cells, cell)
			}
			sheet.Rows = append(sheet.Rows, cells)
		}
		all = append(all, sheet)
	}
	return files{"book.xlsx": string(sheettest.XLSX(all...))}
}

func (c *client) lastFigure() (figure tool.Figure, told string) {
	for _, entry := range c.entries() {
		if entry.Figure != nil {
			figure, told = *entry.Figure, entry.Text
		}
	}
	return figure, told
}

var yearly = []string{
	"2023: Date,Region,Amount; 2023-11-05,North,400; 2023-12-05,South,600",
	"2024: Date,Region,Amount; 2024-02-05,North,4000; ,North,500",
	"2025: Date,Region,Amount; 2024-03-05,South,5500",
	"Staff: Name,Age; Ann,40",
}

func TestAChartSaysWhatItCovers(t *testing.T) {
	c := guided(t, "edits", book(yearly...))
	c.small.Answers("query", "SQL: SELECT Region, sum(Amount) AS Amount FROM all_sheets GROUP BY 1")
	wantText(t, c.work("chart the amount by region", "draw a chart"), "| South | 6100 |")
	figure, told := c.lastFigure()
	wantText(t, string(figure.Rows), `[["North",4900],["South",6100]]`)
	for _, said := range []string{figure.Note, told} {
		wantText(t, said, "Amount", `"2023" (2 rows), "2024" (2 rows), "2025" (1 row)`, `not covered: "Staff".`)
	}

	sql := "select Date, Amount as Sales from data where Region in ('North', 'West') order by 1 limit 5"
	free := newWorld(t, book(yearly...), llmtest.Call("chart", object{"path": "book.xlsx", "sql": sql, "kind": "bar"}), finished).open("ask")
	free.say("Chart it")(transcript.Done)
	figure, told = free.lastFigure()
	for _, said := range []string{figure.Note, told} {
		wantText(t, said, "Amount", `in "2023" (2 rows).`, "where Region in ('North', 'West'); limit 5.", `not covered: "2024", "2025", "Staff".`)
	}
}

func TestAModelQueriesYearlySheetsAsOneTable(t *testing.T) {
	for _, sql := range []string{"SELECT sum(Amount) FROM all_sheets;", "with a as (select Amount from all_sheets) select sum(Amount) from a"} {
		c := guided(t, "edits", book(yearly...))
		c.small.Answers("query", "SQL: "+sql)
		wantText(t, c.work("What is the total amount in book.xlsx?", "calculate"), "**11000**")
		wantText(t, c.small.Last("query"), `Table all_sheets`, `Table Staff`, `!Table "2023"`)
	}
}

func TestSheetsOfTheSameTimeAreNotAddedUp(t *testing.T) {
	c := guided(t, "edits", book("Budget: Date,Cost; 2024-01-05,1; 2024-03-05,2", "Actual: Date,Cost; 2024-01-05,3; 2024-03-05,4"))
	c.small.Answers("query", "SQL: SELECT sum(Cost) FROM Actual")
	wantText(t, c.work("What is the total cost in book.xlsx?", "calculate"), "**7**")
	wantText(t, c.small.Last("query"), "!all_sheets")
}

func TestGuidedChartFallsBackToFiguresOutsideThePage(t *testing.T) {
	w := newWorld(t, files{"people.csv": peopleTable})
	w.native = true
	c := w.openGuided("ask")
	c.small.Answers("query", "SQL: SELECT team, sum(weight) FROM people GROUP BY 1")
	wantText(t, c.work("Plot weight by team in people.csv", "draw a chart"), "drawn in Alcove's page", "| red | 155 |")
}

func TestGuidedHintsRepeatTheChartAndAreKept(t *testing.T) {
	c := guided(t, "edits", files{"rent.csv": "date,amount\n01/02/2025,10\n01/03/2025,20\n"})
	c.small.Answers("query", "SQL: SELECT date, amount FROM rent", "SQL: SELECT max(date) FROM rent").Answers("doubt", "Reading: day first", "Reading: none")
	wantText(t, c.work("Plot amount by date in rent.csv", "draw a chart"), "day or the month first")
	c.say("day first")(transcript.Done)
	figure, _ := c.lastFigure()
	wantText(t, string(figure.Rows), "2025-02-01")
	wantText(t, c.work("What is the latest date in rent.csv?", "calculate"), "2025-03-01")
}
