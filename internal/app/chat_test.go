package app_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm/llmtest"
	"alcove/internal/platform/store"
)

func TestAPlanIsKeptAsAChecklist(t *testing.T) {
	w := newWorld(t, nil, llmtest.All(
		llmtest.Call("plan", object{"steps": "- [x] Read\r\n\r\n2. [>] Compare\n[ ] Write"}),
		llmtest.Call("TodoWrite", `{"todos": [{"content": "Read", "status": "completed"}, {"content": "Compare", "status": "in_progress"}, {"content": "Write", "status": "pending"}]}`),
		llmtest.Call("plan", object{"steps": []string{"[X] Read", "[>] Compare", "Write"}}),
		llmtest.Call("plan", object{"steps": " "}),
	), finished, finished)
	c := w.open("read-only")
	c.say("Compare them")(transcript.Done)
	for _, result := range c.entries()[2:5] {
		if got := fmt.Sprint(result.Plan); got != "[{Read done} {Compare doing} {Write open}]" {
			t.Errorf("the plan is %s: %s", got, result.Text)
		}
	}
	w.told(2, "give 1 to 30 steps")
	c.do("configure", object{"context": 8192}, nil)
	c.say("Again")(transcript.Done)
	wantText(t, w.model.Requests()[2].Body, "!Show the user a checklist")
}

func TestATurnAddsUpTheCostsThatTheServerReports(t *testing.T) {
	priced := func(delta, usage string) llmtest.Step {
		return llmtest.Events(`{"choices":[{"delta":`+delta+`,"finish_reason":"stop"}]}`, `{"choices":[],"usage":{"prompt_tokens":9,`+usage+`}}`)
	}
	const call = `{"tool_calls":[{"index":0,"id":"a","function":{"name":"tree","arguments":"{}"}}]}`
	w := newWorld(t, nil)
	c := w.open("ask")
	for usage, want := range map[string]float64{
		`"cost":0.25,"cost_details":{"upstream_inference_cost":0.25}`:             0.5,
		`"cost":0.25,"is_byok":true,"cost_details":{"upstream_inference_cost":1}`: 2.5,
		`"cost_in_usd_ticks":2500000000`:                                          0.5,
		`"cost":{"total":"much"},"cost_details":[]`:                               0,
		`"cost":1.7e308`: 0,
	} {
		w.model.Add(priced(call, usage), priced(`{"content":"Yes."}`, usage))
		if got := c.say("Look")(transcript.Done).Usage; got.Cost != want || got.Prompt != 18 {
			t.Errorf("twice %s makes %+v, want a cost of %v", usage, got, want)
		}
	}
}

func TestARefusalIsWordedForTheUserAndForTheModel(t *testing.T) {
	w := newWorld(t, files{"a.txt": "1\n", ".env": "A=1\n"}, edit("a.txt", "1", "2"), finished, edit("a.txt", "1", "2"), finished, finished)
	c := w.open("ask")
	wait := c.say("Make it two")
	c.answer("decline", "too many")
	wait(transcript.Done)
	w.told(2, "Not done: the user declined", "too many")
	wantText(t, c.entries()[2].Refusal, "You declined to let Alcove", "Your reason: “too many”", "!Not done")

	c.do("configure", object{"permissionMode": "read-only"}, nil)
	before := len(c.entries())
	c.say("Now")(transcript.Done)
	wantText(t, c.entries()[before+2].Refusal, "In read-only mode", "!Tell the user")

	before = len(c.entries())
	sent := c.begin("prompt", object{"text": "See", "id": "m1", "attachments": []string{".env"}})
	c.answer("decline", "")
	c.must(sent(nil))
	message := c.entries()[before]
	wantText(t, message.MessageID+" "+message.Attachments[0].Note, "m1 You declined", "!Not done")
}

// copyOnPartial stands for a tab that closes: it copies the store as it is when a reply in progress has been saved.
type copyOnPartial struct {
	store.Store
	copies chan store.Store
}

func (s copyOnPartial) Put(ctx context.Context, key string, value []byte) error {
	err := s.Store.Put(ctx, key, value)
	if err != nil || !strings.HasPrefix(key, "replies/") || !strings.Contains(string(value), "a time") {
		return err
	}
	left := store.NewMemory()
	keys, err := s.Keys(ctx, "conversations/")
	for _, key := range append(keys, key) {
		value, _ := s.Get(ctx, key)
		_ = left.Put(ctx, key, value)
	}
	s.copies <- left
	return err
}

func TestAReplyInProgressOutlivesTheCore(t *testing.T) {
	w := newWorld(t, nil, llmtest.Drop("A broken start."), llmtest.Hang("Once upon a time"), finished)
	first := copyOnPartial{w.store, make(chan store.Store, 1)}
	w.store = first
	c := w.open("ask")
	wait := c.say("Tell a story")
	w.store = <-first.copies
	c.do("cancel", nil, nil)
	wait(transcript.Cancelled)

	c = w.open("ask")
	if entries := c.entries(); c.kinds() != "user assistant end" || entries[1].Text != "Once upon a time" || entries[2].Reason != transcript.Interrupted {
		t.Fatalf("the conversation is %+v", entries)
	}
	c.say("Continue.")(transcript.Done)
	wantText(t, w.model.Requests()[2].Body, "Once upon a time")
	for _, records := range []store.Store{first, w.store} {
		if keys, err := records.Keys(t.Context(), "replies/"); len(keys) > 0 || err != nil {
			t.Errorf("%q are left over: %v", keys, err)
		}
	}
}
