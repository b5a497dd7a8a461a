package app_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/automation"
	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
)

func TestScheduledPromptYieldsAndKeepsToGrants(t *testing.T) {
	started, ended := make(chan struct{}), make(chan struct{}, 1)
	w := newWorld(t, files{"a.txt": "a"},
		llmtest.Hang("Let me").Before(func() { close(started) }), llmtest.Say("Hello."),
		llmtest.Call("schedule", object{"when": "in 1 hour", "prompt": "Again"}), write("b.txt", "b"), finished, finished, finished)
	var now atomic.Int64
	w.clock = automation.SystemClock()
	now.Store(w.clock.Now())
	w.clock.Now = now.Load
	c := w.open("ask")
	c.listen(func(method string) {
		if method == "reminder" {
			ended <- struct{}{}
		}
	})
	c.do("automations.save", object{"kind": "schedule", "when": "in 20 minutes", "prompt": "Tidy up"}, nil)
	now.Add(3 * 3600 * 1000)
	c.do("automations.check", nil, nil)
	<-started
	c.say("Hi")(transcript.Done)
	<-ended
	w.told(4, `no tool "schedule"`)
	w.told(5, "nobody to ask")
	w.holds("b.txt", absent)
	if kinds := c.kinds(); kinds != "user assistant end" {
		t.Errorf("the open conversation holds %s", kinds)
	}
}

func TestAWatchConvertsARealWorkbook(t *testing.T) {
	book := sheettest.XLSX(
		sheettest.Sheet{Name: "Sales", Rows: [][]any{{"region", "amount"}, {"=north", -1200.5}}},
		sheettest.Sheet{Name: "Costs", Rows: [][]any{{"rent"}, {7}}}, sheettest.Sheet{Name: "Blank"},
	)
	w := hurried(newWorld(t, files{"inbox/a.xlsx": string(book[:len(book)/2]), "inbox/b.xlsx": string(book)}))
	c := w.open("ask")
	c.do("automations.save", object{"kind": "watch", "source": "inbox", "destination": "outbox"}, nil)
	history := c.watchUntil("active", 2).History
	if !history[0].OK || history[1].OK || !strings.Contains(history[1].Text, "a.xlsx") {
		t.Errorf("the history is %+v", history)
	}
	w.holds("outbox/b-Sales.csv", "region,amount\n'=north,-1200.5\n")
	w.holds("outbox/b-Costs.csv", "rent\n7\n")
	w.holds("outbox/b-Blank.csv", absent)
	w.holds("outbox/a.csv", absent)
}
