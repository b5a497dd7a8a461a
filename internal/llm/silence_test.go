package llm_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"alcove/internal/llm"
)

// The clock in a synctest bubble is simulated, so these waits take no time and can be compared exactly.

// slowServer answers a chat request with a piece after each pause, and then says nothing more. It has no other page.
func slowServer(base string, pause time.Duration, pieces ...string) llm.Endpoint {
	return llm.Endpoint{Provider: "openai", BaseURL: base, Transport: transportFunc(func(ctx context.Context, r llm.HTTPRequest) (*llm.HTTPResponse, error) {
		if !strings.HasSuffix(r.URL, "/chat/completions") {
			return &llm.HTTPResponse{Status: 404, Body: io.NopCloser(strings.NewReader(""))}, nil
		}
		if len(pieces) == 0 {
			return neverAnswers(ctx, r)
		}
		body, writer := io.Pipe()
		context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
		go func() {
			for _, piece := range pieces {
				time.Sleep(pause)
				_, _ = io.WriteString(writer, piece)
			}
		}()
		return &llm.HTTPResponse{Status: 200, Body: body}, nil
	})}
}

func neverAnswers(ctx context.Context, _ llm.HTTPRequest) (*llm.HTTPResponse, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func wantSilenceAfter(t *testing.T, want time.Duration, request func() error) {
	t.Helper()
	start := time.Now()
	failure := failureOf(t, request())
	if waited := time.Since(start); failure.Cause != llm.CauseSilent || failure.Retryable() || waited.Truncate(10*time.Second) != want {
		t.Errorf("%#v after %v, want %v", failure, waited, want)
	}
}

func TestASilentServerIsReportedAndThenGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var reports []time.Duration
		var reply llm.Reply
		asking := func(endpoint llm.Endpoint, promptBytes int) func() error {
			model := open(t, endpoint)
			return func() (err error) {
				request := llm.Request{Messages: []llm.Message{{Role: llm.User, Text: strings.Repeat("a", promptBytes)}}}
				reply, err = model.Complete(t.Context(), request, func(delta llm.Delta) {
					if delta.Silence != nil {
						reports = append(reports, delta.Silence.For)
					}
				})
				return err
			}
		}
		local := asking(slowServer("localhost:1", 0), 1)
		wantSilenceAfter(t, 2*time.Minute, local)
		if len(reports) != 8 || reports[0] != 15*time.Second {
			t.Errorf("the reports came at %v", reports)
		}
		wantSilenceAfter(t, 4*time.Minute, local)
		wantSilenceAfter(t, 12*time.Minute, asking(slowServer("localhost:1", 0), 24000))
		wantSilenceAfter(t, 5*time.Minute, asking(slowServer("api.mistral.ai", 0), 24000))
		wantSilenceAfter(t, 2*time.Minute, asking(slowServer("localhost:1", 0, sse(delta(`"content":"Hi."`))), 24000))
		wantSame(t, reply.Text, "Hi.")
	})
}

func TestASlowServerIsWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := slowServer("localhost:1", 100*time.Second, ":\n\n", ":\n\n", sse(delta(`"content":"Hi."`)), ":\n\n", sse("[DONE]"))
		wantSame(t, complete(t, open(t, server), ask()).Text, "Hi.")
	})
}

func TestAskingASilentServerForFactsEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, provider := range llm.Providers {
			endpoint := llm.Endpoint{Provider: provider, BaseURL: "localhost:1", Transport: transportFunc(neverAnswers)}
			wantSilenceAfter(t, 20*time.Second, func() error {
				_, _, err := llm.ListModels(t.Context(), endpoint)
				return err
			})
			wantSilenceAfter(t, 20*time.Second, func() error {
				_, err := open(t, endpoint).Describe(t.Context())
				return err
			})
		}
	})
}
