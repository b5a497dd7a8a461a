package app_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/app/work"
	"alcove/internal/llm/llmtest"
	"alcove/internal/platform/store"
)

func TestATurnIsStoredAndReopened(t *testing.T) {
	w := newWorld(t, files{"a.txt": "n=1\r\n"}, read("a.txt"), edit("a.txt", "1", "2"), finished, llmtest.Say("Two."))
	outcome := w.open("edits").say("Make n two")(transcript.Done)
	if outcome.Text != "That is all." || len(outcome.Changes) != 1 || outcome.Changes[0].Path != "a.txt" {
		t.Errorf("the outcome is %+v", outcome)
	}
	w.holds("a.txt", "n=2\r\n")

	again := w.start()
	again.do("project.open", object{"location": "one"}, nil)
	again.say("What is n?")(transcript.Done)
	wantText(t, again.kinds(), "user assistant result assistant result assistant end user assistant end")
	wantText(t, w.model.Requests()[3].Body, "Make n two", "Edited a.txt")

	var list []transcript.Summary
	again.do("conversation.new", nil, nil)
	again.do("conversation.list", nil, &list)
	if len(again.entries()) != 0 || len(list) != 1 || list[0].Title != "Make n two" {
		t.Errorf("the list is %v", list)
	}
	again.refused("conversation.open", object{"id": "../../settings"}, "no conversation")
	again.do("conversation.open", object{"id": list[0].ID}, nil)
	again.wantPaired()
}

func TestStopAtEveryPointLeavesCallsPaired(t *testing.T) {
	for point := int32(1); ; point++ {
		w := newWorld(t, files{"a": "1"}, llmtest.All(llmtest.Say("Looking."), read("a"), edit("a", "1", "2"), write("b", "b")), finished)
		c := w.open("ask")
		var events atomic.Int32
		c.listen(func(string) {
			if events.Add(1) == point {
				c.begin("cancel", nil)
			}
		})
		go func() {
			for {
				select {
				case question := <-c.questions:
					c.begin("approve", object{"id": question.ID, "answer": "once"})
				case <-t.Context().Done():
					return
				}
			}
		}()
		var outcome work.Outcome
		c.do("prompt", object{"text": "Go"}, &outcome)
		c.wantPaired()
		if outcome.Reason != transcript.Done && outcome.Reason != transcript.Cancelled {
			t.Fatalf("stopped at event %d: %+v", point, outcome)
		}
		for i, name := range []string{"a", "b"} {
			w.holds(name, map[bool][]string{true: {"2", "b"}, false: {"1", absent}}[len(outcome.Changes) > i][i])
		}
		if events.Load() < point {
			return
		}
	}
}

func TestStopKeepsTheWordsSoFar(t *testing.T) {
	c := newWorld(t, nil, llmtest.Hang("Hm.")).open("ask")
	c.listen(func(method string) {
		if method == "delta" {
			c.begin("cancel", nil)
		}
	})
	c.say("Go")(transcript.Cancelled)
	wantText(t, c.entries()[1].Text, "Hm")
}

// failingStore refuses to store what matches, as a full disk or a killed worker does.
type failingStore struct {
	store.Store
	refuses func(key, value string) bool
}

func (s failingStore) Put(ctx context.Context, key string, value []byte) error {
	if s.refuses(key, string(value)) {
		return store.ErrFull
	}
	return s.Store.Put(ctx, key, value)
}

func TestAnInterruptedCallIsNotRunAgainAndCanBeUndone(t *testing.T) {
	w := newWorld(t, files{"a": "1"}, llmtest.All(edit("a", "1", "11"), write("b", "b")), finished)
	sound := w.store
	w.store = failingStore{sound, func(_, value string) bool { return strings.Contains(value, `"kind":"result"`) }}
	w.open("edits").refused("prompt", object{"text": "Go"}, "no room")

	w.store = sound
	c := w.open("edits")
	c.wantPaired()
	if end := c.entries()[4]; end.Reason != transcript.Interrupted || len(end.Changes) != 1 {
		t.Errorf("the turn ends with %+v", end)
	}
	c.say("Continue")(transcript.Done)
	w.holds("a", "11")
	w.holds("b", absent)
	c.do("undo", nil, nil)
	w.holds("a", "1")
}

func TestTwoTabsTakeTurns(t *testing.T) {
	w := newWorld(t, files{"a": "1"}, edit("a", "1", "2"), finished, finished)
	first := w.open("ask")
	wait := first.say("First")
	question := <-first.questions
	second := w.open("edits")
	second.refused("prompt", object{"text": "Second"}, "another Alcove tab")
	second.refused("undo", nil, "another Alcove tab")
	first.refused("conversation.new", nil, "a turn is running")
	first.do("approve", object{"id": question.ID, "answer": "once"}, nil)
	wait(transcript.Done)
	second.say("Second")(transcript.Done)
	wantText(t, second.kinds(), "user assistant result assistant end user assistant end")
}

func TestSettingsAreCheckedAndTheKeyStaysWithItsHost(t *testing.T) {
	w := newWorld(t, nil, finished)
	w.start().refused("prompt", object{"text": "Hello"}, "open a folder")
	c := w.open("ask")
	c.refused("configure", object{"permissionMode": "yolo"}, "read-only")
	c.refused("configure", object{"context": 5}, "between")
	c.refused("configure", object{"apiKey": "a\nb"}, "line break")
	c.refused("configure", object{"context": "many"}, "wrong parameters")
	c.refused("prompt", object{"text": " "}, "some text")

	w.model.RequireKey("sk-canary")
	c.refused("models.list", nil, "key")
	c.do("configure", object{"apiKey": " sk-canary\n"}, nil)
	c.say("Hello")(transcript.Done)
	stored, _ := w.store.Values(t.Context(), "")
	for _, value := range stored {
		wantText(t, string(value), "!sk-canary")
	}
	var state events.State
	if c.do("configure", object{"baseUrl": llmtest.Start(t).URL}, &state); state.HasKey {
		t.Error("the key would go to another host")
	}
}
