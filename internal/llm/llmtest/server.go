// Package llmtest is a scripted OpenAI-compatible server on loopback, for tests.
package llmtest

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Model is the name of the one model that the server lists.
const Model = "scripted"

// Server answers each chat request with the next step, and with status 400 when none is left.
type Server struct {
	URL string // ends in /v1

	ended    chan struct{}
	mu       sync.Mutex
	steps    []Step
	answer   func(Request) (Step, bool)
	requests []Request
	pages    map[string]string
	key      string
	noCORS   bool
}

// Request is a chat request as it arrived.
type Request struct {
	Header   http.Header `json:"-"`
	Body     string      `json:"-"`
	Model    string
	Messages []Message
	Tools    []struct{ Function Function }
	Grammar  string
}

// Message is one message of a Request, the system prompt included.
type Message struct {
	Role       string
	Content    string
	Images     []string `json:"-"` // their URLs
	ToolCallID string   `json:"tool_call_id"`
	ToolCalls  []struct {
		ID       string
		Function Function
	} `json:"tool_calls"`
}

// UnmarshalJSON takes content as a string or as a list of parts.
func (m *Message) UnmarshalJSON(data []byte) error {
	type plain Message
	var parted struct {
		Content []struct {
			Text  string
			Image *struct{ URL string } `json:"image_url"`
		}
	}
	if json.Unmarshal(data, &parted) != nil {
		return json.Unmarshal(data, (*plain)(m))
	}
	_ = json.Unmarshal(data, (*plain)(m)) // it reads every field but the content
	for _, part := range parted.Content {
		if m.Content += part.Text; part.Image != nil {
			m.Images = append(m.Images, part.Image.URL)
		}
	}
	return nil
}

// Function is a tool on offer or a call to one.
type Function struct {
	Name      string
	Arguments string
}

// Last returns the newest message.
func (r Request) Last() Message { return r.Messages[len(r.Messages)-1] }

// Llama is what llama.cpp reports of its model.
type Llama struct {
	Window      int
	Parameters  int64
	NativeTools bool // the chat template can render tools and calls
}

// Start serves the steps until the test ends. Any origin is allowed and no key is needed.
func Start(t testing.TB, steps ...Step) *Server {
	t.Helper()
	s, stop := Listen(steps...)
	t.Cleanup(stop)
	return s
}

// Listen is Start for a program that is not a test. The server runs until stop is called.
func Listen(steps ...Step) (s *Server, stop func()) {
	s = &Server{steps: slices.Clone(steps), ended: make(chan struct{}), pages: map[string]string{}}
	s.Serve("/v1/models", marshal(object{"data": []object{{"id": Model}}}))
	server := httptest.NewServer(http.HandlerFunc(s.handle))
	s.URL = server.URL + "/v1"
	return s, func() {
		close(s.ended)
		server.Close()
	}
}

// Add appends steps to the script.
func (s *Server) Add(steps ...Step) {
	s.locked(func() { s.steps = append(s.steps, steps...) })
}

// AnswerWith lets a function answer ahead of the script. It must not call the server.
func (s *Server) AnswerWith(answer func(Request) (step Step, answered bool)) {
	s.locked(func() { s.answer = answer })
}

// Requests returns the chat requests so far.
func (s *Server) Requests() (requests []Request) {
	s.locked(func() { requests = slices.Clone(s.requests) })
	return requests
}

// RequireKey makes the server answer 401 to a request without this key.
func (s *Server) RequireKey(key string) { s.locked(func() { s.key = key }) }

// SetCORS switches the CORS headers on or off.
func (s *Server) SetCORS(on bool) { s.locked(func() { s.noCORS = !on }) }

// Serve answers GET requests for path with a JSON body.
func (s *Server) Serve(path, body string) { s.locked(func() { s.pages[path] = body }) }

// LookLike makes /props and /v1/models answer as llama.cpp does. Grammars are recorded, not obeyed.
func (s *Server) LookLike(llama Llama) {
	s.Serve("/v1/models", marshal(object{"data": []object{{"id": Model, "meta": object{"n_params": llama.Parameters}}}}))
	s.Serve("/props", marshal(object{
		"default_generation_settings": object{"n_ctx": llama.Window},
		"chat_template_caps":          object{"supports_tools": llama.NativeTools, "supports_tool_calls": llama.NativeTools},
	}))
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body is refused as bad JSON
	var step Step
	s.locked(func() {
		if !s.noCORS {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			w.Header().Set("Access-Control-Allow-Headers", "content-type, authorization")
			w.Header().Set("Access-Control-Expose-Headers", "*")
		}
		step = s.route(r, body)
	})
	if step.before != nil {
		step.before()
	}
	if step.status == 0 {
		s.stream(w, r, step)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	for pair := range slices.Chunk(step.header, 2) {
		w.Header().Set(pair[0], pair[1])
	}
	w.WriteHeader(step.status)
	_, _ = io.WriteString(w, step.body)
}

func (s *Server) route(r *http.Request, body []byte) Step {
	switch {
	case r.Method == http.MethodOptions:
		return Raw(http.StatusNoContent, "")
	case s.key != "" && r.Header.Get("Authorization") != "Bearer "+s.key:
		return Status(http.StatusUnauthorized, "Invalid API key")
	case s.pages[r.URL.Path] != "":
		return Raw(http.StatusOK, s.pages[r.URL.Path])
	case r.URL.Path != "/v1/chat/completions":
		return Status(http.StatusNotFound, "Not found")
	}
	request := Request{Header: r.Header, Body: string(body)}
	if err := json.Unmarshal(body, &request); err != nil {
		return Status(http.StatusBadRequest, err.Error())
	}
	s.requests = append(s.requests, request)
	if s.answer != nil {
		if step, answered := s.answer(request); answered {
			return step
		}
	}
	if len(s.steps) == 0 {
		return Status(http.StatusBadRequest, "the script has no step left")
	}
	step := s.steps[0]
	s.steps = s.steps[1:]
	return step
}

func (s *Server) stream(w http.ResponseWriter, r *http.Request, step Step) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(text string) {
		_, _ = io.WriteString(w, text) // the client may have gone
		_ = http.NewResponseController(w).Flush()
	}
	send(chunk(object{"role": "assistant"}, nil))
	for _, delta := range step.deltas {
		send(chunk(delta, nil))
	}
	for index, call := range step.calls {
		call = maps.Clone(call)
		call["index"] = index
		send(chunk(object{"tool_calls": []object{call}}, nil))
	}
	switch step.ending {
	case finished:
		send(chunk(object{}, step.finish) + event("[DONE]"))
	case dropped:
		panic(http.ErrAbortHandler)
	case hanging:
		select {
		case <-r.Context().Done():
		case <-s.ended:
		}
	}
}
