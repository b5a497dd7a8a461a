package llm_test

import (
	"fmt"
	"testing"

	"alcove/internal/llm"
)

// routed is a model as llama.cpp's router lists it.
func routed(id, status, rest string) string {
	return `{"id":"` + id + `","aliases":["short-` + id + `"],"owned_by":"llamacpp","status":{"value":"` + status + `","args":["llama-server"]}` + rest + "}"
}

func TestTheSuggestedModelCanChat(t *testing.T) {
	for _, test := range []struct{ provider, list, want string }{
		{"openai", `{"data":[{"id":"babbage-002"},{"id":"dall-e-3"},{"id":"gpt-5"},{"id":"gpt-4o-mini-tts"}]}`, "[gpt-5 babbage-002 dall-e-3 gpt-4o-mini-tts] gpt-5"},
		{"openai", `{"data":[{"id":"models/aqa"},{"id":"models/embedding-001"},{"id":"models/gemini-3"}]}`, "[models/gemini-3 models/aqa models/embedding-001] models/gemini-3"},
		{"openai", `{"data":[{"id":"text-embedding-nomic-embed-text-v1.5"}]}`, "[text-embedding-nomic-embed-text-v1.5] "},
		{"openai", `{"data":[{"id":"a","architecture":{"output_modalities":["image"]}},{"id":"b","supported_parameters":["seed"]},{"id":"c","supported_parameters":["tools"]}]}`, "[b c a] c"},
		{"openai", `{"data":[{"id":"a","status":{"value":"loaded","args":["--embeddings"]}},` + routed("b", "unloaded", "") + "," + routed("c", "loaded", "") + "]}", "[b c a] c"},
		{"ollama", `{"models":[{"name":"a","details":{"family":"nomic-bert"}},{"name":"b","capabilities":["embedding"]},{"name":"c"}]}`, "[c a b] c"},
	} {
		server := startMock(t, test.provider, script{"/v1/models": {test.list}, "/api/tags": {test.list}})
		names, suggested, err := llm.ListModels(t.Context(), server.Endpoint)
		if err != nil {
			t.Error(err)
		}
		wantSame(t, fmt.Sprintf("%s %s", names, suggested), test.want)
	}
}

func TestARoutedModelIsDescribedOnceItHasLoaded(t *testing.T) {
	unloaded := `{"data":[` + routed("m", "unloaded", "") + "," + routed("n", "unloaded", "") + "]}"
	server := startMock(t, "openai", script{
		"/v1/models": {unloaded, unloaded, unloaded, `{"data":[` + routed("m", "loaded", `,"meta":{"n_ctx":4096,"n_ctx_train":8192,"n_params":7}`) + "," + routed("n", "unloaded", "") + "]}"},
		"/props":     {refused("model is not loaded"), `{"default_generation_settings":{"n_ctx":4096},"total_slots":4}`},
	})
	endpoint := server.Endpoint
	var model llm.Model
	for _, endpoint.Model = range []string{"", "short-m"} {
		model = open(t, endpoint)
		if _, err := model.Describe(t.Context()); failureOf(t, err).Cause != llm.CauseModel {
			t.Errorf("%q gave %v", endpoint.Model, err)
		}
	}
	if info, err := model.Describe(t.Context()); err != nil || info != (llm.Info{Window: 4096, Parameters: 7, Constrains: true, Slots: 4}) {
		t.Errorf("%+v, %v", info, err)
	}
}
