package llm

import (
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
)

// ollamaWindow is twice Ollama's own default, and still fits beside a small model in a laptop's memory.
const ollamaWindow = 8192

type ollamaFacts struct {
	Info
	lacksTools, thinks bool
}

// ollamaList is the answer of both /api/tags and /api/ps.
type ollamaList struct{ Models []ollamaListed }

type ollamaListed struct {
	Name         string
	Window       int `json:"context_length"`
	Capabilities []string
	Details      struct{ Family string }
}

func (l ollamaListed) offer() offer {
	switch {
	case l.Capabilities == nil && strings.HasSuffix(l.Details.Family, "bert"), l.Capabilities != nil && !slices.Contains(l.Capabilities, "completion"):
		return offer{l.Name, cannotChat}
	case l.Capabilities == nil:
		return offer{l.Name, fitnessByName(l.Name)}
	case !slices.Contains(l.Capabilities, "tools"):
		return offer{l.Name, lacksTools}
	}
	return offer{l.Name, mayChat}
}

// ollamaShown is the answer of /api/show.
type ollamaShown struct {
	Capabilities []string
	Parameters   string         // the Modelfile's settings, one to a line
	Info         map[string]any `json:"model_info"`
}

// Describe implements Model.
func (m *ollama) Describe(ctx context.Context) (Info, error) {
	facts, err := m.facts(ctx)
	return facts.Info, err
}

func (m *ollama) list(ctx context.Context) ([]offer, error) {
	var list ollamaList
	if err := m.fetchJSON(ctx, m.get(m.BaseURL+"/api/tags"), &list); err != nil {
		return nil, err
	}
	if list.Models == nil {
		return nil, m.notAnAPI()
	}
	return xslices.Map(list.Models, ollamaListed.offer), nil
}

// facts are kept, so the window never changes: Ollama would load the model again.
func (m *ollama) facts(ctx context.Context) (ollamaFacts, error) {
	if known := m.known.Load(); known != nil {
		return *known, nil
	}
	var shown ollamaShown
	err := m.fetchJSON(ctx, m.post(m.BaseURL+"/api/show", []byte(`{"model":`+jsonString(m.Model)+"}")), &shown)
	if failure, ok := errors.AsType[*Error](err); ok && failure.Cause == CauseModel || ifForetelling(err) != nil {
		return ollamaFacts{}, err
	}
	parameters, _ := shown.Info["general.parameter_count"].(float64)
	facts := ollamaFacts{
		Info:       Info{Window: m.Window, Parameters: int64(parameters), Constrains: true},
		lacksTools: shown.Capabilities != nil && !slices.Contains(shown.Capabilities, "tools"), // old versions list none
		thinks:     slices.Contains(shown.Capabilities, "thinking"),
	}
	facts.Blind = shown.Capabilities != nil && !slices.Contains(shown.Capabilities, "vision")
	if shown.Capabilities == nil {
		if facts.Constrains, err = m.takesSchemas(ctx); err != nil {
			return ollamaFacts{}, err
		}
	}
	if facts.Window == 0 {
		if facts.Window, err = m.defaultWindow(ctx, shown); err != nil {
			return ollamaFacts{}, err
		}
	}
	m.known.Store(&facts)
	return facts, nil
}

// takesSchemas is false before version 0.5, where format can only be the word "json". A build from source is 0.0.0.
func (m *ollama) takesSchemas(ctx context.Context) (bool, error) {
	var about struct{ Version string }
	err := m.probe(ctx, "/api/version", &about)
	minor, early := strings.CutPrefix(about.Version, "0.")
	return !early || leadingNumber(minor) == 0 || leadingNumber(minor) >= 5, err
}

// defaultWindow grows to a size that the user has set up in Ollama, and stops at what the model was trained for.
func (m *ollama) defaultWindow(ctx context.Context, shown ollamaShown) (int, error) {
	_, setting, _ := strings.Cut(shown.Parameters, "num_ctx")
	window := max(leadingNumber(setting), ollamaWindow) // most Modelfiles set none

	var loaded ollamaList
	err := m.probe(ctx, "/api/ps", &loaded)
	for _, model := range loaded.Models {
		if strings.EqualFold(model.Name, m.Model) || strings.EqualFold(model.Name, m.Model+":latest") {
			window = max(window, model.Window)
		}
	}
	architecture, _ := shown.Info["general.architecture"].(string)
	if trained, _ := shown.Info[architecture+".context_length"].(float64); trained >= 1 {
		window = min(window, int(trained))
	}
	return window, err
}
