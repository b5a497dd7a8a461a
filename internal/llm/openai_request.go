package llm

import (
	"encoding/json"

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
	Plugins             json.RawMessage `json:"plugins,omitempty"` // OpenRouter only

	// Only llama.cpp takes these, and strict servers refuse a field that they do not know.
	ReturnProgress bool            `json:"return_progress,omitempty"`
	CachePrompt    bool            `json:"cache_prompt,omitempty"`
	Grammar        string          `json:"grammar,omitempty"`
	TemplateArgs   map[string]bool `json:"chat_template_kwargs,omitempty"`
}

// opaqueFields are what a provider attaches to a message or a call and expects to get back.
type opaqueFields struct {
	ExtraContent     json.RawMessage   `json:"extra_content,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
}

type chatMessage struct {
	Role       Role       `json:"role"`
	Content    any        `json:"content"`
	ToolCalls  []chatCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	opaqueFields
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

func (m *openAI) requestBody(request Request, facts serverFacts) (body chatRequest, err error) {
	body = chatRequest{
		Model: m.Model, Messages: chatMessages(request), Tools: xslices.Map(request.Tools, chatToolOf), Temperature: request.Temperature,
		Stream: true, StreamOptions: map[string]bool{"include_usage": true}, MaxTokens: request.MaxTokens,
	}
	switch {
	case m.isAt(hostOpenAI): // its reasoning models refuse max_tokens
		body.MaxTokens, body.MaxCompletionTokens = 0, request.MaxTokens
	case m.isAt(hostOpenRouter): // it would silently cut the middle out of a long conversation
		body.Plugins = json.RawMessage(`[{"id":"context-compression","enabled":false}]`)
	}
	if !facts.llama {
		return body, nil
	}
	body.ReturnProgress, body.CachePrompt = true, true
	if request.NoThinking {
		body.TemplateArgs = map[string]bool{"enable_thinking": false}
	}
	if request.Constraint != nil {
		body.Grammar, err = request.Constraint.grammar()
	}
	return body, err
}

func chatToolOf(spec ToolSpec) chatTool {
	return chatTool{"function", chatFunction{spec.Name, spec.Description, schemaOf(spec)}}
}

func chatMessages(request Request) []chatMessage {
	messages := make([]chatMessage, 0, len(request.Messages)+1)
	if request.System != "" {
		messages = append(messages, chatMessage{Role: "system", Content: request.System})
	}
	for _, message := range withImagesAfterResults(request.Messages) {
		out := chatMessage{Role: message.Role, Content: chatContentOf(message), ToolCallID: message.CallID, opaqueFields: readOpaque(message.Opaque)}
		for _, call := range message.Calls {
			past := chatCall{ID: call.ID, Type: "function", opaqueFields: readOpaque(call.Opaque)}
			past.Function.Name, past.Function.Arguments = call.Name, argsText(call.Args)
			out.ToolCalls = append(out.ToolCalls, past)
		}
		messages = append(messages, out)
	}
	return messages
}

func readOpaque(stored json.RawMessage) (fields opaqueFields) {
	_ = json.Unmarshal(stored, &fields) // nothing, or another provider's fields, leaves it empty
	return fields
}

func (f opaqueFields) stored() json.RawMessage {
	if len(f.ExtraContent) == 0 && len(f.ReasoningDetails) == 0 {
		return nil
	}
	data, _ := encodeJSON(f) // the fields were decoded from JSON
	return data
}
