package llm_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"alcove/internal/llm"
	"alcove/internal/llm/llmtest"
	"alcove/internal/llm/nethttp"
)

type transportFunc func(context.Context, llm.HTTPRequest) (*llm.HTTPResponse, error)

func (f transportFunc) Do(ctx context.Context, request llm.HTTPRequest) (*llm.HTTPResponse, error) {
	return f(ctx, request)
}

func failureOf(t *testing.T, err error) *llm.Error {
	t.Helper()
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok {
		t.Fatalf("got %v, want an *llm.Error", err)
	}
	return failure
}

func TestDescribe(t *testing.T) {
	for _, test := range []struct {
		path, body string
		want       llm.Info
	}{
		{"/v1/models", "", llm.Info{}},
		{"/props", `{"error":"Unexpected endpoint"}`, llm.Info{}},
		{"/props", `{"default_generation_settings":{"n_ctx":1}}`, llm.Info{Window: 1, Constrains: true}},
		{"/v1/models", `{"data":[{"id":"scripted","max_model_len":2},{"id":"b","max_model_len":9}]}`, llm.Info{Window: 2}},
		{"/v1/models", `{"data":[{"id":"b","context_length":3,"meta":{"n_params":3000000000}}]}`, llm.Info{Window: 3, Parameters: 3e9}},
		{"/api/v1/models", `{"models":[{"key":"scripted","max_context_length":9,"loaded_instances":[{"config":{"context_length":4}}]}]}`, llm.Info{Window: 4}},
	} {
		server := llmtest.Start(t)
		server.Serve(test.path, test.body)
		model := open(t, endpointOf(server))
		for range 2 {
			if got, err := model.Describe(t.Context()); err != nil || got != test.want {
				t.Errorf("%s gave %+v, %v", test.body, got, err)
			}
			server.RequireKey("the answer is kept")
		}
	}
}

func TestTabIsAskedAnewEachTime(t *testing.T) {
	server := llmtest.Start(t, llmtest.Say("Hi."))
	model := open(t, llm.Endpoint{Provider: "tab", Transport: transportFunc(func(ctx context.Context, r llm.HTTPRequest) (*llm.HTTPResponse, error) {
		r.URL = strings.TrimSuffix(server.URL, "/v1") + strings.TrimPrefix(r.URL, "tab:")
		return nethttp.Transport{}.Do(ctx, r)
	})})
	for _, window := range []int{2048, 8192} {
		server.LookLike(llmtest.Llama{Window: window, Parameters: 7})
		if got, err := model.Describe(t.Context()); err != nil || got != (llm.Info{Window: window, Parameters: 7, Constrains: true, Blind: true}) {
			t.Errorf("%+v, %v", got, err)
		}
	}
	if reply := complete(t, model, ask()); reply.Text != "Hi." {
		t.Errorf("%+v", reply)
	}
}

func TestListModels(t *testing.T) {
	server := llmtest.Start(t)
	server.RequireKey("k-1")
	endpoint := endpointOf(server)
	for _, endpoint.APIKey = range []string{"", "k-2", "k\n1"} {
		if _, _, err := llm.ListModels(t.Context(), endpoint); failureOf(t, err).Cause != llm.CauseKey {
			t.Errorf("key %q gave %v", endpoint.APIKey, err)
		}
	}
	endpoint.APIKey = " k-1\n"
	if names, _, err := llm.ListModels(t.Context(), endpoint); !slices.Equal(names, []string{llmtest.Model}) {
		t.Errorf("%q, %v", names, err)
	}
	server.Serve("/v1/models", "<html>")
	if _, _, err := llm.ListModels(t.Context(), endpoint); failureOf(t, err).Cause != llm.CauseAddress {
		t.Error(err)
	}
}

