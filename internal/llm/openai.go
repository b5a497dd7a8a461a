package llm

import (
	"context"
	"strings"
	"sync/atomic"
)

const responsesRoute = "/responses"

// openAI is a model behind one of OpenAI's two APIs, chat completions and responses. The model in the tab is one.
type openAI struct {
	Endpoint
	known   atomic.Pointer[serverFacts]
	dialect atomic.Uint32
	tools   toolSupport
	stale   staleThinking
}

func newOpenAI(endpoint Endpoint) *openAI {
	model, spoken := &openAI{Endpoint: endpoint}, endpoint.knownDialect()
	if base, asked := strings.CutSuffix(endpoint.BaseURL, responsesRoute); asked {
		model.BaseURL, spoken = base, spoken|speaksResponses
	}
	model.dialect.Store(uint32(spoken))
	return model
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
		// Each round adds to the dialect, so there are only a few, and none for later requests.
		for {
			spoken, send := dialect(m.dialect.Load()), m.chat
			if spoken.has(speaksResponses) {
				send = m.respond
			}
			if spoken.has(refusesTemperature) {
				prompt.Temperature = nil
			}
			reply, err := send(ctx, prompt, facts, spoken, func() *replyBuilder { return newReplyBuilder(request, emit) })
			// The tab's runtime breaks off where one of the likeliest tokens is only a part of a character.
			if prompt.Likeliest > 0 && complainsOf(err, "invalid utf-8") {
				prompt.Likeliest = 0
				continue
			}
			learned := lesson(err, prompt, spoken) &^ spoken
			if learned == 0 || reply.Text+reply.Thinking != "" {
				return reply, err
			}
			m.dialect.Or(uint32(learned))
		}
	})
}

func (m *openAI) chat(ctx context.Context, prompt Request, facts serverFacts, spoken dialect, newReply func() *replyBuilder) (Reply, error) {
	body, err := m.requestBody(prompt, facts, spoken)
	if err != nil {
		return Reply{}, err
	}
	stream := &openAIStream{endpoint: m.Endpoint, reply: newReply(), keepsAllReasoning: spoken.has(demandsReasoning)}
	reply, err := m.receive(ctx, "/chat/completions", body, stream, stream.reply)
	if stream.reasoning.Len() > 0 {
		m.dialect.Or(uint32(writesReasoning))
	}
	return reply, err
}

func (m *openAI) respond(ctx context.Context, prompt Request, facts serverFacts, spoken dialect, newReply func() *replyBuilder) (Reply, error) {
	send := func() (Reply, error) {
		prompt.Messages = m.stale.without(prompt.Messages)
		body, err := responsesBody(prompt, m.Model, facts, spoken)
		if err != nil {
			return Reply{}, err
		}
		stream := &responsesStream{endpoint: m.Endpoint, reply: newReply(), maxTokens: body.MaxTokens}
		return m.receive(ctx, responsesRoute, body, stream, stream.reply)
	}
	history := prompt.Messages
	reply, err := send()
	if reply.Text+reply.Thinking == "" && complainsOf(err, "could not be verified", "of type 'reasoning'", "not persisted") && m.stale.refuse(history, holdsItems) {
		return send()
	}
	return reply, err
}
