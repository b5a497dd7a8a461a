package app_test

import (
	"sync/atomic"
	"testing"

	"alcove/internal/automation"
	"alcove/internal/llm/llmtest"
	"alcove/internal/transcript"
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
