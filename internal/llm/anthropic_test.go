package llm_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"alcove/internal/llm"
)

const (
	messagesPath = "/v1/messages"
	cached       = `,"cache_control":{"type":"ephemeral"}`
	thinker      = `{"id":"m","max_input_tokens":200000,"max_tokens":64000,"capabilities":{"thinking":{"types":{"adaptive":{"supported":true}}}}}`
)

// anthropicBlocks streams blocks, each given as its start and then its deltas.
func anthropicBlocks(blocks ...[]string) string {
	out := `data: {"type":"message_start","message":{"usage":{"input_tokens":1,"cache_read_input_tokens":20,"cache_creation_input_tokens":300,"output_tokens":1}}}` +
		"\n\nevent: ping\n" + `data: {"type":"ping"}` + "\n\n"
	for i, block := range blocks {
		out += fmt.Sprintf(`data: {"type":"content_block_start","index":%d,"content_block":{%s}}`+"\n\n", i, block[0])
		for _, delta := range block[1:] {
			out += fmt.Sprintf(`data: {"type":"content_block_delta","index":%d,"delta":{%s}}`+"\n\n", i, delta)
		}
	}
	return out
}

func anthropicSays(reason string, blocks ...[]string) string {
	return anthropicBlocks(blocks...) + `data: {"type":"message_delta","delta":{"stop_reason":"` + reason + `"},"usage":{"output_tokens":7}}` +
		"\n\n" + `data: {"type":"message_stop"}` + "\n\n"
}

func textBlock(text string) []string {
	return []string{`"type":"text","text":""`, fmt.Sprintf(`"text":%q`, text)}
}

func thinkingBlock(text, signature string) []string {
	return []string{`"type":"thinking","thinking":""`, fmt.Sprintf(`"thinking":%q`, text), fmt.Sprintf(`"signature":%q`, signature)}
}

func callBlock(id, args string) []string {
	return []string{`"type":"tool_use","id":"` + id + `","name":"read","input":{}`, `"partial_json":""`, fmt.Sprintf(`"partial_json":%q`, args)}
}

func TestAnthropicWire(t *testing.T) {
	server := startMock(t, "anthropic", script{"/v1/models": {`{"data":[` + thinker + `]}`}, messagesPath: {anthropicSays("tool_use",
		thinkingBlock("Hm.", "s1"), []string{`"type":"redacted_thinking","data":"r"`}, textBlock("Hi."), callBlock("p", `{"path":"a"}`),
		thinkingBlock("", "s2"), textBlock("\n"), callBlock("q", ""))}})
	server.APIKey = "k"
	model, request := open(t, server.Endpoint), ask()
	request.Tools, request.Temperature = request.Tools[1:], new(0.5)
	reply, shown := streamed(t, model, request)
	if outline(reply) != "Hi.\n"+`|read{"path":"a"}|read{}` || shown != reply.Text || reply.Thinking != "Hm." ||
		reply.Usage != (llm.Usage{Prompt: 321, Cached: 20, Output: 7}) {
		t.Errorf("%+v", reply)
	}
	request = answered(request, reply)
	request.Messages = append(request.Messages[:3], llm.Message{Role: llm.User, Text: "Wait."}, llm.Message{Role: llm.Tool, CallID: "q", Failed: true})
	complete(t, model, request)
	wantSame(t, server.sent(messagesPath)[1], `{"model":"m","max_tokens":32000,"stream":true,"thinking":{"type":"adaptive","display":"summarized"},`+
		`"tools":[{"name":"tree","input_schema":{"type":"object","properties":{}}}],"system":[{"type":"text","text":"Be brief."`+cached+`}],`+
		`"messages":[{"role":"user","content":[{"type":"text","text":"<b>&"`+cached+`}]},{"role":"assistant","content":[`+
		`{"type":"thinking","thinking":"Hm.","signature":"s1"},{"type":"redacted_thinking","data":"r"},{"type":"text","text":"Hi."},`+
		`{"type":"tool_use","id":"p","name":"read","input":{"path":"a"}},{"type":"thinking","thinking":"","signature":"s2"},`+
		`{"type":"tool_use","id":"q","name":"read","input":{}}]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"p","content":"ok"},`+
		`{"type":"tool_result","tool_use_id":"q","is_error":true},{"type":"text","text":"Wait."`+cached+`}]}]}`)
	h := server.header
	wantSame(t, fmt.Sprint(h["X-Api-Key"], h["Anthropic-Version"], h["Anthropic-Dangerous-Direct-Browser-Access"], h["Authorization"]), "[k] [2023-06-01] [true] []")
}

