package app_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/calls"
	"alcove/internal/llm/llmtest"
	"alcove/internal/platform/rpc"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/sheet/sheettest"
)

var salesBook = string(sheettest.XLSX(
	sheettest.Sheet{Name: "Sales", Rows: [][]any{{"region", "amount"}, {}, {"north", 1200.5}, {"south", 7, true}}},
	sheettest.Sheet{Name: "Old", Hidden: true},
))

const byRegion = "select region, sum(amount) total from data group by 1"

func TestTheGridPagesThroughAWorkbook(t *testing.T) {
	w := newWorld(t, files{"s.xlsx": salesBook, "a.csv": "a,b\n1,2\n"})
	c := w.open("ask")
	for path, want := range map[string]string{"s.xlsx": "workbook", "a.csv": "text"} {
		var file struct{ Kind string }
		if c.do("files.open", object{"path": path}, &file); file.Kind != want {
			t.Errorf("%s opens as %s", path, file.Kind)
		}
	}
	var opened struct{ Sheets []sheetapi.Sheet }
	c.do("sheet.open", object{"path": "s.xlsx"}, &opened)
	if !slices.Equal(opened.Sheets, []sheetapi.Sheet{{Name: "Sales", Rows: 4, Columns: 3}, {Name: "Old", Hidden: true}}) {
		t.Errorf("the sheets are %v", opened.Sheets)
	}
	wantPage := func(path string, start int, want sheetapi.Page) {
		t.Helper()
		var page sheetapi.Page
		if c.do("sheet.rows", object{"path": path, "sheet": 0, "start": start, "count": 50}, &page); !reflect.DeepEqual(page, want) {
			t.Errorf("%s from row %d is %q, want %q", path, start, page, want)
		}
	}
	wantPage("s.xlsx", 1, sheetapi.Page{
		Rows:  [][]string{{"", "", ""}, {"north", "1200.5", ""}, {"south", "7", "TRUE"}},
		Kinds: []string{"   ", "tn ", "tnb"},
	})
	wantPage("s.xlsx", 9, sheetapi.Page{Rows: [][]string{}, Kinds: []string{}})
	wantPage("a.csv", 1, sheetapi.Page{Rows: [][]string{{"1", "2"}}, Kinds: []string{"nn"}})
	w.put("a.csv", "a,b\nlonger,2\n")
	wantPage("a.csv", 1, sheetapi.Page{Rows: [][]string{{"longer", "2"}}, Kinds: []string{"tn"}})
	c.refused("sheet.rows", object{"path": "s.xlsx", "sheet": 2, "count": 1}, "no sheet 2")
	c.refused("sheet.rows", object{"path": "s.xlsx", "start": -1}, "counts from 0")
}

func TestAPasswordLastsAsLongAsTheCore(t *testing.T) {
	w, book := newWorld(t, nil), excelize.NewFile()
	w.must(book.SetSheetCol("Sheet1", "A1", &[]any{"pay", 4200}))
	w.must(book.SaveAs(w.dir+"/p.xlsx", excelize.Options{Password: "sesame"}))
	reading := func(c *client) string {
		var result calls.ToolResult
		c.do("tool", object{"name": "read", "args": object{"path": "p.xlsx"}}, &result)
		return result.Text
	}
	c := w.open("ask")
	for _, wrong := range []string{"", "barley"} {
		err := c.begin("sheet.open", object{"path": "p.xlsx", "password": wrong})(nil)
		if failure, ok := errors.AsType[*rpc.Error](err); !ok || !reflect.DeepEqual(failure.Data, object{"cause": "password"}) {
			t.Errorf("the password %q gave %v", wrong, err)
		}
	}
	c.do("sheet.open", object{"path": "p.xlsx", "password": "sesame"}, nil)
	wantText(t, reading(c), "4200")
	wantText(t, reading(w.open("ask")), "p.xlsx is password-protected")
}

