package llm

import (
	"context"
	"sync/atomic"
)

const (
	hostOpenAI     = "api.openai.com"
	hostOpenRouter = "openrouter.ai"
)

// openAI is a model behind the chat completions API, the one in the tab included.
type openAI struct {
	Endpoint
	known atomic.Pointer[serverFacts]
	tools toolSupport
}

// Complete implements Model.
func (m *openAI) Complete(ctx context.Context, request Request, emit func(Delta)) (Reply, error) {
	facts, err := m.facts(ctx)
	if err != nil {
		return Reply{}, err
	}
	if facts.ollama != nil {
		return facts.ollama.Complete(ctx, request, emit)
	}
	return m.tools.chat(request, facts.dropsTools, func(prompt Request) (Reply, error) {
		body, err := m.requestBody(prompt, facts)
		if err != nil {
			return Reply{}, err
		}
		stream := &openAIStream{endpoint: m.Endpoint, reply: newReplyBuilder(request, emit)}
		return m.receive(ctx, "/chat/completions", body, stream, stream.reply)
	})
}
