package app_test

import (
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
)

func TestASmallModelHearsOfMergeOnlyWithATemplateAndATable(t *testing.T) {
	contents := files{"letter.md": "Dear {{Name}},\n", "notes.md": "Ann called.\n", "people.csv": "Name\nAnn\nBob\n"}
	c := guided(t, "edits", contents, textCall("merge", `{"template": "letter.md", "path": "people.csv", "to": "{Name}.md"}`), finished)
	c.say("Write letter.md to everyone in people.csv")(transcript.Done)
	wantText(t, c.model.Requests()[0].Body, "Fill a template")
	c.holds("Bob.md", "Dear Bob,\n")

	c = guided(t, "edits", contents, finished, finished, finished, finished)
	c.say("Should I merge notes.md and people.csv?")(transcript.Done)
	for _, request := range c.model.Requests() {
		wantText(t, request.Body, "!Fill a template")
	}
}

func TestASmallWindowHasMergeOnceATemplateIsRead(t *testing.T) {
	w := newWorld(t, files{"letter.md": "Dear {{Name}},\n", "people.csv": "Name\nAnn\n"}, llmtest.Call("read", object{"path": "letter.md"}), finished)
	c := w.open("ask")
	c.do("configure", object{"context": 8192}, nil)
	c.say("Write to everyone")(transcript.Done)
	wantText(t, w.model.Requests()[0].Body, "!Fill a template")
	wantText(t, w.model.Requests()[1].Body, "Fill a template")
}

func TestASmallWindowHasAnArgumentOnceAResultNamesIt(t *testing.T) {
	w := newWorld(t, files{"t.csv": "Day\n01/02/2026\n03/04/2026\n"}, llmtest.Call("query", object{"sql": "select max(Day) from 't.csv'"}), finished)
	c := w.open("ask")
	c.do("configure", object{"context": 8192}, nil)
	c.say("The last day?")(transcript.Done)
	wantText(t, w.model.Requests()[0].Body, `!"dates":{`)
	wantText(t, w.model.Requests()[1].Body, `"dates":{`, `!"shorten":{`)
}

func TestASmallModelMaySetCellsOfTheWorkbookThatIsMeant(t *testing.T) {
	book := string(sheettest.XLSX(sheettest.Sheet{Name: "Plan", Rows: [][]any{{"Item", "Cost"}, {"Rent", 500}}}))
	for _, request := range []string{"Change the rent to 550 in budget.xlsx", "Change the rent in the budget to 550"} {
		c := guided(t, "edits", files{"budget.xlsx": book, "a.md": "Call Ann\n"}, textCall("cells", `{"path": "budget.xlsx", "at": "B2", "values": "550"}`), finished)
		c.say(request)(transcript.Done)
		wantText(t, c.model.Requests()[0].Body, "set cells of an Excel workbook", "Rent,500")
		wantText(t, c.model.Requests()[1].Body, "550 (was 500)")
	}
}
