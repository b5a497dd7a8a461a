package llm_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"alcove/internal/llm"
	"alcove/internal/llm/nethttp"
)

const chatPath = "/v1/chat/completions"

// posingAs makes the mock answer in the place of a provider.
func (m *mock) posingAs(host string) llm.Endpoint {
	endpoint := m.Endpoint
	endpoint.BaseURL = host + "/v1"
	endpoint.Transport = transportFunc(func(ctx context.Context, r llm.HTTPRequest) (*llm.HTTPResponse, error) {
		r.URL = m.BaseURL + strings.TrimPrefix(r.URL, host)
		return nethttp.Transport{}.Do(ctx, r)
	})
	return endpoint
}

func refused(message string) string {
	return `400 {"error":{"message":"` + message + `","type":"invalid_request_error"}}`
}

func sse(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }

func wantIn(t *testing.T, text string, counts map[string]int) {
	t.Helper()
	for piece, count := range counts {
		if got := strings.Count(text, piece); got != count {
			t.Errorf("%s is there %d times, want %d, in\n%s", piece, got, count, text)
		}
	}
}

func TestHostedAPIsGetTheirOwnFields(t *testing.T) {
	const plugins = `"plugins":[{"id":"context-compression","enabled":false}]`
	for _, test := range []struct{ host, model, want string }{
		{"https://openrouter.ai/api", "qwen/qwen3", plugins + `,"reasoning":{"effort":"none"}}`},
		{"https://openrouter.ai/api", "anthropic/claude", plugins + `,"cache_control":{"type":"ephemeral"},"reasoning":{"effort":"none"}}`},
		{"https://api.deepseek.com", "m", `"thinking":{"type":"disabled"}}`},
		{"https://generativelanguage.googleapis.com", "m", `"reasoning_effort":"low"}`},
	} {
		server := startMock(t, "openai", script{chatPath: {openAISaysHi}})
		endpoint, request := server.posingAs(test.host), ask()
		endpoint.Model, request.MaxTokens, request.NoThinking = test.model, 5, true
		complete(t, open(t, endpoint), request)
		if sent := server.sent(chatPath)[0]; !strings.HasSuffix(sent, `true},"max_tokens":5,`+test.want) || len(server.sent("/api/version")) > 0 {
			t.Errorf("%s: %s", test.host, sent)
		}
	}
}

func TestARefusedFieldIsLeftOutFromThenOn(t *testing.T) {
	server := startMock(t, "openai", script{chatPath: {
		refused("Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."),
		refused("Unsupported value: 'temperature' does not support 0 with this model. Only the default (1) value is supported."),
		refused("Reasoning is mandatory for this endpoint and cannot be disabled."),
		openAISaysHi,
	}})
	model, request := open(t, server.posingAs("https://openrouter.ai/api")), ask()
	request.MaxTokens, request.Temperature, request.NoThinking = 5, new(0.0), true
	complete(t, model, request)
	complete(t, model, request)
	sent := server.sent(chatPath)
	if len(sent) != 5 {
		t.Fatalf("%d requests", len(sent))
	}
	wantIn(t, sent[4], map[string]int{`"max_completion_tokens":5`: 1, "max_tokens": 0, "temperature": 0, "reasoning": 0})
}

func TestARefusalThatLastsIsReported(t *testing.T) {
	server := startMock(t, "openai", script{chatPath: {refused("Use 'max_completion_tokens' instead.")}})
	request := ask()
	request.MaxTokens = 5
	if _, err := open(t, server.Endpoint).Complete(t.Context(), request, nil); failureOf(t, err).Status != 400 || len(server.sent(chatPath)) != 2 {
		t.Errorf("%v after %d requests", err, len(server.sent(chatPath)))
	}
}

// foreignStep is a step with two calls that another model, or Alcove itself, has made.
var foreignStep = llm.Reply{Calls: []llm.Call{{ID: "a", Name: "tree", Args: json.RawMessage("{}")}, {ID: "b", Name: "tree", Args: json.RawMessage("{}")}}}

func TestReasoningContentGoesBack(t *testing.T) {
	thinksAndCalls := sse(delta(`"reasoning_content":"Let me "`), delta(`"reasoning_content":"look."`), fragment(`"id":"p",`, "read", `{"path":"a"}`), "[DONE]")
	const kept, empty = `"reasoning_content":"Let me look."`, `"reasoning_content":""`
	first := complete(t, open(t, startMock(t, "openai", script{chatPath: {thinksAndCalls}}).Endpoint), ask())
	history := answered(answered(ask(), foreignStep), first)

	for name, test := range map[string]struct {
		host    string
		answers script
		want    map[string]int
	}{
		"DeepSeek": {"https://api.deepseek.com", script{chatPath: {openAISaysHi}}, map[string]int{kept: 1, empty: 1}},
		"a gateway to it": {"https://gateway.test", script{chatPath: {refused("The `reasoning_content` in the thinking mode must be passed back to the API."), openAISaysHi}},
			map[string]int{kept: 1, empty: 1}},
		"a server that writes it": {"https://other.test", script{chatPath: {thinksAndCalls}}, map[string]int{kept: 1, empty: 0}},
		"llama.cpp": {"http://localhost", script{chatPath: {openAISaysHi}, "/props": {`{"default_generation_settings":{"n_ctx":9}}`}},
			map[string]int{kept: 1, empty: 0}},
		"a server that does not know it": {"https://api.mistral.ai", script{chatPath: {openAISaysHi}}, map[string]int{"reasoning_content": 0}},
	} {
		t.Run(name, func(t *testing.T) {
			server := startMock(t, "openai", test.answers)
			model := open(t, server.posingAs(test.host))
			complete(t, model, history)
			complete(t, model, history)
			wantIn(t, server.sent(chatPath)[1], test.want)
		})
	}
}

func TestGeminiGetsASignatureOnEachStep(t *testing.T) {
	const signed = `"extra_content":{"google":{"thought_signature":"CpcH"}}`
	server := startMock(t, "openai", script{chatPath: {sse(fragment(`"id":"p",`+signed+`,`, "read", `{"path":"a"}`), fragment(`"id":"q",`, "read", `{"path":"b"}`), "[DONE]")}})
	model, request := open(t, server.posingAs("https://generativelanguage.googleapis.com")), answered(ask(), foreignStep)
	complete(t, model, answered(request, complete(t, model, request)))
	wantIn(t, server.sent(chatPath)[1], map[string]int{
		signed: 1, "extra_content": 2,
		`"id":"a","type":"function","function":{"name":"tree","arguments":"{}"},"extra_content":{"google":{"thought_signature":"skip_thought_signature_validator"}}`: 1,
	})
}

func TestAnOldOllamaGetsNoSchema(t *testing.T) {
	request := ask()
	request.Constraint = &llm.Constraint{Calls: editOf("x")}
	for name, answers := range map[string]script{
		"by its version": {"/api/version": {`{"version":"0.4.7"}`}, "/api/chat": {ollamaSays("yes", "stop")}},
		"by its refusal": {"/api/chat": {`400 {"error":"json: cannot unmarshal object into Go struct field ChatRequest.format of type string"}`, ollamaSays("yes", "stop")}},
	} {
		server := startMock(t, "ollama", answers)
		model := open(t, server.Endpoint)
		wantSame(t, complete(t, model, request).Text, "yes")
		sent := server.sent("/api/chat")
		if info, _ := model.Describe(t.Context()); info.Constrains || len(sent) != len(answers["/api/chat"]) || strings.Contains(sent[len(sent)-1], `"format"`) {
			t.Errorf("%s: %+v after %q", name, info, sent)
		}
	}
}
