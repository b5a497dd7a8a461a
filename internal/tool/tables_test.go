package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"alcove/internal/module"
	"alcove/internal/policy"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/sheet/sheettest"
)

func salesBench(t *testing.T) *bench {
	t.Helper()
	long := [][]any{{"n", "word"}}
	for i := range 300 {
		long = append(long, []any{i + 1, fmt.Sprint("word", i+1)})
	}
	book := sheettest.XLSX(
		sheettest.Sheet{Name: "Sales", Rows: [][]any{
			{"region", "amount", "day"},
			{"north", 1200.5, time.Date(2024, 1, 2, 0, 0, 0, 0, time.UTC)},
			{"=south", -7, nil},
			{"north", 33, nil},
		}},
		sheettest.Sheet{Name: "Long", Hidden: true, Rows: long},
		sheettest.Sheet{Name: "Blank"},
	)
	return newBench(t, map[string]string{"s.xlsx": string(book), "nameless": string(book), "a.csv": "k;v\na;1,5\nb;2,25\n"})
}

func (b *bench) tableCall(name, args string, wantOK bool, parts ...string) string {
	b.t.Helper()
	text, ok := b.call(name, args)
	if ok != wantOK || len(text) > b.env.Budget || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) }) {
		b.t.Errorf("%s %s gave ok=%v, want %v with %q, in %d bytes:\n%s", name, args, ok, wantOK, parts, b.env.Budget, text)
	}
	return text
}

func TestReadShowsAWorkbook(t *testing.T) {
	b := salesBench(t)
	page := b.tableCall("read", `{"path": "s.xlsx"}`, true, "3 sheets", "3 rows. Columns: region text, amount decimal, day date",
		`"Long" (hidden)`, "300 rows", `"Blank": no table`, `query {"path": "s.xlsx"`, "2\tnorth,1200.5,2024-01-02\n3\t=south,-7,")
	b.tableCall("read", `{"path": "nameless"}`, true, "2\tnorth,1200.5")
	b.tableCall("read", `{"path": "s.xlsx", "sheet": "long"}`, true, "rows 1-100 of 301", `read {"path": "s.xlsx", "sheet": "Long", "start": 101}`)
	b.tableCall("read", `{"path": "s.xlsx", "sheet": 2, "start": 301}`, true, "301\t300,word300")
	b.tableCall("read", `{"path": "s.xlsx", "sheet": "Blank"}`, true, "is empty")
	b.tableCall("read", `{"path": "s.xlsx", "start": 9}`, false, "only 4 rows")
	b.tableCall("read", `{"path": "s.xlsx", "sheet": "Nope"}`, false, `"Sales", "Long" (hidden), "Blank"`)

	view, err := b.env.View(t.Context(), "s.xlsx")
	if err != nil || strings.Join(view.Lines(1, view.LineCount()), "\n") != page || !view.Extracted {
		t.Fatalf("the view is not the first page: %v", err)
	}
	if shown := view.Opening(9000).Inline(9000); !strings.Contains(shown.Text, page) || shown.Note == "" {
		t.Errorf("attached as %+v", shown)
	}
}

func TestReadKeepsToTheBudgetWithManyWideSheets(t *testing.T) {
	var header []any
	for i := range 200 {
		header = append(header, fmt.Sprint("a rather long column name ", i))
	}
	var sheets []sheettest.Sheet
	for i := range 60 {
		sheets = append(sheets, sheettest.Sheet{Name: fmt.Sprint("Week ", i), Rows: [][]any{header, slices.Repeat([]any{1.5}, 200)}})
	}
	b := newBench(t, map[string]string{"w.xlsx": string(sheettest.XLSX(sheets...))})
	b.tableCall("read", `{"path": "w.xlsx"}`, true, `"Week 0"`, `"Week 59"`, "Long rows are cut")
	b.tableCall("query", `{"path": "w.xlsx", "sql": "select * from data"}`, true, "Long rows are cut")
}

func TestReadPutsASummaryAboveACSV(t *testing.T) {
	b := salesBench(t)
	b.tableCall("read", `{"path": "a.csv"}`, true, "2 rows. Columns: k text, v decimal", "a.csv, lines 1-3 of 3:\n1\tk;v\n2\ta;1,5")
	if later := b.tableCall("read", `{"path": "a.csv", "start": 2}`, true); strings.Contains(later, "Columns") {
		t.Errorf("a later page repeats the summary: %s", later)
	}
	b.env.Modules = &module.Local{}
	b.tableCall("read", `{"path": "a.csv"}`, true, "could not be worked out", "2\ta;1,5")
}

