package app_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/bridge/bridgeapi"
)

func TestAnOutsideAgentWorksUnderTheSameGate(t *testing.T) {
	w := newWorld(t, files{"a.txt": "one\n", ".env": "K=canary"}, write("b.txt", "b"), finished)
	c, b := w.openPaired("ask")
	call := func(name string, args object) <-chan string {
		answered := make(chan string, 1)
		go func() {
			var answer bridgeapi.Answer
			raw, _ := json.Marshal(args)
			err := b.core.Load().Call(t.Context(), bridgeapi.MethodTool, bridgeapi.Call{Name: name, Args: raw, Caller: "Visitor"}, &answer, nil)
			answered <- fmt.Sprintf("ok=%v %s %v", answer.OK, answer.Text, err)
		}()
		return answered
	}
	var offer bridgeapi.Offer
	c.must(b.core.Load().Call(t.Context(), bridgeapi.MethodTools, nil, &offer, nil))
	wantText(t, fmt.Sprintf("%+v", offer), "Name:read", "Name:file", "!Name:run", "!Name:remember", "!Name:git")
	wantText(t, <-call("run", object{"command": "true"}), "ok=false", "no tool")
	wantText(t, <-call("write", object{"path": ".git/config", "content": "x"}), "ok=false", ".git")

	replace := object{"path": "a.txt", "content": "two\n"}
	wantText(t, <-call("write", replace), "ok=false", "read")
	wantText(t, <-call("read", at("a.txt")), "ok=true", "one")
	written, asked := call("write", replace), <-c.questions
	c.gives("state", nil, `"busy":true`, `"caller":"Visitor"`)
	c.do("approve", object{"id": asked.ID, "answer": agent.Once}, nil)
	wantText(t, <-written, "ok=true")
	w.holds("a.txt", "two\n")
	c.gives("conversation.entries", nil, "Visitor changed", `"changes":[{"path":"a.txt"`)
	c.do("undo", nil, nil)
	w.holds("a.txt", "one\n")
	c.gives("ledger.list", nil, `"files":["a.txt"]`)

	secret := call("read", at(".env"))
	<-c.questions
	c.do("cancel", nil, nil)
	wantText(t, <-secret, "ok=false", "stopped by the user", "!canary")

	wait, asked := c.say("Go"), <-c.questions
	waiting := call("read", at("b.txt"))
	c.do("approve", object{"id": asked.ID, "answer": agent.Once}, nil)
	wait(transcript.Done)
	wantText(t, <-waiting, "ok=true", "b.txt, lines")
}
