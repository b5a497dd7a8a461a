package llm

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
)

// searchStub answers in the place of a provider, and sends nothing.
type searchStub struct{ answer, asked string }

func (s *searchStub) Do(_ context.Context, request HTTPRequest) (*HTTPResponse, error) {
	s.asked = request.URL + " " + string(request.Body)
	return &HTTPResponse{Status: 200, Body: io.NopCloser(strings.NewReader(s.answer))}, nil
}

func TestEachProvidersSearch(t *testing.T) {
	for _, one := range []struct{ provider, base, route, tool, answer, want string }{
		{"anthropic", "https://a.test/v1", "/messages", "web_search_20250305", `{"type": "message", "content": [
			{"type": "server_tool_use", "name": "web_search", "input": {"query": "rye"}},
			{"type": "web_search_tool_result", "content": [{"type": "web_search_result", "url": "U", "title": "T", "encrypted_content": "x"}]},
			{"type": "text", "text": "Two euros.", "citations": [{"type": "web_search_result_location", "url": "U", "title": "T", "cited_text": "2 EUR"}]}]}`,
			"{Two euros. [{T U 2 EUR}]} <nil>"},
		{"anthropic", "https://a.test/v1", "/messages", "max_uses", `{"content": [
			{"type": "web_search_tool_result", "content": {"type": "web_search_tool_result_error", "error_code": "unavailable"}}]}`, "unavailable"},
		{"openai", "https://b.test/v1", "/responses", `"store":false`, `{"text": {"format": {"type": "text"}}, "output": [
			{"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm."}]}, {"type": "web_search_call", "action": {"type": "search"}},
			{"type": "message", "content": [{"type": "output_text", "text": "Two euros.", "annotations": [{"type": "url_citation", "url": "U", "title": "T"}]}]}]}`,
			"{Two euros. [{T U }]} <nil>"},
		{"openai", "https://b.test/v1", "/responses", `"web_search"`, `{"output": [{"type": "message", "content": [{"type": "output_text", "text": "I guess."}]}]}`, "named no source"},
		{"openai", "https://openrouter.ai/api/v1", "/chat/completions", "openrouter:web_search", `{"choices": [{"message": {"content": "Two euros.",
			"annotations": [{"type": "url_citation", "url_citation": {"url": "U", "title": "T", "content": "2 EUR"}}]}}]}`, "{Two euros. [{T U 2 EUR}]} <nil>"},
	} {
		stub := &searchStub{answer: one.answer}
		got := fmt.Sprint(SearchWeb(t.Context(), Endpoint{Provider: one.provider, BaseURL: one.base, Transport: stub}, "rye"))
		if !strings.Contains(got, one.want) || !strings.HasPrefix(stub.asked, one.base+one.route) || !strings.Contains(stub.asked, one.tool) {
			t.Errorf("%s gave %s, want %s", stub.asked, got, one.want)
		}
	}
}
