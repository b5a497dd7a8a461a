package llm

import (
	"encoding/json"
	"strings"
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
	Content    string     `json:"content"`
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
	Type     string `json:"type"`
	Function struct {
		Name        string       `json:"name"`
		Description string       `json:"description,omitempty"`
		Parameters  objectSchema `json:"parameters"`
	} `json:"function"`
}

func (m *openAI) requestBody(request Request, facts serverFacts) ([]byte, error) {
	body := chatRequest{
		Model: m.Model, Messages: chatMessages(request), Temperature: request.Temperature,
		Stream: true, StreamOptions: map[string]bool{"include_usage": true},
	}
	for _, spec := range request.Tools {
		tool := chatTool{Type: "function"}
		tool.Function.Name, tool.Function.Description, tool.Function.Parameters = spec.Name, spec.Description, schemaOf(spec)
		body.Tools = append(body.Tools, tool)
	}
	if strings.HasPrefix(m.BaseURL, "https://api.openai.com/") { // its reasoning models refuse max_tokens
		body.MaxCompletionTokens = request.MaxTokens
	} else {
		body.MaxTokens = request.MaxTokens
	}
	if !facts.llama {
		return encodeJSON(body)
	}
	body.ReturnProgress, body.CachePrompt = true, true
	if request.NoThinking {
		body.TemplateArgs = map[string]bool{"enable_thinking": false}
	}
	if request.Constraint != nil {
		var err error
		if body.Grammar, err = request.Constraint.grammar(); err != nil {
			return nil, err
		}
	}
	return encodeJSON(body)
}

func chatMessages(request Request) []chatMessage {
	messages := make([]chatMessage, 0, len(request.Messages)+1)
	if request.System != "" {
		messages = append(messages, chatMessage{Role: "system", Content: request.System})
	}
	for _, message := range request.Messages {
		out := chatMessage{Role: message.Role, Content: message.Text, ToolCallID: message.CallID, opaqueFields: readOpaque(message.Opaque)}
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
