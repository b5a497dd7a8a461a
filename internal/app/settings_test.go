package app_test

import (
	"sync/atomic"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/automation"
	"alcove/internal/llm/llmtest"
	"alcove/internal/policy"
)

func (c *client) state() (state events.State) {
	c.t.Helper()
	c.do("state", nil, &state)
	return state
}

func TestReadOnlyBindsATurnThatRunsInAnotherTab(t *testing.T) {
	w := newWorld(t, nil)
	first, second := w.open("edits"), w.open("edits")
	forbid := func() { _ = first.begin("configure", object{"permissionMode": "read-only"})(nil) }
	w.model.Add(write("a", "1"), write("b", "2").Before(forbid), finished)
	second.say("Go")(transcript.Done)
	w.holds("a", "1")
	w.holds("b", absent)
}

func TestATabSavesOnlyWhatItChanges(t *testing.T) {
	w := newWorld(t, nil)
	first, second := w.open("edits"), w.open("edits")
	first.do("configure", object{"permissionMode": "read-only", "guidance": "off", "model": "other"}, nil)
	second.do("configure", object{"context": 4096}, nil)
	want := events.Settings{Provider: "openai", BaseURL: w.model.URL, Model: "other", Context: 4096, PermissionMode: policy.ModeReadOnly, Guidance: "off"}
	for _, c := range []*client{first, second, w.start()} {
		if got := c.state().Settings; got != want {
			t.Errorf("a tab has %+v", got)
		}
	}
}

func TestAServerChosenInAnotherTabGetsTheNextStepButNoKey(t *testing.T) {
	w, other := newWorld(t, files{"a": "1"}), llmtest.Start(t, finished)
	first, second, third := w.open("edits"), w.open("edits"), w.open("edits")
	second.do("configure", object{"apiKey": "key-for-the-first-1"}, nil)
	w.model.Add(read("a").Before(func() { _ = first.begin("configure", object{"baseUrl": other.URL})(nil) }))
	second.say("Go")(transcript.Done)
	if sent := other.Requests(); len(sent) != 1 || sent[0].Header.Get("Authorization") != "" {
		t.Errorf("the other server got %+v", sent)
	}
	third.refused("configure", object{"apiKey": "key-for-the-first-1"}, "different server")
}

func TestReadOnlyBindsAnAutomationOfAnotherTab(t *testing.T) {
	w := newWorld(t, nil)
	first := w.open("edits")
	var now atomic.Int64
	w.clock = automation.SystemClock()
	now.Store(w.clock.Now())
	w.clock.Now = now.Load
	second, ended := w.open("edits"), make(chan struct{}, 1)
	second.listen(func(method string) {
		if method == "reminder" {
			ended <- struct{}{}
		}
	})
	w.model.Add(write("a", "1").Before(func() { _ = first.begin("configure", object{"permissionMode": "read-only"})(nil) }), finished)
	second.do("automations.save", object{"kind": "schedule", "when": "in 20 minutes", "prompt": "Tidy up"}, nil)
	now.Add(3600 * 1000)
	second.do("automations.check", nil, nil)
	<-ended
	w.told(2, "read-only")
	w.holds("a", absent)
}

func TestRetryNeedsATurnThatEndedEarly(t *testing.T) {
	c := newWorld(t, nil, llmtest.Status(400, "out of order"), finished).open("ask")
	c.refused("retry", nil, "nothing to try again")
	c.say("Go")(transcript.Failed)
	c.do("retry", nil, nil)
	c.refused("retry", nil, "nothing to try again")
	wantText(t, c.kinds(), "user end notice assistant end")
}
