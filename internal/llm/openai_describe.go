package llm

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
)

// serverFacts is what a server has told of itself.
type serverFacts struct {
	Info
	llama      bool // it takes llama.cpp's own request fields
	router     bool // it is llama.cpp with many models, which it loads on demand
	dropsTools bool // its chat template silently leaves out tools or past calls
	// ollama stands in if the server is one: its compatible API silently drops what does not fit.
	ollama *ollama
}

// hostedAPIs are known to be no local server, so they are spared the questions that find one out.
var hostedAPIs = []string{
	hostOpenAI, hostOpenRouter, hostGemini, hostDeepSeek, "api.anthropic.com",
	"api.groq.com", "api.mistral.ai", "api.together.xyz", "api.x.ai",
}

type listedModel struct {
	ID            string
	MaxModelLen   int `json:"max_model_len"`
	ContextLength int `json:"context_length"`
	// Servers disagree on the types of these.
	Aliases      any
	Owner        any `json:"owned_by"`
	Status       any // in llama.cpp's router an object, with value and args
	Architecture any // there and on OpenRouter an object, with input_modalities and output_modalities
	Takes        any `json:"supported_parameters"`
	Meta         struct {
		Parameters int64 `json:"n_params"`
	}
}

// lists reports whether a JSON value is a list that holds word.
func lists(value any, word string) bool {
	list, _ := value.([]any)
	return slices.Contains(list, any(word))
}

// omits is true only of a list without the word, and not where there is no list.
func omits(value any, word string) bool {
	_, isList := value.([]any)
	return isList && !lists(value, word)
}

func fieldOf(value any, name string) any {
	object, _ := value.(map[string]any)
	return object[name]
}

func (l listedModel) offer() offer {
	one, args := offer{l.ID, fitnessByName(l.ID)}, fieldOf(l.Status, "args")
	switch {
	case one.fitness == cannotChat:
	case omits(fieldOf(l.Architecture, "output_modalities"), "text"), lists(args, "--embeddings"), lists(args, "--reranking"):
		one.fitness = cannotChat
	case omits(l.Takes, "tools"):
		one.fitness = lacksTools
	case fieldOf(l.Status, "value") == "loaded":
		one.fitness = isLoaded
	}
	return one
}

// Describe implements Model.
func (m *openAI) Describe(ctx context.Context) (Info, error) {
	facts, err := m.facts(ctx)
	return facts.Info, err
}

func (m *openAI) list(ctx context.Context) ([]offer, error) {
	models, err := m.models(ctx)
	return xslices.Map(models, listedModel.offer), err
}

func (m *openAI) models(ctx context.Context) ([]listedModel, error) {
	var list struct {
		Object string
		Data   []listedModel
	}
	err := m.fetchJSON(ctx, m.get(m.BaseURL+"/models"), &list)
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
	if inTab || facts.Window == 0 && !m.isAt(hostedAPIs...) {
		if err := m.identify(ctx, &facts); err != nil {
			return serverFacts{}, err
		}
	}
	facts.Blind = facts.Blind || inTab
	if !inTab { // the user can load another model into the tab at any time
		m.known.Store(&facts)
	}
	return facts, nil
}

// identify asks the questions of each local server in turn, until one is answered.
func (m *openAI) identify(ctx context.Context, facts *serverFacts) error {
	if err := m.readLlamaProps(ctx, facts); err != nil || facts.llama {
		if err == nil && facts.router && facts.Parameters == 0 { // the list has the size only now that the model is loaded
			loaded := serverFacts{}
			err = m.readModelList(ctx, &loaded)
			facts.Parameters = loaded.Parameters
		}
		facts.Constrains = facts.llama
		return err
	}
	if err := m.readLMStudio(ctx, facts); err != nil || facts.Window > 0 {
		return err
	}
	var ollama struct{ Version string }
	err := m.probe(ctx, "/api/version", &ollama)
	if ollama.Version != "" {
		facts.ollama = newOllama(m.Endpoint)
		facts.Info, err = facts.ollama.Describe(ctx)
	}
	return err
}

func (m *openAI) readModelList(ctx context.Context, facts *serverFacts) error {
	models, err := m.models(ctx)
	for _, model := range models {
		facts.router = model.Owner == "llamacpp" && fieldOf(model.Status, "value") != nil
		// A server with one model answers to any name.
		if model.ID == m.Model || lists(model.Aliases, m.Model) || len(models) == 1 {
			facts.Window = cmp.Or(model.MaxModelLen, model.ContextLength)
			facts.Parameters = model.Meta.Parameters
			facts.Blind = omits(fieldOf(model.Architecture, "input_modalities"), "image")
		}
	}
	return ifForetelling(err)
}

func (m *openAI) readLlamaProps(ctx context.Context, facts *serverFacts) error {
	var props struct {
		Settings *struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Slots      int            `json:"total_slots"`
		Caps       map[string]any `json:"chat_template_caps"`
		Modalities struct{ Vision *bool }
	}
	path := "/props"
	if m.Provider != providerTab && m.Model != "" {
		path += "?model=" + url.QueryEscape(m.Model) // for llama.cpp's router
	}
	var err error
	switch {
	case !facts.router:
		err = m.probe(ctx, path, &props)
	case m.Model == "": // the router would describe itself, with a context of 0
		err = m.noSuchModel()
	default: // this loads the model, and a failure must not be kept as "size unknown"
		err = m.fetchJSONWithin(ctx, loadPatience, m.get(strings.TrimSuffix(m.BaseURL, "/v1")+path), &props)
	}
	if props.Settings != nil {
		facts.llama, facts.Window, facts.Blind = true, props.Settings.Window, denied(props.Modalities.Vision)
		facts.Slots = props.Slots
	}
	facts.dropsTools = props.Caps["supports_tools"] == false || props.Caps["supports_tool_calls"] == false
	return err
}

func (m *openAI) readLMStudio(ctx context.Context, facts *serverFacts) error {
	var list struct {
		Models []struct {
			Key          string
			Capabilities struct{ Vision *bool }
			Loaded       []struct {
				ID     string
				Config struct {
					Window int `json:"context_length"`
				}
			} `json:"loaded_instances"`
		}
	}
	err := m.probe(ctx, "/api/v1/models", &list)
	for _, model := range list.Models {
		if model.Key == m.Model {
			facts.Blind = denied(model.Capabilities.Vision)
		}
		for _, instance := range model.Loaded {
			if instance.ID == m.Model || model.Key == m.Model && facts.Window == 0 {
				facts.Window, facts.Blind = instance.Config.Window, denied(model.Capabilities.Vision)
			}
		}
	}
	return err
}
