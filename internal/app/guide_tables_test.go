package app_test

import (
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/automation"
	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
)

func guidedOffice(t *testing.T, steps ...llmtest.Step) *client {
	t.Helper()
	var rows [][]cell.Cell
	for i, line := range []string{"Order ID,Date,Region,Amount", "1,2025-01-06,North,10.5", "2,2025-01-20,South,20", "3,2025-05-02,North,4"} {
		row := make([]cell.Cell, 4)
		for column, text := range strings.Split(line, ",") {
			if row[column] = (cell.Cell{Kind: cell.Text, Text: text}); i > 0 {
				row[column].Kind = []cell.Kind{cell.Number, cell.Date, cell.Text, cell.Number}[column]
			}
		}
		rows = append(rows, row)
	}
	book, err := sheet.WriteXLSX(rows)
	if err != nil {
		t.Fatal(err)
	}
	return guided(t, "edits", files{"sales.xlsx": string(book), "phones.csv": "name,phone\nAnn,555\nBob,556\n", "inbox/a.txt": ""}, steps...)
}

func (c *client) lastGuidedCall() (made string) {
	for _, entry := range c.entries() {
		for _, call := range entry.Calls {
			made = call.Name + " " + strings.ReplaceAll(string(call.Args), `\"`, "")
		}
	}
	return made
}

func TestGuidedChartsAndConversionsNeedNoModel(t *testing.T) {
	c := guidedOffice(t)
	for _, one := range [][]string{
		{"Visualise sales.xlsx", "line chart", "chart ", "AS Month, sum(Amount)"},
		{"Make a pie chart of sales.xlsx", "pie chart", "SELECT Region, sum(Amount)"},
		{"make it a bar chart", "bar chart", "SELECT Region, sum(Amount)"},
		{"convert sales.xlsx to CSV", "Saved 3 rows to sales.csv.", `"save":"sales.csv"`},
	} {
		wantText(t, c.say(one[0])(transcript.Done).Text, one[1])
		wantText(t, c.lastGuidedCall(), one[2:]...)
	}
	wantText(t, c.notices(), "!claim")
}

func TestGuidedQuestionsAreAnsweredFromTheRows(t *testing.T) {
	c := guidedOffice(t, block("SELECT sum(Price) FROM data;\n"), block("SELECT sum(Amount) FROM data WHERE Region = 'North';\n"), llmtest.Say("556"))
	wantText(t, c.say("What is the total amount for North?")(transcript.Done).Text, "**14.5**")
	c.told(1, "CREATE TABLE", "'North'", "YYYY-MM-DD")
	c.told(2, "Price")
	wantText(t, c.say("save that as north.csv")(transcript.Done).Text, "Saved 1 row to north.csv.")
	c.do("conversation.new", nil, nil)
	c.say("What is Bob's phone?")(transcript.Done)
	c.told(3, "Bob,556", "!CREATE TABLE")
}

func TestGuidedWatchesAndRemindersNeedNoModel(t *testing.T) {
	wantText(t, guided(t, "edits", project).say("remind me in 20 minutes")(transcript.Done).Text, "need Alcove's page")

	w := newWorld(t, project)
	w.clock = automation.SystemClock()
	w.model.LookLike(llmtest.Llama{Window: 8192, Parameters: 3e9})
	c := w.open("ask")
	for request, want := range map[string]string{"watch inbox and put CSVs in outbox": "outbox", "remind me in 20 minutes to call Ann": "call Ann"} {
		wait := c.say(request)
		c.answer("once", "")
		wantText(t, wait(transcript.Done).Text, "Set. ", want)
	}
	wantText(t, c.notices(), "!claim")
}

func TestAFalsePromiseOfAReminderIsMarked(t *testing.T) {
	c := guided(t, "edits", project, llmtest.Say("I have set a reminder."))
	c.say("What is in this project?")(transcript.Done)
	wantText(t, c.model.Requests()[0].Body, "!schedule", "!query(", "!chart")
	wantText(t, c.notices(), "claim: No reminder")
}
