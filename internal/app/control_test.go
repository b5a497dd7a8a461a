package app_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/llm/llmtest"
)

func TestAMessageSteersTheTurnAtItsNextStep(t *testing.T) {
	w := newWorld(t, files{"a": "1"}, edit("a", "1", "2"), finished)
	c := w.open("ask")
	first := c.say("Go")
	question := <-c.questions
	second := c.say("And be brief")
	if first(transcript.Done).Turn != second(transcript.Done).Turn {
		t.Error("the message began another turn")
	}
	c.refused("approve", object{"id": question.ID, "answer": "once"}, "no longer open")
	w.holds("a", "1")
	w.told(2, "And be brief")
	wantText(t, c.kinds(), "user assistant result user assistant end")
}

func TestAMessageThatWasNeverReadIsHandedBack(t *testing.T) {
	c := newWorld(t, nil, llmtest.Hang("Hm")).open("ask")
	wait := c.say("Go")
	unread := c.begin("prompt", object{"text": "More"})
	var state events.State
	if c.do("state", nil, &state); !slices.Equal(state.Queued, []string{"More"}) {
		t.Errorf("waiting: %q", state.Queued)
	}
	c.do("cancel", nil, nil)
	wait(transcript.Cancelled)
	wantText(t, fmt.Sprint(unread(nil)), "send it again")
}

func TestPassingTroubleIsRetried(t *testing.T) {
	soon := []string{"Retry-After-Ms", "1"}
	w := newWorld(t, nil, llmtest.Status(429, "slow down", soon...), llmtest.Drop("Half a"), finished)
	c := w.open("ask")
	c.say("Go")(transcript.Done)
	wantText(t, fmt.Sprint(c.entries()), "That is all.", "!Half a")

	w.model.Add(slices.Repeat([]llmtest.Step{llmtest.Status(503, "overloaded", soon...)}, 6)...)
	wantText(t, c.say("Again")(transcript.Failed).Text, "overloaded")
	w.model.Add(llmtest.Status(429, "come back tomorrow", "Retry-After", "86400"))
	wantText(t, c.say("Again")(transcript.Failed).Text, "come back tomorrow")
	if sent := len(w.model.Requests()); sent != 10 {
		t.Errorf("%d requests were sent", sent)
	}
}

func TestLoopsAreWarnedAndThenStopped(t *testing.T) {
	var misses []llmtest.Step
	for n := range 20 {
		misses = append(misses, read(fmt.Sprint("missing", n)))
	}
	for name, one := range map[string]struct {
		steps    []llmtest.Step
		requests int
	}{
		"the same call":        {slices.Repeat([]llmtest.Step{read("a")}, 9), 4},
		"two calls in turn":    {slices.Repeat([]llmtest.Step{read("a"), llmtest.Call("tree", "{}")}, 9), 7},
		"a change and back":    {slices.Repeat([]llmtest.Step{edit("a", "1", "2"), edit("a", "2", "1")}, 9), 7},
		"ever new failures":    {misses, 8},
		"one endless sentence": {[]llmtest.Step{llmtest.Hang(strings.Repeat("I will now do it. ", 200))}, 1},
	} {
		w := newWorld(t, files{"a": "1"}, one.steps...)
		w.open("edits").say("Go")(transcript.Looping)
		if sent := len(w.model.Requests()); sent != one.requests {
			t.Errorf("%s: %d requests, want %d", name, sent, one.requests)
		} else if sent == 4 {
			w.told(3, "same call before")
		}
	}
}

func TestLookingAgainAfterAChangeIsNoLoop(t *testing.T) {
	w := newWorld(t, files{"a": "0", "spec": "x"})
	for n := range 5 {
		w.model.Add(read("spec"), edit("a", fmt.Sprint(n), fmt.Sprint(n+1)))
	}
	w.model.Add(finished)
	w.open("edits").say("Go")(transcript.Done)
	wantText(t, w.model.Requests()[10].Body, "!same call before")
}

func TestOtherEndings(t *testing.T) {
	w := newWorld(t, files{"a": strings.Repeat("x\n", 200)}, llmtest.Say("As I was say").CutOff())
	c := w.open("edits")
	c.say("Go")(transcript.CutOff)
	for n := range 100 {
		w.model.Add(llmtest.Call("read", object{"path": "a", "start": 200 - n}))
	}
	c.do("configure", object{"context": 1 << 20}, nil)
	c.say("Continue.")(transcript.OutOfSteps)
	c.wantPaired()
}

func TestACallInThinkingRunsOnlyIfItJustLooks(t *testing.T) {
	thought := func(name string) llmtest.Step {
		return llmtest.Say(`<think><tool_call>{"name":"` + name + `","arguments":{"path":"a","content":"2"}}</tool_call></think>`)
	}
	w := newWorld(t, files{"a": "marker"}, thought("read"), thought("write"), thought("write"))
	c := w.open("edits")
	c.say("Go")(transcript.Done)
	w.told(2, "marker")
	w.holds("a", "marker")
	wantText(t, c.kinds(), "result assistant nudge assistant notice end")
}

func TestConversationsAreRenamedExportedAndDeleted(t *testing.T) {
	w := newWorld(t, files{"a": "```\n<b>"}, read("a"), finished)
	c := w.open("ask")
	id := c.say("What is in a?")(transcript.Done).Conversation
	other := w.open("ask")
	c.refused("conversation.rename", object{"id": id, "title": " "}, "some text")
	c.do("conversation.rename", object{"id": id, "title": "../Plan: B"}, nil)

	var file struct{ Name, Text string }
	c.do("conversation.export", object{"id": id, "format": "markdown"}, &file)
	wantText(t, file.Name+" "+file.Text, "alcove-plan-b.md # ../Plan: B", "## You\n\nWhat is in a?", "````\na, lines", "That is all.")
	c.do("conversation.export", object{"id": id, "format": "json"}, &file)
	wantText(t, file.Text, `"v": 1`, `"callId"`)

	var state events.State
	c.do("conversation.delete", object{"id": id}, &state)
	if keys, _ := w.store.Keys(t.Context(), "conversations/"); len(keys) > 0 || state.Conversation == id {
		t.Errorf("still there: %v", keys)
	}
	other.refused("prompt", object{"text": "More"}, "deleted in another tab")
}
