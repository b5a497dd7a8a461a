package llm_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"alcove/internal/llm"
)

const (
	responsesPath = "/v1/responses"
	reasoningItem = `{"type":"reasoning","id":"rs_1","summary":[{"type":"summary_text","text":"Hm."}],"encrypted_content":"gAAA"}`
	completed     = `{"type":"response.completed","response":{"status":"completed","error":null,"incomplete_details":null,` +
		`"usage":{"input_tokens":9,"input_tokens_details":{"cached_tokens":2},"output_tokens":3}}}`
	callBegun = `{"type":"response.output_item.added","item":{"type":"function_call","id":"fc_1","call_id":"call_1","name":"read","arguments":""}}`
)

func itemDone(item string) string { return `{"type":"response.output_item.done","item":` + item + "}" }

func textDelta(id, text string) string {
	return fmt.Sprintf(`{"type":"response.output_text.delta","item_id":%q,"delta":%q}`, id, text)
}

func callDone(args string) string {
	return itemDone(fmt.Sprintf(`{"type":"function_call","id":"fc_1","status":"completed","call_id":"call_1","name":"read","arguments":%q}`, args))
}

var (
	respondsHi      = sse(textDelta("msg_9", "Hi."), completed)
	reasonsAndCalls = sse(
		`{"type":"response.created","response":{"status":"in_progress","error":null,"usage":null,"output":[]}}`,
		`{"type":"response.reasoning_summary_part.added","part":{"type":"summary_text","text":""}}`,
		`{"type":"response.reasoning_summary_text.delta","item_id":"rs_1","delta":"Hm."}`, itemDone(reasoningItem),
		textDelta("msg_1", "Look"), textDelta("msg_1", "ing."),
		itemDone(`{"type":"message","id":"msg_1","role":"assistant","status":"completed","phase":"commentary",`+
			`"content":[{"type":"output_text","text":"Looking.","annotations":[],"logprobs":[]}]}`),
		callBegun, `{"type":"response.function_call_arguments.delta","item_id":"fc_1","delta":"{\"path\":"}`, callDone(`{"path":"a"}`), completed)
)

func TestOpenAIIsSpokenToThroughResponses(t *testing.T) {
	server := startMock(t, "openai", script{responsesPath: {reasonsAndCalls, respondsHi}})
	model, request := open(t, server.posingAs("https://api.openai.com")), ask()
	request.Tools, request.Messages[0].Images = request.Tools[1:], []llm.Image{{Type: "image/png", Data: []byte("a")}}
	reply, shown := streamed(t, model, request)
	wantSame(t, fmt.Sprint(outline(reply), shown, reply.Thinking, reply.Usage), `Looking.|read{"path":"a"}Looking.Hm.{9 2 3 0}`)
	wantSame(t, complete(t, model, answered(request, reply)).Text, "Hi.")
	wantSame(t, server.sent(responsesPath)[1], `{"model":"m","instructions":"Be brief.","input":[`+
		`{"type":"message","role":"user","content":[{"type":"input_image","image_url":"data:image/png;base64,YQ==","detail":"auto"},{"type":"input_text","text":"<b>&"}]},`+
		reasoningItem+`,{"type":"message","id":"msg_1","role":"assistant","status":"completed","phase":"commentary",`+
		`"content":[{"type":"output_text","text":"Looking.","annotations":[]}]},`+
		`{"type":"function_call","id":"fc_1","call_id":"call_1","name":"read","arguments":"{\"path\": \"a\"}"},`+
		`{"type":"function_call_output","call_id":"call_1","output":"ok"}],`+
		`"tools":[{"type":"function","name":"tree","parameters":{"type":"object","properties":{}},"strict":false}],`+
		`"stream":true,"store":false,"include":["reasoning.encrypted_content"],"reasoning":{"summary":"auto"}}`)
}

