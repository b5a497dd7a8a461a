package app_test

import (
	"fmt"
	"strings"
	"testing"

	"alcove/internal/agent"
	"alcove/internal/agent/guide/guidetest"
	"alcove/internal/agent/transcript"
	"alcove/internal/document/documenttest"
	"alcove/internal/llm/llmtest"
	"alcove/internal/tool/each"
)

func report(quote, answer string) llmtest.Step {
	return llmtest.Call("report", object{"quote": quote, "stated": answer != "", "answer": answer})
}

func (c *client) lastTable() (table each.Table, told string) {
	for _, entry := range c.entries() {
		if entry.Table != nil {
			table, told = *entry.Table, entry.Text
		}
	}
	return table, told
}

func TestEachAsksEveryFileAloneAndChecksItsQuote(t *testing.T) {
	w := newWorld(t, files{
		"c/a.DOCX": string(documenttest.Docx("Lease", "Notice is sixty days.")), "c/b.txt": "Notice is 45 days.\npassword: " + plantedValue + "\n",
		"c/c.txt": "Nothing here.\n", "c/d.docx": "damaged", "c/.env": "KEY=1", "c/~$a.docx": "lock", "other.txt": "Elsewhere.",
	}, llmtest.Call("each", object{"glob": "c", "ask": "What notice?", "save": "out.csv"}),
		report("Notice is sixty days.", "=60 days"), report("Notice is 5 days.", "5 days"), report("", ""), finished)
	c := w.open("ask")
	end := c.say("Notice?")
	wantText(t, c.answer(agent.Once, "").Diffs[0].Unified, "sixty days")
	end(transcript.Done)

	for _, request := range w.model.Requests()[1:4] {
		if len(request.Messages) != 2 || strings.Count(request.Body, "Notice is") > 1 || strings.Contains(request.Body, plantedValue) {
			t.Errorf("a file was asked with %s", request.Body)
		}
	}
	w.told(5, "Saved 5 rows to out.csv", "Asked 3 of 5 files", "c/a.DOCX\t=60 days (line 2: “Notice is sixty days.”)",
		"c/b.txt\t5 days (quote not found in the file)", "c/c.txt\tnot stated", "c/.env\t[a secret file", "c/d.docx\t[")
	var saved struct{ Text string }
	c.do("files.open", object{"path": "out.csv"}, &saved)
	wantText(t, saved.Text, "file,answer,quote,place,note\n", "c/a.DOCX,'=60 days,Notice is sixty days.,line 2,\n")
}

func TestEachKeepsItsTableWhenSavingIsDeclined(t *testing.T) {
	w := newWorld(t, files{"a.txt": "Ends in May. Rent is 900.\n"},
		llmtest.Call("each", object{"glob": "*.TXT", "ask": "Terms?", "columns": []string{"end", "rent, monthly"}, "save": "out.xlsx"}),
		llmtest.Call("report", object{"quote1": "Ends in May.", "stated1": true, "answer1": "May", "quote2": "Rent is 900", "stated2": "true", "answer2": 900}),
		finished)
	c := w.open("ask")
	end := c.say("Terms?")
	c.answer(agent.Decline, "")
	end(transcript.Done)
	w.told(3, "declined", "file\tend\trent, monthly\na.txt\tMay (line 1: “Ends in May.”)\t900 (")
	c.refused("files.open", object{"path": "out.xlsx"})
}

func TestEachGoesOnAfterAStopAndAReload(t *testing.T) {
	var c *client
	w := newWorld(t, files{"a.txt": "Rent is 1.\n", "b.txt": "Rent is 2.\n", "c.txt": "Rent is 3.\n"},
		llmtest.Call("each", object{"glob": "*.txt", "ask": "Rent?"}), report("Rent is 1.", "1"),
		llmtest.Hang("").Before(func() { c.begin("cancel", nil) }))
	c = w.open("ask")
	c.say("Rents?")(transcript.Cancelled)
	if table, told := c.lastTable(); len(table.Rows) != 1 || !strings.Contains(told, "after 1 of 3 files") {
		t.Fatalf("got %+v, %q", table, told)
	}

	w.model.Add(report("Rent is 2.", "2"), report("Rent is 3.", "3"), finished)
	c = w.open("ask")
	c.say("Continue.")(transcript.Done)
	c.wantPaired()
	w.told(6, "a.txt\t1 (", "b.txt\t2 (", "c.txt\t3 (")

	// Only a file that has changed is asked again.
	w.put("b.txt", "Rent is 20.\n")
	w.model.Add(llmtest.Call("each", object{"glob": "*.txt", "ask": "Rent?"}), report("Rent is 20.", "20"), finished)
	c.say("Again")(transcript.Done)
	w.told(9, "a.txt\t1 (", "b.txt\t20 (")

	c.do("conversation.delete", object{"id": c.state().Conversation}, nil)
	if kept, _ := w.store.Keys(t.Context(), "answers/"); len(kept) > 0 {
		t.Errorf("%q outlived the conversation", kept)
	}
}

func TestEachAsksBeforeALargeRunOnAnotherMachine(t *testing.T) {
	many := files{}
	for i := range 21 {
		many[fmt.Sprintf("%d.txt", i)] = strings.Repeat("word ", 800)
	}
	w := newWorld(t, many, llmtest.Call("each", object{"glob": "*", "ask": "What?"}), finished)
	w.transport = standIn{w.model.URL}
	c := w.open("all")
	c.do("configure", object{"baseUrl": remoteURL}, nil)
	end := c.say("Go")
	if question := c.answer(agent.Decline, ""); question.Always != "" || !strings.Contains(question.Why, "send 21 files, about 30 thousand tokens, to ") {
		t.Errorf("asked %+v", question)
	}
	if end(transcript.Done); len(w.model.Requests()) != 2 {
		t.Errorf("the model got %d requests", len(w.model.Requests()))
	}
}

func TestASmallModelIsLedToEach(t *testing.T) {
	for _, one := range []struct {
		then, want string
		answers    []string
	}{
		{"list", "These fit: Lease 1 (`leases/1.docx`)", []string{"no", "yes", "no"}},
		{"add up", "**1210.50 EUR**", []string{"1,000.00 EUR", "200.50 EUR", "10 EUR"}},
		{"add up", "not add them up", []string{"100 EUR", "200 USD", "10 EUR"}},
		{"add up", "not add them up", []string{"0.125 kg", "2 kg", "1 kg"}},
	} {
		leases, steps := files{"readme.md": ""}, []llmtest.Step{textCall("word", `{"question": "What does it say?", "words": "rent"}`)}
		for i, answer := range one.answers {
			leases[fmt.Sprintf("leases/%d.docx", i)] = string(documenttest.Docx(fmt.Sprint("Lease ", i), "The lease says "+answer+"."))
			steps = append(steps, textCall("report", `{"quote": "The lease says `+answer+`.", "stated": true, "answer": "`+answer+`"}`))
		}
		c := guided(t, "ask", leases, steps...)
		c.small.Finds("rent").Answers("each", "Ask: What does it say?\nThen: "+one.then)
		wantText(t, c.work("What do the leases say?", "calculate"), one.want, "Asked 3 of 3 files")
		wantText(t, c.small.Asked(guidetest.Other)[1].Grammar, "The lease says")
	}
}
