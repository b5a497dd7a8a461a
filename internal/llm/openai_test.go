package llm_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"alcove/internal/llm"
	"alcove/internal/llm/llmtest"
	"alcove/internal/llm/nethttp"
)

const readMarked = `<tool_call>{"name": "read", "arguments": {"path": "a"}}</tool_call>`

func endpointOf(server *llmtest.Server) llm.Endpoint {
	return llm.Endpoint{Provider: "openai", BaseURL: server.URL, Model: llmtest.Model, Transport: nethttp.Transport{}}
}

func open(t *testing.T, endpoint llm.Endpoint) llm.Model {
	t.Helper()
	model, err := llm.New(endpoint)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func ask() llm.Request {
	return llm.Request{System: "Be brief.", Messages: []llm.Message{{Role: llm.User, Text: "<b>&"}}, Tools: []llm.ToolSpec{
		{Name: "read", Description: "Show a file", Params: []llm.Param{{Name: "path", Type: llm.String, Required: true}, {Name: "around", Type: llm.Integer}}},
		{Name: "tree"},
	}}
}

func complete(t *testing.T, model llm.Model, request llm.Request) llm.Reply {
	t.Helper()
	reply, err := model.Complete(t.Context(), request, nil)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func answered(request llm.Request, reply llm.Reply) llm.Request {
	request.Messages = append(request.Messages, llm.Message{Role: llm.Assistant, Text: reply.Text, Calls: reply.Calls, Opaque: reply.Opaque})
	for _, call := range reply.Calls {
		request.Messages = append(request.Messages, llm.Message{Role: llm.Tool, CallID: call.ID, Text: "ok"})
	}
	return request
}

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func fragment(fields, name, args string) string {
	return delta(fmt.Sprintf(`"tool_calls":[{%s"function":{"name":%q,"arguments":%q}}]`, fields, name, args))
}

func TestCallsAreJoined(t *testing.T) {
	const p, q, zero, one = `"id":"p",`, `"id":"q",`, `"index":0,`, `"index":1,`
	const a, b = `{"path":"a"}`, `{"path":"b"}`
	both := []string{"read" + a, "read" + b}
	for name, test := range map[string]struct {
		step llmtest.Step
		want []string
	}{
		"interleaved":       {llmtest.Events(fragment(zero+p, "read", a[:3]), fragment(one+q, "read", b), fragment(zero, "", a[3:])), both},
		"one index":         {llmtest.Events(fragment(zero+p, "read", a), fragment(zero+q, "read", b[:3]), fragment(zero, "", b[3:])), both},
		"one index, no ids": {llmtest.Events(fragment(zero, "read", a), fragment(zero, "read", b)), both},
		"neither":           {llmtest.Events(fragment("", "read", a[:3]), fragment("", "", a[3:]), fragment("", "read", b)), both},
		"one id":            {llmtest.Events(fragment(zero+p, "read", a), fragment(one+p, "read", b)), both},
		"header repeated":   {llmtest.Events(fragment(p, "read", a[:3]), fragment(p, "read", a[3:]), fragment(p, "read", "")), both[:1]},
		"an id a fragment":  {llmtest.Events(fragment(zero+p, "read", a[:3]), fragment(zero+q, "", a[3:])), both[:1]},
		"no arguments":      {llmtest.Call("tree", ""), []string{"tree{}"}},
		"also as text":      {llmtest.All(llmtest.Say(readMarked), llmtest.Call("read", a), llmtest.Call("read", b)), both},
		"cut off":           {llmtest.All(llmtest.Call("read", a), llmtest.Call("read", b[:10])).CutOff(), []string{both[0], "read{}The call was cut off"}},
		"cut off at once":   {llmtest.Call("tree", "").CutOff(), []string{"tree{}The call was cut off"}},
		"malformed":         {llmtest.Call("read", a+b), []string{"read{}The call was malformed"}},
		"not streamed": {llmtest.Raw(200, `{"choices":[{"message":{"content":null,"tool_calls":[
			{"function":{"name":"read","arguments":`+a+`}},{"function":{"name":"read","arguments":`+b+`}}]}}]}`), both},
	} {
		var got []string
		ids := map[string]bool{"": true}
		for _, call := range complete(t, open(t, endpointOf(llmtest.Start(t, test.step))), ask()).Calls {
			problem, _, _ := strings.Cut(call.Problem, ",")
			got, ids[call.ID] = append(got, call.Name+string(call.Args)+problem), true
		}
		if !slices.Equal(got, test.want) || len(ids) != len(got)+1 {
			t.Errorf("%s: got %q with ids %v", name, got, ids)
		}
	}
}

func TestDeltasAndUsage(t *testing.T) {
	server := llmtest.Start(t, llmtest.Events(
		`{"choices":[],"prompt_progress":{"total":9,"cache":2,"processed":5,"time_ms":1.5}}`,
		delta(`"reasoning":"a"`), delta(`"reasoning_content":"b","reasoning":"b"`), delta(`"content":[{"text":"Hi."}]`),
		`{"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":3,"prompt_tokens_details":{"cached_tokens":2}}}`))
	var deltas []llm.Delta
	reply, err := open(t, endpointOf(server)).Complete(t.Context(), ask(), func(d llm.Delta) { deltas = append(deltas, d) })
	wantDeltas := []llm.Delta{{Progress: &llm.Progress{Read: 5, Cached: 2, Total: 9, Millis: 1.5}}, {Thinking: "a"}, {Thinking: "b"}, {Text: "Hi."}}
	want := llm.Reply{Text: "Hi.", Thinking: "ab", Usage: llm.Usage{Prompt: 9, Cached: 2, Output: 3}}
	if err != nil || !reflect.DeepEqual(reply, want) || !reflect.DeepEqual(deltas, wantDeltas) {
		t.Errorf("%+v from %+v, %v", reply, deltas, err)
	}
}

func TestCallInThinkingIsKeptApart(t *testing.T) {
	thought := llmtest.Think(readMarked)
	model := open(t, endpointOf(llmtest.Start(t, thought, llmtest.All(thought, llmtest.Say("No.")))))
	for _, want := range []int{1, 0} {
		if reply := complete(t, model, ask()); len(reply.Calls) != 0 || len(reply.ThoughtCalls) != want {
			t.Errorf("%+v", reply)
		}
	}
}

func TestNativeRequestEchoesOpaqueFields(t *testing.T) {
	call := fragment(`"id":"p","extra_content":{"sig":"s"},`, "read", `{"path":"a"}`)
	server := llmtest.Start(t, llmtest.Events(
		delta(`"reasoning_details":[{"type":"reasoning.text","text":"a"}]`),
		delta(`"reasoning_details":[{"type":"reasoning.text","text":"b","signature":"t"},{"data":"x"}]`), call), llmtest.Events(call))
	model, request := open(t, endpointOf(server)), ask()
	request.NoThinking = true
	if again := complete(t, model, answered(request, complete(t, model, request))); again.Calls[0].ID == "p" {
		t.Error("an id from the history was used again")
	}
	want := `{"model":"scripted","messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"<b>&"},` +
		`{"role":"assistant","content":"","tool_calls":[{"id":"p","type":"function","function":{"name":"read","arguments":"{\"path\": \"a\"}"},"extra_content":{"sig":"s"}}],` +
		`"reasoning_details":[{"signature":"t","text":"ab","type":"reasoning.text"},{"data":"x"}]},{"role":"tool","content":"ok","tool_call_id":"p"}],` +
		`"tools":[{"type":"function","function":{"name":"read","description":"Show a file","parameters":{"type":"object",` +
		`"properties":{"path":{"type":"string"},"around":{"type":"integer"}},"required":["path"]}}},` +
		`{"type":"function","function":{"name":"tree","parameters":{"type":"object","properties":{}}}}],"stream":true,"stream_options":{"include_usage":true}}`
	if got := server.Requests()[1].Body; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestToolsAsText(t *testing.T) {
	for name, arrange := range map[string]func(*llmtest.Server, *llm.Request){
		"asked for":  func(_ *llmtest.Server, r *llm.Request) { r.ToolsAsText = true },
		"constraint": func(_ *llmtest.Server, r *llm.Request) { r.Constraint = &llm.Constraint{Calls: editOf("x")} },
		"template":   func(s *llmtest.Server, _ *llm.Request) { s.LookLike(llmtest.Llama{Window: 4096}) },
		"refused":    func(s *llmtest.Server, _ *llm.Request) { s.Add(llmtest.Status(400, "tiny does not support tools")) },
	} {
		server, request := llmtest.Start(t), ask()
		arrange(server, &request)
		const said = "Looking.\n" + readMarked + "\n" + readMarked
		server.Add(llmtest.Say(said), llmtest.Say("Done."))
		model := open(t, endpointOf(server))
		complete(t, model, answered(request, complete(t, model, request)))
		sent := server.Requests()
		before, last := sent[len(sent)-2], sent[len(sent)-1]
		if len(last.Tools) > 0 || last.Grammar != "" || len(last.Messages) != 4 || !reflect.DeepEqual(before.Messages, last.Messages[:2]) ||
			!strings.Contains(last.Messages[0].Content, "\nread(path, around?): Show a file\ntree()\n") ||
			last.Messages[2].Content != said || last.Last().Role != "user" || strings.Count(last.Last().Content, "<tool_response>") != 2 {
			t.Errorf("%s: %s", name, last.Body)
		}
	}
}

func TestLlamaGetsItsOwnFields(t *testing.T) {
	server := llmtest.Start(t, llmtest.Say("read"))
	server.LookLike(llmtest.Llama{Window: 4096, NativeTools: true})
	request := ask()
	request.NoThinking, request.Constraint = true, &llm.Constraint{Form: verdictForm}
	if reply := complete(t, open(t, endpointOf(server)), request); reply.Text != "read" {
		t.Errorf("%+v", reply)
	}
	var body map[string]any
	sent := server.Requests()[0]
	if err := json.Unmarshal([]byte(sent.Body), &body); err != nil || !strings.Contains(sent.Grammar, `"Right: " ("yes" | "no")`) ||
		fmt.Sprint(body["return_progress"], body["cache_prompt"], body["chat_template_kwargs"]) != "true true map[enable_thinking:false]" {
		t.Error(sent.Body)
	}
}