func TestAnotherServerCanAskForResponses(t *testing.T) {
	server := startMock(t, "openai", script{
		chatPath: {refused("Function tools with reasoning_effort are not supported for gpt-5.6-sol in /v1/chat/completions. " +
			"To use function tools, use /v1/responses or set reasoning_effort to 'none'.")},
		responsesPath: {refused("Encrypted content is not supported with this model."),
			refused("Your organization must be verified to generate reasoning summaries."), respondsHi},
	})
	model := open(t, server.Endpoint)
	complete(t, model, ask())
	complete(t, model, ask())
	wantSame(t, fmt.Sprint(len(server.sent(chatPath)), len(server.sent(responsesPath))), "1 4")
	wantIn(t, server.sent(responsesPath)[3], map[string]int{"reasoning": 0, `"store":false`: 1})
}

func atResponses(t *testing.T, answers ...string) (*mock, llm.Model) {
	t.Helper()
	server := startMock(t, "openai", script{responsesPath: answers})
	endpoint := server.Endpoint
	endpoint.BaseURL += responsesPath
	return server, open(t, endpoint)
}

func TestReasoningThatNoLongerFitsIsLeftOut(t *testing.T) {
	server, model := atResponses(t, reasonsAndCalls, respondsHi, refused("The encrypted content for item rs_1 could not be verified."), respondsHi)
	reply := complete(t, model, ask())
	changed := reply
	changed.Text = "Other words."
	complete(t, model, answered(ask(), changed))
	complete(t, model, answered(ask(), reply))
	complete(t, model, answered(ask(), reply))
	complete(t, model, answered(ask(), llm.Reply{Calls: reply.Calls, Opaque: json.RawMessage(`{"reasoning_content":"another server's"}`)}))
	sent := server.sent(responsesPath)
	for _, i := range []int{1, 3, 4, 5} {
		wantIn(t, sent[i], map[string]int{`"id"`: 0, "gAAA": 0, "another": 0, `"call_id":"call_1"`: 2})
	}
}

func TestEachEndOfAResponse(t *testing.T) {
	incomplete := func(reason string) string {
		return `{"type":"response.incomplete","response":{"incomplete_details":{"reason":"` + reason + `"}}}`
	}
	const cutCall = "|read{}The call was cut off"
	for want, answer := range map[string]string{
		"One.\n\nTwo. false":      sse(textDelta("a", "One."), textDelta("b", "Two."), completed),
		"On true":                 sse(itemDone(reasoningItem), textDelta("a", "On"), incomplete("max_output_tokens")),
		cutCall + " true":         sse(callBegun, callDone(`{"path":"a`), incomplete("max_output_tokens")),
		"Go." + cutCall + " true": sse(textDelta("a", "Go."), callBegun, incomplete("max_output_tokens")),
		"Whole. false":            sse(`{"type":"response.completed","response":{"output":[{"type":"message","content":[{"type":"output_text","text":"Whole."}]}]}}`),
	} {
		_, model := atResponses(t, answer)
		reply := complete(t, model, ask())
		wantSame(t, fmt.Sprint(outline(reply), " ", reply.CutOff, string(reply.Opaque)), want)
	}
	for _, test := range []failureCase{
		{sse(textDelta("a", "Go."), callBegun, callDone(`{"path":"a"}`)), llm.CauseDropped, "Go.", true},
		{sse(incomplete("content_filter")), llm.CauseServer, "", false},
		{sse(`{"type":"response.failed","response":{"error":{"code":"server_error","message":"Failed."}}}`), llm.CauseServer, "", true},
		{sse(`{"type":"response.failed","response":{"error":{"code":"rate_limit_exceeded","message":"Slow down."}}}`), llm.CauseBusy, "", true},
		{sse(`{"type":"error","code":"context_length_exceeded","message":"Your input exceeds the context window of this model."}`), llm.CauseOverflow, "", false},
		{sse(`{"type":"error","error":{"type":"insufficient_quota","code":"insufficient_quota","message":"No."}}`), llm.CauseQuota, "", false},
	} {
		_, model := atResponses(t, test.answer)
		reply, err := model.Complete(t.Context(), ask(), nil)
		if got := failureOf(t, err); got.Cause != test.cause || got.Retryable() != test.retry || outline(reply) != test.text {
			t.Errorf("got %#v and %+v, want %+v", got, reply, test)
		}
	}
}