func TestOnlyASavingQueryNeedsLeaveToChange(t *testing.T) {
	asking := llmtest.Call("query", object{"path": "s.xlsx", "sql": byRegion})
	saving := llmtest.Call("query", object{"path": "s.xlsx", "sql": byRegion, "save": "r.csv"})
	w := newWorld(t, files{"s.xlsx": salesBook}, asking, saving, finished, saving, finished)
	w.open("read-only").say("Add it up")(transcript.Done)
	w.told(2, "north,1200.5")
	w.told(3, "read-only")
	w.holds("r.csv", absent)

	c := w.open("ask")
	wait := c.say("Add it up")
	if question := c.answer(agent.Once, ""); len(question.Diffs) != 1 {
		t.Errorf("asked %+v", question)
	}
	wait(transcript.Done)
	w.holds("r.csv", "region,total\nnorth,1200.5\nsouth,7\n")
	c.do("undo", object{}, nil)
	w.holds("r.csv", absent)
}

func TestFiguresOutliveTheCore(t *testing.T) {
	page := object{"html": "<p>Hello", "path": "s.xlsx", "sql": byRegion}
	w := newWorld(t, files{"s.xlsx": salesBook},
		llmtest.Call("chart", object{"path": "s.xlsx", "sql": byRegion, "kind": "pie"}), llmtest.Call("app", page), finished)
	c := w.open("all")
	var own calls.ToolResult
	if c.do("tool", object{"name": "app", "args": page}, &own); !own.OK || own.Figure.HTML != "<p>Hello" {
		t.Errorf("the user's own call gave %+v", own)
	}
	wait := c.say("Show me")
	wantText(t, c.answer(agent.Once, "").Why, "run generated apps")
	wait(transcript.Done)
	var figures []string
	for _, entry := range w.open("ask").entries() {
		if entry.Figure != nil {
			figures = append(figures, entry.Figure.Title+string(entry.Figure.Rows))
		}
	}
	const rows = `[["north",1200.5],["south",7]]`
	if !slices.Equal(figures, []string{"total by region" + rows, "App" + rows}) {
		t.Errorf("the figures are %q", figures)
	}
}

func TestAnAttachedWorkbookShowsItsTables(t *testing.T) {
	w := newWorld(t, files{"s.xlsx": salesBook}, finished)
	w.open("ask").do("prompt", object{"text": "What is this?", "attachments": []string{"s.xlsx"}}, nil)
	w.told(1, "s.xlsx has 2 sheets", "amount decimal", "3\tnorth,1200.5")
}

func TestTheGridSetsACellOnlyAtTheVersionThatItShows(t *testing.T) {
	w := newWorld(t, files{"s.xlsx": salesBook, "a.csv": "a,b\n1,2\n"})
	c := w.open("ask")
	var opened, saved, same struct{ Version, ReadOnly, Turn string }
	set := func(path, version, text string) object {
		return object{"path": path, "version": version, "sheet": "Sales", "cell": "A3", "text": text}
	}
	c.do("sheet.open", object{"path": "s.xlsx"}, &opened)
	c.refused("sheet.set", set("s.xlsx", "", "x"), "version is missing")
	c.do("sheet.set", set("s.xlsx", opened.Version, "far\tnorth\nof here"), &saved)
	var page sheetapi.Page
	if c.do("sheet.rows", object{"path": "s.xlsx", "start": 2, "count": 1}, &page); !slices.Equal(page.Rows[0], []string{"far\tnorth\nof here", "1200.5", ""}) {
		t.Errorf("the row is %q", page.Rows)
	}
	c.refused("sheet.set", set("s.xlsx", opened.Version, "west"), "has changed since")
	if c.do("sheet.set", set("s.xlsx", saved.Version, "far\tnorth\nof here"), &same); same.Turn != "" || same.Version != saved.Version {
		t.Errorf("the same text again gave %+v", same)
	}
	c.do("undo", object{"turn": saved.Turn}, nil)
	w.put("~$s.xlsx", "Ann")
	c.refused("sheet.set", set("s.xlsx", opened.Version, "west"), "open in Office", "Please close it")
	w.holds("s.xlsx", salesBook)

	c.do("sheet.open", object{"path": "a.csv"}, &opened)
	wantText(t, opened.ReadOnly, "switch to Text")
	c.refused("sheet.set", set("a.csv", opened.Version, "x"))
	w.holds("a.csv", "a,b\n1,2\n")
}
