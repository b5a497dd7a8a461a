package llm

import (
	"encoding/json"
	"strings"

	"alcove/internal/platform/xslices"
)

type chatRequest struct {
	Model               string          `json:"model"`
	Messages            []chatMessage   `json:"messages"`
	Tools               []chatTool      `json:"tools,omitempty"`
	Stream              bool            `json:"stream"`
	StreamOptions       map[string]bool `json:"stream_options"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	Temperature         *float64        `json:"temperature,omitempty"`
	llamaFields

	// Each provider has its own fields, and strict servers refuse one that they do not know.
	Plugins   json.RawMessage `json:"plugins,omitempty"`          // OpenRouter
	Cache     json.RawMessage `json:"cache_control,omitempty"`    // OpenRouter
	Reasoning json.RawMessage `json:"reasoning,omitempty"`        // OpenRouter
	Thinking  json.RawMessage `json:"thinking,omitempty"`         // DeepSeek
	Effort    string          `json:"reasoning_effort,omitempty"` // Gemini
}

// llamaFields are taken only by llama.cpp.
type llamaFields struct {
	ReturnProgress bool            `json:"return_progress,omitempty"`
	CachePrompt    bool            `json:"cache_prompt,omitempty"`
	Grammar        string          `json:"grammar,omitempty"`
	TemplateArgs   map[string]bool `json:"chat_template_kwargs,omitempty"`
	Logprobs       bool            `json:"logprobs,omitempty"`
	TopLogprobs    int             `json:"top_logprobs,omitempty"`
}

// opaqueFields are what a provider attaches to a message or a call and expects to get back.
type opaqueFields struct {
	ExtraContent     json.RawMessage   `json:"extra_content,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
}

// messageFields are the opaque fields of a whole message.
type messageFields struct {
	opaqueFields
	Reasoning *string `json:"reasoning_content,omitempty"`
}

// unsigned is the signature that Gemini documents for a call that it did not make.
var unsigned = json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`)

type chatMessage struct {
	Role       Role       `json:"role"`
	Content    any        `json:"content"`
	ToolCalls  []chatCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	messageFields
}

type chatCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	opaqueFields
}

type chatTool struct {
	Type     string       `json:"type"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name        string       `json:"name"`
	Description string       `json:"description,omitempty"`
	Parameters  objectSchema `json:"parameters"`
}

func (m *openAI) requestBody(request Request, facts serverFacts, spoken dialect) (body chatRequest, err error) {
	if facts.llama { // without its reasoning a reply is no longer what the server has cached
		spoken |= writesReasoning
	}
	body = chatRequest{
		Model: m.Model, Messages: chatMessages(request, spoken), Tools: xslices.Map(request.Tools, chatToolOf), Temperature: request.Temperature,
		Stream: true, StreamOptions: map[string]bool{"include_usage": true}, MaxTokens: request.MaxTokens,
	}
	if spoken.has(countsCompletion) {
		body.MaxTokens, body.MaxCompletionTokens = 0, request.MaxTokens
	}
	if m.isAt(hostOpenRouter) {
		// It would silently cut the middle out of a long conversation.
		body.Plugins = json.RawMessage(`[{"id":"context-compression","enabled":false}]`)
		if strings.Contains(m.Model, "anthropic/") { // Claude caches only when asked to
			body.Cache = cacheUpToHere
		}
	}
	switch {
	case !request.NoThinking || spoken.has(refusesEffort):
	case m.isAt(hostOpenRouter):
		body.Reasoning = json.RawMessage(`{"effort":"none"}`)
	case m.isAt(hostDeepSeek):
		body.Thinking = json.RawMessage(`{"type":"disabled"}`)
	case m.isAt(hostGemini): // its newer models cannot stop thinking
		body.Effort = "low"
	}
	body.llamaFields, err = llamaFieldsOf(request, facts)
	return body, err
}

func llamaFieldsOf(request Request, facts serverFacts) (fields llamaFields, err error) {
	if !facts.llama {
		return fields, nil
	}
	fields.ReturnProgress, fields.CachePrompt = true, true
	fields.Logprobs, fields.TopLogprobs = request.Likeliest > 0, request.Likeliest
	if request.NoThinking {
		fields.TemplateArgs = map[string]bool{"enable_thinking": false}
	}
	if request.Constraint != nil {
		fields.Grammar, err = request.Constraint.grammar()
	}
	return fields, err
}

func chatToolOf(spec ToolSpec) chatTool {
	return chatTool{"function", chatFunction{spec.Name, spec.Description, schemaOf(spec)}}
}

func chatMessages(request Request, spoken dialect) []chatMessage {
	messages := make([]chatMessage, 0, len(request.Messages)+1)
	if request.System != "" {
		messages = append(messages, chatMessage{Role: "system", Content: request.System})
	}
	for _, message := range withImagesAfterResults(request.Messages) {
		out := chatMessage{Role: message.Role, Content: chatContentOf(message), ToolCallID: message.CallID, messageFields: readOpaque(message.Opaque)}
		switch {
		case !spoken.has(writesReasoning | demandsReasoning): // it came from another server
			out.Reasoning = nil
		case spoken.has(demandsReasoning) && message.Role == Assistant && out.Reasoning == nil:
			out.Reasoning = new("")
		}
		for i, call := range message.Calls {
			past := chatCall{ID: call.ID, Type: "function", opaqueFields: readOpaque(call.Opaque).opaqueFields}
			if i == 0 && spoken.has(demandsSignatures) && len(past.ExtraContent) == 0 {
				past.ExtraContent = unsigned
			}
			past.Function.Name, past.Function.Arguments = call.Name, argsText(call.Args)
			out.ToolCalls = append(out.ToolCalls, past)
		}
		messages = append(messages, out)
	}
	return messages
}

func readOpaque(stored json.RawMessage) (fields messageFields) {
	_ = json.Unmarshal(stored, &fields) // nothing, or another provider's fields, leaves it empty
	return fields
}

func (f messageFields) stored() json.RawMessage {
	if len(f.ExtraContent) == 0 && len(f.ReasoningDetails) == 0 && f.Reasoning == nil {
		return nil
	}
	data, _ := encodeJSON(f) // the fields were decoded from JSON
	return data
}