func TestOtherToolsLeaveWorkbooksAlone(t *testing.T) {
	b := salesBench(t)
	for _, path := range []string{"s.xlsx", "nameless"} {
		b.tableCall("edit", `{"path": "`+path+`", "old_string": "PK", "new_string": "x"}`, false, "a workbook cannot be changed")
		b.tableCall("append", `{"path": "`+path+`", "text": "x"}`, false, "a workbook cannot be changed")
		b.tableCall("write", `{"path": "`+path+`", "content": "x"}`, false, "a workbook cannot be changed")
	}
	b.tableCall("write", `{"path": "new.xlsx", "content": "a,b"}`, false, "with save")
	b.tableCall("search", `{"query": "north"}`, true, "s.xlsx", "open them with read")

	b.put("cut.xlsx", "PK\x03\x04 and no more")
	b.tableCall("read", `{"path": "cut.xlsx"}`, false, "cut.xlsx")
	if err := os.Truncate(filepath.Join(b.dir, "cut.xlsx"), sheetapi.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	b.tableCall("read", `{"path": "cut.xlsx"}`, false, "larger than 256 MB")
	b.tableCall("query", `{"path": "cut.xlsx", "sql": "select 1"}`, false, "larger than 256 MB")
}

func TestQueryAnswersWithinTheBudget(t *testing.T) {
	b := salesBench(t)
	b.tableCall("query", `{"path": "s.xlsx", "sql": "select sum(amount) total from Sales where region = 'north'"}`, true, "1 row:\ntotal\n1233.5")
	b.tableCall("query", `{"path": "s.xlsx", "sql": "select price from data"}`, false, "region", "amount")
	b.tableCall("query", `{"path": "a.csv", "query": "select sum(v) from data"}`, true, "3.75")
	b.put("a.csv", "k,v\na,40\n")
	b.tableCall("query", `{"path": "a.csv", "sql": "select sum(v) from data"}`, true, "\n40")

	b.put("d.csv", "day,v\n01/02/2024,1\n03/04/2024,2\n")
	b.tableCall("query", `{"path": "d.csv", "sql": "select min(day) from data"}`, false, "dmy")
	b.tableCall("query", `{"path": "d.csv", "sql": "select min(day) from data", "dates": "dmy"}`, true, "2024-02-01")
	b.tableCall("query", `{"path": "d.csv", "sql": "select min(day) from data", "dates": "mdy"}`, true, "2024-01-02")

	b.env.Budget = 800
	b.tableCall("query", `{"path": "s.xlsx", "sql": "select * from Long"}`, true, "of 300 rows", "1,word1\n", "offset")
}

func TestQuerySavesItsWholeResult(t *testing.T) {
	b := salesBench(t)
	save := func(source, sql, to string, ok bool, parts ...string) {
		t.Helper()
		b.tableCall("query", fmt.Sprintf(`{"path": %q, "sql": %q, "save": %q}`, source, sql, to), ok, parts...)
	}
	save("s.xlsx", "select region, amount from data", "out/r.csv", true, "Saved 3 rows")
	if got, _ := os.ReadFile(filepath.Join(b.dir, "out/r.csv")); string(got) != "region,amount\nnorth,1200.5\n'=south,-7\nnorth,33\n" {
		t.Errorf("saved %q", got)
	}
	save("s.xlsx", "select 1", "out/r.csv", false, "have not seen")
	b.tableCall("read", `{"path": "out/r.csv"}`, true)
	save("out/r.csv", "select 1", "OUT/R.csv", false, "being queried")
	save("s.xlsx", "select 1", "out/r.csv", true)
	save("s.xlsx", "select * from Long", "long.xlsx", true, "Saved 300 rows")
	b.tableCall("query", `{"path": "long.xlsx", "sql": "select sum(n) from data"}`, true, "45150")
	save("a.csv", "select 1", "long.xlsx", false, "never replaced")
	save("a.csv", "select 1", "r.txt", false, ".csv or .xlsx")
	save("a.csv", "select 1", ".git/r.csv", false, ".git")
}

func (b *bench) planFigure(name, args string) (Plan, error) {
	found, err := Offered().With(HasPage).Find(name)
	if err != nil {
		return Plan{}, err
	}
	return found.Plan(b.t.Context(), b.env, json.RawMessage(args))
}

func TestTableToolsAskBeforeTheyTellOfASecret(t *testing.T) {
	b := newBench(t, map[string]string{".env": "token,value\nhunter2,1\n"})
	secret, change := secretNeed(".env"), policy.Need{Scope: policy.Change}
	for _, one := range []struct {
		name, more string
		want       []policy.Need
	}{
		{"query", ``, []policy.Need{secret}},
		{"query", `, "save": "out.csv"`, []policy.Need{secret, change}},
		{"chart", `, "kind": "bar"`, []policy.Need{secret}},
		{"app", `, "html": "<p>"`, []policy.Need{secret, {Scope: policy.Apps}}},
	} {
		plan, err := b.planFigure(one.name, `{"path": ".env", "sql": "select nothing from data"`+one.more+`}`)
		chosen, _ := Builtin.Lookup(one.name)
		if err != nil || !slices.Equal(slices.Concat(plan.Needs, chosen.Needs()[1:]), one.want) || len(plan.Diffs) > 0 {
			t.Errorf("%s%s needs %v, %v", one.name, one.more, plan.Needs, err)
		}
	}
	if _, err := b.env.Tables(t.Context(), ".env"); err == nil {
		t.Error("a secret file was described")
	}
}

func TestFiguresCarryTheirRowsOrSayHowToFixTheQuery(t *testing.T) {
	b := salesBench(t)
	const many = "select a.n, b.n from Long a, Long b"
	for _, one := range []struct{ name, kind, sql, want string }{
		{"chart", "bar", "select region, sum(amount) from data group by 1 order by 2", `[["=south",-7],["north",1233.5]]`},
		{"chart", "line", "select day, amount from data", `[["2024-01-02",1200.5],[null,-7],[null,33]]`},
		{"chart", "pie", "select region, amount from data", "negative value -7"},
		{"chart", "pie", "select region, amount, amount from data", "just two columns"},
		{"chart", "pie", "select word, n from Long", "at most 50"},
		{"chart", "bar", "select amount, region from data", `"region" must hold numbers`},
		{"chart", "bar", "select amount from data", "a column of labels"},
		{"chart", "bar", "select region, null from data", "empty in every row"},
		{"chart", "bar", "select region, amount from data where 0", "no rows"},
		{"chart", "scatter", "select region, amount from data", "kind bar or line"},
		{"chart", "scatter", many, "90000 rows"},
		{"app", "", "select word from Long limit 2", `[["word1"],["word2"]]`},
		{"app", "", many, "at most 10000"},
		{"app", "", "select printf('%.*c', 20000, 'x') from Long", "more than 4 MB"},
	} {
		plan, err := b.planFigure(one.name, fmt.Sprintf(`{"path": "s.xlsx", "sql": %q, "kind": %q, "html": "<p>"}`, one.sql, one.kind))
		var result Result
		if err == nil {
			result, err = plan.Apply(t.Context())
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = string(result.Figure.Rows)
		}
		if !strings.Contains(got, one.want) {
			t.Errorf("%s %s of %q gave %.200s, want %s", one.name, one.kind, one.sql, got, one.want)
		}
	}
}

func TestModulesKeepTheLastFewFiles(t *testing.T) {
	b, counted := newBench(t, nil), &countedCalls{function: sheetapi.LoadSources.Name}
	b.env.Modules = counted
	for _, step := range []struct{ file, loads int }{{0, 1}, {0, 1}, {1, 2}, {2, 3}, {3, 4}, {0, 4}, {4, 5}, {0, 5}, {1, 6}} {
		name := fmt.Sprint("kept", step.file, ".csv")
		b.put(name, fmt.Sprintf("n,dir\n%d,%s\n", step.file, b.dir))
		b.tableCall("query", `{"path": "`+name+`", "sql": "select n + 100 from data"}`, true, fmt.Sprint(100+step.file))
		if counted.count != step.loads {
			t.Fatalf("%d files were sent by %s, want %d", counted.count, name, step.loads)
		}
	}
}

func TestConvertGivesEveryVisibleSheet(t *testing.T) {
	b := salesBench(t)
	raw, _ := os.ReadFile(filepath.Join(b.dir, "s.xlsx"))
	for keep, row := range map[bool]string{false: "\n'=south,-7,\n", true: "\n=south,-7,\n"} {
		sheets, err := b.env.Convert(t.Context(), "s.xlsx", raw, keep)
		if err != nil || len(sheets) != 3 || !strings.Contains(string(sheets[0].Data), row) ||
			!sheets[1].Hidden || len(sheets[1].Data) > 0 || !sheets[2].Empty {
			t.Errorf("converted to %.80v, %v", sheets, err)
		}
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := b.env.Convert(stopped, "s.xlsx", raw, false); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped conversion gave %v", err)
	}
}
