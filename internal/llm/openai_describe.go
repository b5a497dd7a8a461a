package llm

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
)

// serverFacts is what a server has told of itself.
type serverFacts struct {
	Info
	llama      bool // it takes llama.cpp's own request fields
	dropsTools bool // its chat template silently leaves out tools or past calls
}

type listedModel struct {
	ID            string
	MaxModelLen   int `json:"max_model_len"`
	ContextLength int `json:"context_length"`
	Meta          struct {
		Parameters int64 `json:"n_params"`
	}
}

// Describe implements Model.
func (m *openAI) Describe(ctx context.Context) (Info, error) {
	facts, err := m.facts(ctx)
	return facts.Info, err
}

func (m *openAI) list(ctx context.Context) ([]string, error) {
	models, err := m.models(ctx)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(models))
	for i, model := range models {
		names[i] = model.ID
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func (m *openAI) models(ctx context.Context) ([]listedModel, error) {
	var list struct {
		Object string
		Data   []listedModel
	}
	err := m.getJSON(ctx, m.BaseURL+"/models", m.header(), &list)
	if err == nil && list.Data == nil && list.Object != "list" {
		return nil, m.notAnAPI()
	}
	return list.Data, err
}

func (m *openAI) facts(ctx context.Context) (serverFacts, error) {
	if known := m.known.Load(); known != nil {
		return *known, nil
	}
	inTab := m.Provider == providerTab
	facts := serverFacts{llama: inTab}
	if err := m.readModelList(ctx, &facts); err != nil {
		return serverFacts{}, err
	}
	if inTab || facts.Window == 0 {
		if err := m.readLlamaProps(ctx, &facts); err != nil {
			return serverFacts{}, err
		}
	}
	if !facts.llama && facts.Window == 0 {
		if err := m.readLMStudio(ctx, &facts); err != nil {
			return serverFacts{}, err
		}
	}
	facts.Constrains = facts.llama
	if !inTab { // the user can load another model into the tab at any time
		m.known.Store(&facts)
	}
	return facts, nil
}

func (m *openAI) readModelList(ctx context.Context, facts *serverFacts) error {
	models, err := m.models(ctx)
	if failure, ok := errors.AsType[*Error](err); ok && !foretellsFailure(failure) {
		return nil
	}
	for _, model := range models {
		// A server with one model answers to any name.
		if model.ID == m.Model || len(models) == 1 {
			facts.Window = cmp.Or(model.MaxModelLen, model.ContextLength)
			facts.Parameters = model.Meta.Parameters
		}
	}
	return err
}

// foretellsFailure reports whether a chat request would fail as the list of models did.
func foretellsFailure(failure *Error) bool {
	switch failure.Cause {
	case CauseDown, CauseCORS, CauseLocalNetwork:
		return true
	}
	return failure.Status == 401 || isPassing(failure)
}

// isPassing reports whether the server may know more in a moment, as llama.cpp does once it has loaded.
func isPassing(failure *Error) bool { return failure.Retryable() && failure.Status != 500 }

// probe reads a page that only some servers have. To lack it is no error, however that is expressed.
func (m *openAI) probe(ctx context.Context, path string, value any) error {
	err := m.getJSON(ctx, strings.TrimSuffix(m.BaseURL, "/v1")+path, m.header(), value)
	if failure, ok := errors.AsType[*Error](err); ok && !isPassing(failure) {
		return nil
	}
	return err
}

func (m *openAI) readLlamaProps(ctx context.Context, facts *serverFacts) error {
	var props struct {
		Settings *struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Caps map[string]any `json:"chat_template_caps"`
	}
	path := "/props"
	if m.Provider != providerTab && m.Model != "" {
		path += "?model=" + url.QueryEscape(m.Model) // for llama.cpp's router
	}
	err := m.probe(ctx, path, &props)
	if props.Settings != nil {
		facts.llama, facts.Window = true, props.Settings.Window
	}
	facts.dropsTools = props.Caps["supports_tools"] == false || props.Caps["supports_tool_calls"] == false
	return err
}

func (m *openAI) readLMStudio(ctx context.Context, facts *serverFacts) error {
	var list struct {
		Models []struct {
			Key    string
			Loaded []struct {
				ID     string
				Config struct {
					Window int `json:"context_length"`
				}
			} `json:"loaded_instances"`
		}
	}
	err := m.probe(ctx, "/api/v1/models", &list)
	for _, model := range list.Models {
		for _, instance := range model.Loaded {
			if instance.ID == m.Model || model.Key == m.Model && facts.Window == 0 {
				facts.Window = instance.Config.Window
			}
		}
	}
	return err
}