func TestFailures(t *testing.T) {
	elsewhere := llmtest.Start(t, llmtest.Say("Got it."))
	for _, test := range []struct {
		step        llmtest.Step
		cause, text string
		retry       bool
		wait        time.Duration
	}{
		{step: llmtest.Status(401, "Incorrect key: sk-secret"), cause: llm.CauseKey},
		{step: llmtest.Raw(400, `[{"error":{"message":"API key not valid"}}]`), cause: llm.CauseKey},
		{step: llmtest.Status(404, "model 'x' not found"), cause: llm.CauseModel},
		{step: llmtest.Raw(404, "404 page not found"), cause: llm.CauseAddress},
		{step: llmtest.Raw(200, "<html>"), cause: llm.CauseAddress},
		{step: llmtest.Raw(307, "", "Location", elsewhere.URL+"/chat/completions"), cause: llm.CauseAddress},
		{step: llmtest.Status(400, "the request exceeds the available context size"), cause: llm.CauseOverflow},
		{step: llmtest.Status(400, "bad field"), cause: llm.CauseServer},
		{step: llmtest.Status(503, "Loading model"), cause: llm.CauseServer, retry: true},
		{step: llmtest.Status(429, "slow down", "Retry-After", "2"), cause: llm.CauseBusy, retry: true, wait: 2 * time.Second},
		{step: llmtest.Events(delta(`"content":"Hi."`), `{"error":{"code":429}}`), cause: llm.CauseBusy, retry: true, text: "Hi."},
		{step: llmtest.Events(`{"error":"maximum context length is 9"}`), cause: llm.CauseOverflow},
		{step: llmtest.Events(`{"choices":[{"del`), cause: llm.CauseDropped, retry: true},
		{step: llmtest.Raw(200, "data: "+delta(`"content":"Hi."`)+"\n\n"), cause: llm.CauseDropped, retry: true, text: "Hi."},
		{step: llmtest.Drop("Hi.\n" + readMarked), cause: llm.CauseDropped, retry: true, text: "Hi.\n"},
	} {
		endpoint := endpointOf(llmtest.Start(t, test.step))
		endpoint.APIKey = "sk-secret"
		reply, err := open(t, endpoint).Complete(t.Context(), ask(), nil)
		if got := failureOf(t, err); got.Cause != test.cause || got.Retryable() != test.retry || got.RetryAfter != test.wait ||
			strings.Contains(got.Message, endpoint.APIKey) || reply.Text != test.text || len(reply.Calls) > 0 {
			t.Errorf("got %#v and %+v, want %+v", got, reply, test)
		}
	}
	if len(elsewhere.Requests()) > 0 {
		t.Error("a redirect to another server was followed")
	}
}

func TestAdviceFitsTheServer(t *testing.T) {
	for _, test := range []struct {
		err                 error
		port, cause, advice string
	}{
		{llm.ErrUnreachable, "8080", llm.CauseDown, "llama-server"},
		{llm.ErrUnreachable, "9931", llm.CauseDown, "port 8080"},
		{llm.ErrCORS, "11434", llm.CauseCORS, "OLLAMA_ORIGINS=https://page.example"},
		{llm.ErrCORS, "9", llm.CauseCORS, "origin https://page.example"},
		{llm.ErrLocalNetwork, "1234", llm.CauseLocalNetwork, "site settings"},
	} {
		fail := func(context.Context, llm.HTTPRequest) (*llm.HTTPResponse, error) {
			return nil, fmt.Errorf("fetch: %w", test.err)
		}
		endpoint := llm.Endpoint{Provider: "openai", BaseURL: "localhost:" + test.port, Origin: "https://page.example", Transport: transportFunc(fail)}
		_, err := open(t, endpoint).Describe(t.Context())
		if got := failureOf(t, err); got.Cause != test.cause || !strings.Contains(got.Message, test.advice) {
			t.Errorf("%#v", got)
		}
	}
}

func TestCancelKeepsTheTextSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reply, err := open(t, endpointOf(llmtest.Start(t, llmtest.Hang("Hi.")))).Complete(ctx, ask(), func(llm.Delta) { cancel() })
	if !errors.Is(err, context.Canceled) || reply.Text != "Hi." {
		t.Errorf("%+v, %v", reply, err)
	}
}
