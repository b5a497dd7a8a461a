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
	"2024: Region,Date,Amount,Remark; North,2024-02-05,4000,late; North,,500,",
	"2025: Date,Region,Amount; 2024-03-05,South,5500",
	"Staff: Name,Age; Ann,40",
}

func TestAChartCoversAllThatWasMeant(t *testing.T) {
	for name, one := range map[string]struct {
		sheets        []string
		request, want string
	}{
		"a sheet for each year": {yearly, "visualise this", `Month Amount [["2023-11",400],["2023-12",600],["2024-01",null],["2024-02",4000],["2024-03",5500],[null,500]]`},
		"by a label":            {yearly, "chart amount by region", `Region Amount [["South",6100],["North",4900]]`},
		"one sheet by name":     {yearly, "chart 2023 by region", `Region Amount [["South",600],["North",400]]`},
		"sheets side by side": {
			[]string{"Budget: Month,Cost; Jan,1; Mar,2", "Actual: Month,Cost; Jan,3; Mar,4"}, "visualise this",
			`Month Cost (Budget) Cost (Actual) [["Jan",1,3],["Feb",null,null],["Mar",2,4]]`,
		},
		"months by name, and a total": {
			[]string{"S: Month,Cost; Jan,1; Feb,2; Apr,3; Total,6"}, "visualise this", `Month Cost [["Jan",1],["Feb",2],["Mar",null],["Apr",3]]`,
		},
		"a date that is none": {
			[]string{"S: Date,Cost; 2024-01-05,1; 2024-01-06,1; 2024-02-05,2; 2024-04-05,3; 2024-04-06,3; not known yet,9"}, "visualise this",
			`Month Cost [["2024-01",2],["2024-02",2],["2024-03",null],["2024-04",6],[null,9]]`,
		},
		"dates in another spelling": {
			[]string{"A: Date,Cost; 25.01.2024,1; 26.01.2024,1", "B: Date,Cost; 25.04.2024,2"}, "visualise this",
			`Month Cost [["2024-01",2],["2024-02",null],["2024-03",null],["2024-04",2]]`,
		},
		"a summary is no part": {
			[]string{"Orders: Date,Region,Amount; 2023-11-05,North,4; 2023-11-06,South,6", "Summary: Region,Amount; North,4; South,6"}, "chart by region",
			`Region Amount [["South",6],["North",4]]`,
		},
		"a tax is not the sales":   {[]string{"S: Shop,Sales tax,Amount; A,2,20; B,1,10"}, "visualise this", `Shop Amount [["A",20],["B",10]]`},
		"nor without a known name": {[]string{"S: Shop,Sales tax,Net; A,2,20; B,1,10"}, "visualise this", `Shop Net [["A",20],["B",10]]`},
		"nor is its amount":        {[]string{"S: Shop,Tax amount,Total; A,2,20; B,1,10"}, "visualise this", `Shop Total [["A",20],["B",10]]`},
		"the sales by name":        {[]string{"S: Shop,Sales tax,Sales; A,2,20; B,1,10"}, "chart sales", `Shop Sales [["A",20],["B",10]]`},
		"the tax by name":          {[]string{"S: Shop,Sales,Sales tax; A,20,2; B,10,1"}, "chart sales tax", `Shop Sales tax [["A",2],["B",1]]`},
		"both by name":             {[]string{"S: Shop,Sales,Sales tax; A,20,2; B,10,1"}, "chart sales and sales tax", `Shop Sales Sales tax [["A",20,2],["B",10,1]]`},
	} {
		c := guided(t, "edits", book(one.sheets...))
		said := c.say(one.request)(transcript.Done).Text
		if figure, _ := c.lastFigure(); strings.Join(append(figure.Columns, string(figure.Rows)), " ") != one.want {
			t.Errorf("%s: drew %v %s from %s, and said %q", name, figure.Columns, figure.Rows, figure.SQL, said)
		}
	}
}

func TestAChartSaysWhatItCovers(t *testing.T) {
	c := guided(t, "edits", book(yearly...))
	c.say("visualise this")(transcript.Done)
	figure, told := c.lastFigure()
	for _, said := range []string{figure.Note, told} {
		wantText(t, said, "Amount", `"2023" (2 rows), "2024" (2 rows), "2025" (1 row)`, `not covered: "Staff".`, "1 month without rows", "without a date", "!Narrowed", "!Region")
	}

	sql := "select Date, Amount as Sales from data where Region in ('North', 'West') order by 1 limit 5"
	c = newWorld(t, book(yearly...), llmtest.Call("chart", object{"path": "book.xlsx", "sql": sql, "kind": "bar"}), finished).open("ask")
	c.say("Chart it")(transcript.Done)
	figure, told = c.lastFigure()
	for _, said := range []string{figure.Note, told} {
		wantText(t, said, "Amount", `in "2023" (2 rows).`, "where Region in ('North', 'West'); limit 5.", `not covered: "2024", "2025", "Staff".`)
	}
}

func TestAModelQueriesYearlySheetsAsOneTable(t *testing.T) {
	for _, step := range []llmtest.Step{block("SELECT sum(Amount) FROM all_sheets;\n"), block("with a as (select Amount from all_sheets) select sum(Amount) from a;\n")} {
		c := guided(t, "edits", book(yearly...), step)
		wantText(t, c.say("What is the total amount in book.xlsx?")(transcript.Done).Text, "**11000**")
		c.told(1, `CREATE TABLE "all_sheets"`, `CREATE TABLE "Staff"`, `!CREATE TABLE "2023"`)
	}
}

func TestAPartOfAColumnsNameIsLeftToTheModel(t *testing.T) {
	c := guided(t, "edits", book("S: Shop,Sales tax,Net,Stock; A,2,20,900; B,1,10,800"), block("SELECT Shop, sum(Net) FROM S GROUP BY 1;\n"))
	c.say("chart sales in book.xlsx")(transcript.Done)
	figure, _ := c.lastFigure()
	wantText(t, string(figure.Rows), `["A",20]`)
}
