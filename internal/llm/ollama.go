package llm

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"alcove/internal/platform/xslices"
)

// ollama is a model behind Ollama's own API, the only one of its two that takes a context size.
type ollama struct {
	Endpoint // BaseURL is the server's root
	known    atomic.Pointer[ollamaFacts]
	tools    toolSupport
}

type ollamaRequest struct {
	Model    string          `json:"model"`
	Messages []ollamaMessage `json:"messages"`
	Tools    []chatTool      `json:"tools,omitempty"`
	Format   json.RawMessage `json:"format,omitempty"`
	Think    *bool           `json:"think,omitempty"`
	Stream   bool            `json:"stream"`
	// Both stay false. Otherwise what does not fit is dropped in silence, the user's request included.
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`
	Options  struct {
		Window      int      `json:"num_ctx"`
		MaxTokens   int      `json:"num_predict,omitempty"`
		Temperature *float64 `json:"temperature,omitempty"`
	} `json:"options"`
}

type ollamaMessage struct {
	Role       Role         `json:"role"`
	Content    string       `json:"content"`
	Images     [][]byte     `json:"images,omitempty"`
	Thinking   string       `json:"thinking,omitempty"`
	ToolCalls  []ollamaCall `json:"tool_calls,omitempty"`
	ToolName   string       `json:"tool_name,omitempty"`
	ToolCallID string       `json:"tool_call_id,omitempty"`
}

type ollamaCall struct {
	ID       string    `json:"id,omitempty"`
	Function namedArgs `json:"function"`
}

type namedArgs struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

func newOllama(endpoint Endpoint) *ollama {
	endpoint.Provider = providerOllama
	endpoint.BaseURL = trimRoutes(endpoint.BaseURL, "/v1", "/api/chat", "/api/tags", "/api")
	return &ollama{Endpoint: endpoint}
}

// Complete implements Model.
func (m *ollama) Complete(ctx context.Context, request Request, emit func(Delta)) (Reply, error) {
	if request.Constraint != nil && request.Constraint.Form != nil {
		return m.fillIn(ctx, request, emit)
	}
	return m.chat(ctx, request, emit)
}

// fillIn lets the model follow its examples, which are lines. Only a reply that misses the form is asked for again as JSON.
func (m *ollama) fillIn(ctx context.Context, request Request, emit func(Delta)) (Reply, error) {
	form, free := request.Constraint.Form, request
	free.Constraint = nil
	reply, err := m.chat(ctx, free, emit)
	if _, fits := form.Read(reply.Text); err != nil || fits {
		return reply, err
	}
	again, err := m.chat(ctx, request, nil)
	again.Text, again.Usage.Output = form.linesOf(again.Text), again.Usage.Output+reply.Usage.Output
	return again, err
}

func (m *ollama) chat(ctx context.Context, request Request, emit func(Delta)) (Reply, error) {
	facts, err := m.facts(ctx)
	if err != nil {
		return Reply{}, err
	}
	body := ollamaRequest{Model: m.Model, Stream: true}
	body.Options.Window, body.Options.MaxTokens, body.Options.Temperature = facts.Window, request.MaxTokens, request.Temperature
	if request.NoThinking && facts.thinks {
		body.Think = new(false)
	}
	if constraint := request.Constraint; constraint != nil && facts.Constrains {
		if body.Format, err = constraint.schema(); err != nil {
			return Reply{}, err
		}
	}
	reply, err := m.tools.chat(request, facts.lacksTools, func(prompt Request) (Reply, error) {
		body.Messages, body.Tools = ollamaMessages(prompt), xslices.Map(prompt.Tools, chatToolOf)
		stream := &ollamaStream{endpoint: m.Endpoint, reply: newReplyBuilder(request, emit), formatted: body.Format != nil}
		return m.receive(ctx, "/api/chat", body, stream, stream.reply)
	})
	if body.Format != nil && complainsOf(err, "format of type string") { // an old server that did not give its version
		facts.Constrains = false
		m.known.Store(&facts)
		return m.chat(ctx, request, emit)
	}
	return reply, err
}

func ollamaMessages(request Request) (messages []ollamaMessage) {
	if request.System != "" {
		messages = append(messages, ollamaMessage{Role: "system", Content: request.System})
	}
	for _, message := range withImagesAfterResults(request.Messages) {
		out := ollamaMessage{Role: message.Role, Content: message.Text, ToolName: message.ToolName, ToolCallID: message.CallID}
		out.Images = xslices.Map(message.Images, func(image Image) []byte { return image.Data })
		for _, call := range message.Calls {
			out.ToolCalls = append(out.ToolCalls, ollamaCall{call.ID, namedArgs{call.Name, json.RawMessage(argsText(call.Args))}})
		}
		messages = append(messages, out)
	}
	return messages
}
