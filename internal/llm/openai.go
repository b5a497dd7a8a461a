package llm

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
)

// openAI is a model behind the chat completions API, the one in the tab included.
type openAI struct {
	Endpoint
	known        atomic.Pointer[serverFacts]
	refusesTools atomic.Bool
}

// Complete implements Model.
func (m *openAI) Complete(ctx context.Context, request Request, emit func(Delta)) (Reply, error) {
	facts, err := m.facts(ctx)
	if err != nil {
		return Reply{}, err
	}
	if request.ToolsAsText || request.Constraint != nil || facts.dropsTools || m.refusesTools.Load() {
		return m.chat(ctx, request, facts, true, emit)
	}
	reply, err := m.chat(ctx, request, facts, false, emit)
	if len(request.Tools) > 0 && reply.Text+reply.Thinking == "" && isRefusalOfTools(err) {
		m.refusesTools.Store(true)
		return m.chat(ctx, request, facts, true, emit)
	}
	return reply, err
}

func isRefusalOfTools(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && containsAny(strings.ToLower(failure.Message),
		"does not support tools", "support tool use", "enable-auto-tool-choice", "requires --jinja")
}

func (m *openAI) chat(ctx context.Context, request Request, facts serverFacts, asText bool, emit func(Delta)) (Reply, error) {
	prompt := request
	if asText {
		prompt = withToolsAsText(request)
	}
	payload, err := m.requestBody(prompt, facts)
	if err != nil {
		return Reply{}, err
	}
	header := m.header()
	header["Content-Type"] = "application/json"
	body, err := m.send(ctx, HTTPRequest{Method: "POST", URL: m.BaseURL + "/chat/completions", Header: header, Body: payload})
	if err != nil {
		return Reply{}, err
	}
	defer func() { _ = body.Close() }()

	stream := openAIStream{endpoint: m.Endpoint, reply: newReplyBuilder(request, emit)}
	if err := unlessCancelled(ctx, stream.read(ctx, body)); err != nil {
		return stream.reply.partial(), err
	}
	return stream.finish(), nil
}

// header holds no more than is needed, because Ollama's CORS allows only a fixed list.
func (m *openAI) header() map[string]string {
	if m.APIKey == "" {
		return map[string]string{}
	}
	return map[string]string{"Authorization": "Bearer " + m.APIKey}
}
