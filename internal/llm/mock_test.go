package llm_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"alcove/internal/llm"
	"alcove/internal/llm/nethttp"
)

// script gives each path its answers in turn, and the last one for good. An answer may start with a status.
type script map[string][]string

// mock is a server of any API.
type mock struct {
	llm.Endpoint
	mu     sync.Mutex
	bodies map[string][]string
	header http.Header // of the latest request
}

func startMock(t *testing.T, provider string, answers script) *mock {
	t.Helper()
	m := &mock{bodies: map[string][]string{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.mu.Lock()
		defer m.mu.Unlock()
		path := r.URL.Path
		m.bodies[path], m.header = append(m.bodies[path], string(body)), r.Header
		if len(answers[path]) == 0 {
			http.NotFound(w, r)
			return
		}
		answer := answers[path][min(len(m.bodies[path]), len(answers[path]))-1]
		head, rest, _ := strings.Cut(answer, " ")
		if status, err := strconv.Atoi(head); err == nil {
			w.WriteHeader(status)
			answer = rest
		}
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(server.Close)
	m.Endpoint = llm.Endpoint{Provider: provider, BaseURL: server.URL, Model: "m", Transport: nethttp.Transport{}}
	return m
}

func (m *mock) sent(path string) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.bodies[path]
}

func wantSame(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

// outline is a reply's text and calls, with the first words of each problem.
func outline(reply llm.Reply) string {
	out := reply.Text
	for _, call := range reply.Calls {
		problem, _, _ := strings.Cut(call.Problem, ",")
		out += "|" + call.Name + string(call.Args) + problem
	}
	return out
}

// streamed also returns the text of the deltas.
func streamed(t *testing.T, model llm.Model, request llm.Request) (reply llm.Reply, shown string) {
	t.Helper()
	reply, err := model.Complete(t.Context(), request, func(delta llm.Delta) { shown += delta.Text })
	if err != nil {
		t.Fatal(err)
	}
	return reply, shown
}

type failureCase struct {
	answer, cause, text string
	retry               bool
}

func checkFailures(t *testing.T, provider, path string, cases []failureCase) {
	t.Helper()
	for _, test := range cases {
		server := startMock(t, provider, script{path: {test.answer}})
		reply, err := open(t, server.Endpoint).Complete(t.Context(), ask(), nil)
		if got := failureOf(t, err); got.Cause != test.cause || got.Retryable() != test.retry || outline(reply) != test.text || len(server.sent(path)) != 1 {
			t.Errorf("got %#v and %+v, want %+v", got, reply, test)
		}
	}
}
