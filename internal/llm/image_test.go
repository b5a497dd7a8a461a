package llm_test

import (
	"strings"
	"testing"

	"alcove/internal/llm"
)

const (
	completionsPath = "/v1/chat/completions"
	saysHi          = `{"choices":[{"message":{"content":"Hi."}}]}`
)

func withImage() llm.Request {
	request := answered(ask(), llm.Reply{Calls: []llm.Call{{ID: "p", Name: "tree"}}})
	request.Messages = append(request.Messages, llm.Message{Role: llm.User, Text: "Look.", Images: []llm.Image{{ID: "own", Type: "image/png", Data: []byte("png")}}})
	return request
}

func TestImagesTakeEachProvidersShape(t *testing.T) {
	for _, test := range []struct{ provider, path, answer, want string }{
		{"openai", completionsPath, saysHi, `"content":[{"image_url":{"url":"data:image/png;base64,cG5n"},"type":"image_url"},{"text":"`},
		{"ollama", "/api/chat", ollamaSays("Hi.", "stop"), `Look.","images":["cG5n"]}`},
		{"anthropic", messagesPath, anthropicSays("end_turn"), `{"type":"image","source":{"data":"cG5n","media_type":"image/png","type":"base64"}},{"type":"text","text":"`},
	} {
		for _, asText := range []bool{false, true} {
			server, request := startMock(t, test.provider, script{test.path: {test.answer}}), withImage()
			request.ToolsAsText = asText
			complete(t, open(t, server.Endpoint), request)
			if sent := server.sent(test.path)[0]; strings.Count(sent, test.want) != 1 || strings.Contains(sent, "own") {
				t.Errorf("%s, tools as text %v: %s", test.provider, asText, sent)
			}
		}
	}
}

func TestAResultsImageGoesWhereEachProviderTakesIt(t *testing.T) {
	for _, test := range []struct{ provider, path, answer, want, asText string }{
		{"openai", completionsPath, saysHi, `"tool_call_id":"q"},{"role":"user","content":[{"image_url":{"url":"data:image/png;base64,cG5n"}`, "base64,cG5n"},
		{"ollama", "/api/chat", ollamaSays("Hi.", "stop"), `instructions.","images":["cG5n"]}]`, `"images":["cG5n"]`},
		{"anthropic", messagesPath, anthropicSays("end_turn"), `"media_type":"image/png","type":"base64"}}]},{"type":"tool_result","tool_use_id":"q"`, `"data":"cG5n"`},
	} {
		for asText, want := range map[bool]string{false: test.want, true: test.asText} {
			server := startMock(t, test.provider, script{test.path: {test.answer}})
			request := answered(ask(), llm.Reply{Calls: []llm.Call{{ID: "p", Name: "read"}, {ID: "q", Name: "read"}}})
			request.Messages[len(request.Messages)-2].Images = []llm.Image{{Type: "image/png", Data: []byte("png")}}
			request.ToolsAsText = asText
			complete(t, open(t, server.Endpoint), request)
			if sent := server.sent(test.path)[0]; !strings.Contains(sent, want) || strings.Count(sent, "cG5n") != 1 {
				t.Errorf("%s, tools as text %v: %s", test.provider, asText, sent)
			}
		}
	}
}

func TestServersSayWhetherAModelSees(t *testing.T) {
	for _, test := range []struct{ provider, path, page, yes, no string }{
		{"openai", "/props", `{"default_generation_settings":{"n_ctx":9},"modalities":{"vision":?}}`, "true", "false"},
		{"openai", "/v1/models", `{"data":[{"id":"m","architecture":{"input_modalities":?}}]}`, `["text","image"]`, `["text"]`},
		{"openai", "/api/v1/models", `{"models":[{"key":"m","capabilities":{"vision":?}}]}`, "true", "false"},
		{"ollama", "/api/show", `{"capabilities":?}`, `["completion","vision"]`, `["completion"]`},
		{"anthropic", "/v1/models", `{"data":[{"id":"m","capabilities":{"image_input":{"supported":?}}}]}`, "true", "false"},
	} {
		for said, blind := range map[string]bool{test.yes: false, test.no: true, "null": false} {
			server := startMock(t, test.provider, script{test.path: {strings.Replace(test.page, "?", said, 1)}})
			if info, err := open(t, server.Endpoint).Describe(t.Context()); err != nil || info.Blind != blind {
				t.Errorf("%s with %s: %+v, %v", test.page, said, info, err)
			}
		}
	}
}

func TestARefusalOfImagesIsToldFromOtherFailures(t *testing.T) {
	for answer, want := range map[string]bool{
		`500 {"error":{"message":"image input is not supported"}}`:                true,
		`404 {"error":{"message":"No endpoints found that support image input"}}`: true,
		`400 {"error":{"message":"m is not a multimodal model"}}`:                 true,
		`400 {"error":{"message":"messages[1].content must be a string"}}`:        true,
		`413 too large`: true,
		`429 {"error":{"message":"too many images a minute"}}`: false,
		`401 {"error":{"message":"no key for vision"}}`:        false,
		`500 {"error":{"message":"out of memory"}}`:            false,
	} {
		server := startMock(t, "openai", script{completionsPath: {answer}})
		if _, err := open(t, server.Endpoint).Complete(t.Context(), withImage(), nil); llm.RefusesImages(err) != want {
			t.Errorf("%s: %v", answer, err)
		}
	}
}
