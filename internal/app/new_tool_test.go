package app_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"alcove/internal/agent/guide/guidetest"
	"alcove/internal/agent/transcript"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/llm/llmtest"
	"alcove/internal/tool"
)

// registerStamp adds to the registry a tool that declares as little as it can.
func registerStamp(t *testing.T) {
	before := tool.Builtin
	t.Cleanup(func() { tool.Builtin = before })
	tool.Builtin = append(slices.Clip(before), tool.Tool{
		Name: "stamp", Description: "Put a seal on a letter.", Params: []tool.Param{{Name: "path", Required: true}},
		Planner: func(_ context.Context, _ *tool.Env, args tool.Args) (tool.Plan, error) {
			return tool.Plan{Apply: func(context.Context) (tool.Result, error) {
				return tool.Result{Text: "Sealed " + args.String("path")}, nil
			}}, nil
		},
	})
}

func TestANewToolWorksEverywhereOnceItIsRegistered(t *testing.T) {
	registerStamp(t)
	w := newWorld(t, files{"a.txt": "one\n"}, llmtest.Call("stamp", at("a.txt")), finished)
	c, b := w.openPaired("edits")
	c.say("Go")(transcript.Done)
	wantText(t, w.model.Requests()[0].Body, "Put a seal on a letter.")
	w.told(2, "Sealed a.txt")
	c.gives("conversation.entries", nil, `"displays":[{"icon":"tool","path":"a.txt","subject":"a.txt","verb":"stamp"}]`)
	c.gives("tool", object{"name": "stamp", "args": at("b.txt")}, `"ok":true`, "Sealed b.txt")

	var offer bridgeapi.Offer
	var answer bridgeapi.Answer
	c.must(b.core.Load().Call(t.Context(), bridgeapi.MethodTools, nil, &offer, nil))
	c.must(b.core.Load().Call(t.Context(), bridgeapi.MethodTool, bridgeapi.Call{Name: "stamp", Args: json.RawMessage(`{"path":"c.txt"}`)}, &answer, nil))
	wantText(t, fmt.Sprintf("%+v %s", offer, answer.Text), "Name:stamp", "Sealed c.txt")
}

func TestANewToolActsAndIsStrictUnlessItSaysOtherwise(t *testing.T) {
	registerStamp(t)
	c := newWorld(t, nil).open("edits")
	c.gives("tool", object{"name": "stamp", "args": object{"path": "a.txt", "twice": true}}, `"ok":false`, "there is no argument")
	c.do("configure", object{"permissionMode": "read-only"}, nil)
	c.gives("tool", object{"name": "stamp", "args": at("a.txt")}, `"ok":false`, "read-only mode")
}

func TestAGuidedModelIsShownANewToolWhenTheRequestFits(t *testing.T) {
	registerStamp(t)
	c := guided(t, "edits", files{"a.txt": "one\n"}, textCall("stamp", `{"path": "a.txt"}`))
	wantText(t, c.work("Add a stamp to a.txt", "stamp"), "Sealed a.txt")
	wantText(t, c.small.Last("kind"), "Put a seal on a letter.")
	wantText(t, c.small.Asked(guidetest.Other)[0].Grammar, "stamp")

	other := guided(t, "edits", nil, finished)
	other.work("What?", "small talk")
	wantText(t, other.sent(), "!stamp")
}
