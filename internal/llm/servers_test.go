package llm_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"alcove/internal/llm"
	"alcove/internal/llm/llmtest"
)

const openAISaysHi = `{"choices":[{"message":{"content":"Hi."}}]}`

func refusalOf(t *testing.T, step llmtest.Step) *llm.Error {
	t.Helper()
	_, err := open(t, endpointOf(llmtest.Start(t, step))).Complete(t.Context(), ask(), nil)
	return failureOf(t, err)
}

func TestOverflowInEachServersWords(t *testing.T) {
	for body, window := range map[string]int{
		`{"error":{"message":"the request exceeds the available context size","type":"exceed_context_size_error","n_prompt_tokens":9,"n_ctx":4096}}`: 4096,
		`{"error":"request (9000 tokens) exceeds the available context size (8192 tokens)"}`:                                                         8192,
		`{"error":"the input length exceeds the context length"}`:                                                                                    0,
		`{"error":"The number of tokens to keep is greater than the context length (n_keep: 5000>= n_ctx: 2048)"}`:                                   2048,
		`{"error":"The model is loaded with context length of only 1024 tokens"}`:                                                                    1024,
		`{"object":"error","message":"This model's maximum context length is 32768 tokens. However, you requested 40000"}`:                           32768,
		`{"error":{"message":"This endpoint's maximum context length is 131,072 tokens."}}`:                                                          131072,
		`[{"error":{"code":400,"message":"The input token count (2000000) exceeds the maximum number of tokens allowed (1048576)."}}]`:               1048576,
		`{"error":{"message":"prompt is too long: 210000 tokens \u003e 200000 maximum"}}`:                                                            200000,
	} {
		for _, step := range []llmtest.Step{llmtest.Raw(400, body), llmtest.Events(body)} {
			if got := refusalOf(t, step); got.Cause != llm.CauseOverflow || got.Window != window || got.Retryable() || strings.Contains(got.Message, "{") {
				t.Errorf("%s gave %#v", body, got)
			}
		}
	}
}

func TestRetryHeaders(t *testing.T) {
	inAnHour := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	for _, test := range []struct {
		status int
		header []string
		retry  bool
		wait   time.Duration
	}{
		{429, []string{"Retry-After", inAnHour}, true, time.Hour},
		{429, []string{"Retry-After", "Sun, 06 Nov 1994 08:49:37 GMT"}, true, 0},
		{529, []string{"Retry-After", "9", "Retry-After-Ms", "250"}, true, 250 * time.Millisecond},
		{500, []string{"X-Should-Retry", "false"}, false, 0},
		{400, []string{"X-Should-Retry", "true"}, true, 0},
	} {
		got := refusalOf(t, llmtest.Status(test.status, "no", test.header...))
		if got.Retryable() != test.retry || got.RetryAfter > test.wait || got.RetryAfter < test.wait*9/10 {
			t.Errorf("%v gave %#v", test.header, got)
		}
	}
}

func TestSummaryRequestHoldsCallsOnlyAsText(t *testing.T) {
	for provider, path := range map[string]string{"openai": "/v1/chat/completions", "ollama": "/api/chat", "anthropic": messagesPath} {
		server := startMock(t, provider, script{
			"/v1/chat/completions": {openAISaysHi}, "/api/chat": {ollamaSays("Hi.", "stop")}, messagesPath: {anthropicSays("end_turn", textBlock("Hi."))},
		})
		request := answered(ask(), llm.Reply{
			Calls:  []llm.Call{{ID: "past-id", Name: "read", Args: json.RawMessage("{}")}},
			Opaque: json.RawMessage(`{"anthropic_blocks":[{"type":"thinking","thinking":"","signature":"s"}]}`),
		})
		request.Tools = nil
		wantSame(t, complete(t, open(t, server.Endpoint), request).Text, "Hi.")
		sent := server.sent(path)[0]
		if strings.Contains(sent, "past-id") || strings.Contains(sent, `"tools"`) || strings.Contains(sent, "signature") || !strings.Contains(sent, "read") {
			t.Errorf("%s: %s", provider, sent)
		}
	}
}