func TestAnthropicTakesAnotherProvidersHistory(t *testing.T) {
	server := startMock(t, "anthropic", script{messagesPath: {anthropicSays("end_turn")}})
	request := answered(ask(), llm.Reply{Text: " ", Opaque: json.RawMessage(`{"reasoning_details":[{"signature":"x"}]}`), Calls: []llm.Call{{ID: "read:0", Name: "read"}}})
	complete(t, open(t, server.Endpoint), answered(request, llm.Reply{}))
	_, got, _ := strings.Cut(server.sent(messagesPath)[0], `{"role":"assistant"`)
	wantSame(t, got, `,"content":[{"type":"tool_use","id":"read-3a0","name":"read","input":{}}]},`+
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"read-3a0","content":"ok"`+cached+`}]}]}`)
}

func TestAnthropicFitsTheModel(t *testing.T) {
	for _, test := range []struct {
		alias      string
		noThinking bool
		window     int
		want       string
	}{
		{thinker, false, 200000, `"max_tokens":32000,"stream":true,"thinking"`},
		{thinker, true, 200000, `"max_tokens":32000,"stream":true,"tools"`},
		{`{"max_tokens":4096}`, false, 0, `"max_tokens":4096,"stream":true,"tools"`},
		{"404", false, 0, `"max_tokens":8192,"stream":true,"tools"`},
	} {
		server := startMock(t, "anthropic", script{"/v1/models": {`{"data":[]}`}, "/v1/models/m": {test.alias}, messagesPath: {anthropicSays("end_turn")}})
		model, request := open(t, server.Endpoint), ask()
		request.NoThinking = test.noThinking
		complete(t, model, request)
		if info, err := model.Describe(t.Context()); err != nil || info.Window != test.window || !strings.Contains(server.sent(messagesPath)[0], test.want) {
			t.Errorf("%+v: %+v, %v, %s", test, info, err, server.sent(messagesPath))
		}
	}
}

func TestAnthropicLeavesOutRefusedThinking(t *testing.T) {
	const refusal = `400 {"error":{"message":"Invalid signature in thinking block"}}`
	thought := func(signature string) string {
		return anthropicSays("end_turn", thinkingBlock("Hm.", signature), textBlock("Hi."))
	}
	server := startMock(t, "anthropic", script{messagesPath: {thought("old"), refusal, thought("new"), refusal}})
	model, request := open(t, server.Endpoint), ask()
	for range 2 {
		request = answered(request, complete(t, model, request))
		request.Messages = append(request.Messages, llm.Message{Role: llm.User, Text: "More."})
	}
	if _, err := model.Complete(t.Context(), request, nil); failureOf(t, err).Status != 400 {
		t.Error(err)
	}
	var got string
	for _, sent := range server.sent(messagesPath) {
		got += fmt.Sprint(strings.Count(sent, `"old"`), strings.Count(sent, `"new"`), strings.Count(sent, "Hi."), ";")
	}
	wantSame(t, got, "0 0 0;1 0 1;0 0 1;0 1 2;0 0 2;")
}

func TestAnthropicCutOff(t *testing.T) {
	for _, reason := range []string{"max_tokens", "model_context_window_exceeded"} {
		for want, blocks := range map[string][][]string{
			"|read{}|read{}The call was cut off": {callBlock("p", ""), callBlock("q", `{"pa`)},
			"|read{}The call was cut off":        {callBlock("p", "")},
			"|read{}":                            {callBlock("p", ""), thinkingBlock("Unsigned", "")},
		} {
			reply := complete(t, open(t, startMock(t, "anthropic", script{messagesPath: {anthropicSays(reason, blocks...)}}).Endpoint), ask())
			if outline(reply) != want || !reply.CutOff || reply.Opaque != nil {
				t.Errorf("got %+v, want %s", reply, want)
			}
		}
	}
}

func TestAnthropicFailures(t *testing.T) {
	const overloaded = `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`
	begun := anthropicBlocks(textBlock("Hi."), callBlock("p", "{}"))
	checkFailures(t, "anthropic", messagesPath, []failureCase{
		{"529 " + overloaded, llm.CauseBusy, "", true},
		{begun + "event: error\ndata: " + overloaded, llm.CauseBusy, "Hi.", true},
		{begun, llm.CauseDropped, "Hi.", true},
		{anthropicSays("refusal", textBlock("Hi."), callBlock("p", "{}")), llm.CauseServer, "Hi.", false},
		{`404 {"error":{"type":"not_found_error","message":"model: m"}}`, llm.CauseModel, "", false},
		{`401 {"error":{"message":"invalid x-api-key"}}`, llm.CauseKey, "", false},
		{`400 {"error":{"message":"thinking is not supported"}}`, llm.CauseServer, "", false},
		{"<html>", llm.CauseAddress, "", false},
	})
}
