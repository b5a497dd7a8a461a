package llm

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"sync/atomic"

	"alcove/internal/platform/xslices"
)

const (
	anthropicSafeOutput = 8192  // for a model that the server says nothing of
	anthropicMaxOutput  = 32000 // some models count it against the window, so no more is asked for unbidden
)

// anthropic is a model behind the Messages API.
type anthropic struct {
	Endpoint
	known atomic.Pointer[anthropicModel]
	tools toolSupport
	stale staleThinking
}

type anthropicModel struct {
	ID           string
	Window       int `json:"max_input_tokens"`
	MaxTokens    int `json:"max_tokens"`
	Capabilities struct {
		Images   struct{ Supported *bool } `json:"image_input"`
		Thinking struct {
			Types struct{ Adaptive struct{ Supported bool } }
		}
	}
}

func newAnthropic(endpoint Endpoint) *anthropic {
	endpoint.BaseURL = trimRoutes(endpoint.BaseURL, "/messages", "/v1") + "/v1"
	return &anthropic{Endpoint: endpoint}
}

// Complete implements Model.
func (m *anthropic) Complete(ctx context.Context, request Request, emit func(Delta)) (Reply, error) {
	model, err := m.facts(ctx)
	if err != nil {
		return Reply{}, err
	}
	if request.hasCallsButNoTools() { // its history is rewritten, which voids the signatures
		request.Messages = withoutThinking(request.Messages, thinkingIn(request.Messages, holdsBlocks))
	}
	send := func(prompt Request) (Reply, error) {
		prompt.Messages = m.stale.without(prompt.Messages)
		stream := &anthropicStream{endpoint: m.Endpoint, reply: newReplyBuilder(request, emit)}
		return m.receive(ctx, "/messages", anthropicBody(prompt, m.Model, model), stream, stream.reply)
	}
	reply, err := m.tools.chat(request, false, send)
	failure, failed := errors.AsType[*Error](err)
	if failed && failure.Status == 400 && reply.Text+reply.Thinking == "" && complainsOf(err, "signature", "thinking") &&
		m.stale.refuse(request.Messages, holdsBlocks) {
		return m.tools.chat(request, false, send)
	}
	return reply, err
}

// Describe implements Model.
func (m *anthropic) Describe(ctx context.Context) (Info, error) {
	model, err := m.facts(ctx)
	return Info{Window: model.Window, Blind: denied(model.Capabilities.Images.Supported)}, err
}

func (m *anthropic) list(ctx context.Context) ([]offer, error) {
	models, err := m.models(ctx)
	return xslices.Map(models, func(model anthropicModel) offer { return offer{model.ID, mayChat} }), err
}

func (m *anthropic) models(ctx context.Context) ([]anthropicModel, error) {
	var list struct{ Data []anthropicModel }
	err := m.fetchJSON(ctx, m.get(m.BaseURL+"/models?limit=1000"), &list)
	if err == nil && list.Data == nil {
		return nil, m.notAnAPI()
	}
	return list.Data, err
}

func (m *anthropic) facts(ctx context.Context) (model anthropicModel, err error) {
	if known := m.known.Load(); known != nil {
		return *known, nil
	}
	models, err := m.models(ctx)
	if i := slices.IndexFunc(models, func(listed anthropicModel) bool { return listed.ID == m.Model }); i >= 0 {
		model = models[i]
	} else if err == nil { // the list leaves out aliases
		err = m.probe(ctx, "/v1/models/"+url.PathEscape(m.Model), &model)
	}
	if ifForetelling(err) != nil {
		return anthropicModel{}, err
	}
	m.known.Store(&model)
	return model, nil
}

func (m anthropicModel) outputLimit(asked int) int {
	return min(cmp.Or(asked, anthropicMaxOutput), cmp.Or(m.MaxTokens, anthropicSafeOutput))
}
