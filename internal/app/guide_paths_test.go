package app_test

import (
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/automation"
	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
)

const peopleTable = "name,team,height,weight\nAnn,red,170,60\nBob,blue,180,80\nCy,red,190,95\n"

func TestGuidedQuestionAboutAnAttachedTable(t *testing.T) {
	c := guided(t, "edits", files{"people.csv": peopleTable, "other.csv": "weight\n1\n"}, block("SELECT sum(weight) FROM data\n"))
	c.attach("What is the total weight in this?", "people.csv")()
	wantText(t, c.lastGuidedCall(), "query ", "people.csv")
}

func TestGuidedConversionKeepsEverySheet(t *testing.T) {
	sheetOf := func(name string, n int) sheettest.Sheet {
		return sheettest.Sheet{Name: name, Rows: [][]any{{"n"}, {n}}}
	}
	c := guided(t, "edits", files{"book.xlsx": string(sheettest.XLSX(sheetOf("Net (€)", 1), sheetOf("Net (%)", 2), sheetOf("Costs", 3)))})
	wantText(t, c.say("convert book.xlsx to CSV")(transcript.Done).Text, "book-Net.csv", "book-Net-2.csv", "book-Costs.csv")
	c.holds("book-Net.csv", "n\n1\n")
	c.holds("book-Net-2.csv", "n\n2\n")
}

func TestGuidedScatterAndDraftedCharts(t *testing.T) {
	c := guided(t, "edits", files{"people.csv": peopleTable}, block("SELECT name, weight FROM data WHERE team = 'red'\n"))
	wantText(t, c.say("scatter plot of weight against height in people.csv")(transcript.Done).Text, "scatter chart shows weight by height")
	wantText(t, c.say("Plot the weight of the red team in people.csv")(transcript.Done).Text, "bar chart shows weight by name")
	c.told(1, "SELECT for this chart")
	wantText(t, c.lastGuidedCall(), "chart ", "'red'")
}

func TestGuidedChartFallsBackToFiguresOutsideThePage(t *testing.T) {
	w := newWorld(t, files{"people.csv": peopleTable})
	w.native = true
	w.model.LookLike(llmtest.Llama{Window: 8192, Parameters: 3e9})
	wantText(t, w.open("ask").say("Plot weight by team in people.csv")(transcript.Done).Text, "drawn in Alcove's page", "| red | 155 |")
}

func TestGuidedHintsRepeatTheChartAndAreKept(t *testing.T) {
	c := guided(t, "edits", files{"rent.csv": "date,amount\n01/02/2025,10\n01/03/2025,20\n"}, block("SELECT max(date) FROM data\n"))
	wantText(t, c.say("Plot amount by date in rent.csv")(transcript.Done).Text, `"day first"`)
	wantText(t, c.say("day first")(transcript.Done).Text, "chart shows")
	wantText(t, c.say("What is the latest date in rent.csv?")(transcript.Done).Text, "2025-03-01")
}

func TestGuidedErrandsThatTheModelFillsIn(t *testing.T) {
	w := newWorld(t, files{"inbox/a.txt": "a"},
		textCall("watch", `{"source": "inbox", "destination": "outbox", "pattern": "invoice*"}`),
		textCall("schedule", `{"when": "after lunch", "reminder": "Stretch"}`), textCall("schedule", `{"when": "at 14:00", "reminder": "Stretch"}`))
	w.clock = automation.SystemClock()
	w.model.LookLike(llmtest.Llama{Window: 8192, Parameters: 3e9})
	c := w.open("ask")
	for _, one := range [][2]string{{"watch inbox and copy only invoices to outbox", "invoice*"}, {"remind me to stretch after lunch", "14:00"}} {
		wait := c.say(one[0])
		c.answer("once", "")
		wantText(t, wait(transcript.Done).Text, "Set. ", one[1])
	}
	wantText(t, w.model.Requests()[0].Body, "grammar", "watch", "!schedule")
	w.told(3, "not clear when")
}

func TestEverydayRequestsAreNotTakenForQueries(t *testing.T) {
	code := files{
		"testdata/users.csv": peopleTable, "src/graph.js": "// graph traversal\n", "src/chart.js": "// bar chart colours\n",
		"src/load.js": "// the CSV is parsed here\n", "src/cart.js": "// compute the total price\n",
	}
	notes := files{"books.csv": peopleTable, "novel.md": "Chapter 2: the plot thickens, with a twist\n", "trip.md": "10 miles. Total cost: 40\n"}
	for _, one := range []struct {
		folder   files
		requests []string
	}{
		{code, []string{
			"Graph traversal is slow", "Chart colours look dull", "Explain the bar chart", "Where is the CSV parsed?", "Draw a dependency graph of the modules",
			"Write a script to convert users.csv to excel", "Compute the total price with tax", "Convert the cart to TypeScript",
		}},
		{notes, []string{"Suggest a better plot for chapter 2", "Plot twist: she was the thief", "What was the total cost of the trip?", "Convert the miles to km"}},
	} {
		for _, request := range one.requests {
			c := guided(t, "edits", one.folder, finished, finished, finished, finished, finished)
			c.do("prompt", object{"text": request}, nil)
			t.Run(request, func(t *testing.T) {
				wantText(t, c.lastGuidedCall(), "!query ", "!chart ")
				for _, sent := range c.model.Requests() {
					wantText(t, sent.Body, "!CREATE TABLE")
				}
			})
		}
	}
}
