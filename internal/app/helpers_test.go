package app_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app"
	"alcove/internal/app/native"
	"alcove/internal/app/work"
	"alcove/internal/automation"
	"alcove/internal/llm"
	"alcove/internal/llm/llmtest"
	"alcove/internal/llm/nethttp"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

type (
	object = map[string]any
	files  = map[string]string
)

const absent = "(absent)"

// world is what outlives a core: a real directory, the store and a model server.
type world struct {
	t         *testing.T
	dir       string
	store     store.Store
	model     *llmtest.Server
	wrap      func(workspace.FS) workspace.FS
	clock     automation.Clock
	transport llm.Transport
	dial      func(ctx context.Context, address, token string) (rpc.Conn, error)
	// native stands for the command line.
	native bool
}

func newWorld(t *testing.T, contents files, steps ...llmtest.Step) *world {
	t.Helper()
	w := &world{t: t, dir: t.TempDir(), store: store.NewMemory(), model: llmtest.Start(t, steps...), transport: nethttp.Transport{}}
	for name, content := range contents {
		w.put(name, content)
	}
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) put(name, content string) {
	file := filepath.Join(w.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644)); err != nil {
		w.t.Error(err)
	}
}

func (w *world) holds(name, want string) {
	w.t.Helper()
	got, err := os.ReadFile(filepath.Join(w.dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		got = []byte(absent)
	}
	if string(got) != want {
		w.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

// wantText checks for each part. One that starts with "!" must not appear.
func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, want := range parts {
		if part, banned := strings.CutPrefix(want, "!"); strings.Contains(got, part) == banned {
			t.Errorf("want %q in %.1500q", want, got)
		}
	}
}

// told checks the newest message of the nth request, counted from 1.
func (w *world) told(n int, parts ...string) {
	w.t.Helper()
	requests := w.model.Requests()
	if len(requests) < n {
		w.t.Fatalf("there were %d requests, want at least %d", len(requests), n)
	}
	wantText(w.t, requests[n-1].Last().Content, parts...)
}

// client is an interface on the other end of a core's pipe.
type client struct {
	*world
	requests  chan []byte
	questions chan agent.Question

	mu      sync.Mutex
	waiting []chan response
	asked   string
	onEvent func(method string)
}

type response struct {
	Result json.RawMessage
	Error  *rpc.Error
}

// start runs a core, as a visit to the page does.
func (w *world) start() *client {
	w.t.Helper()
	c := &client{world: w, requests: make(chan []byte, 64), questions: make(chan agent.Question, 8)}
	disk, err := workspace.OpenDisk(w.dir)
	w.must(err)
	var folder workspace.FS = disk
	if w.wrap != nil {
		folder = w.wrap(disk)
	}
	core, err := app.New(w.t.Context(), app.Host{
		Store: w.store, Transport: w.transport, Modules: native.Modules, InTab: !w.native, Clock: w.clock, Dial: w.dial,
		OpenFolder: func(_ context.Context, id string) (workspace.FS, string, error) { return folder, id, nil },
	})
	w.must(err)
	var serving sync.WaitGroup
	serving.Go(func() { _ = core.Serve(w.t.Context(), c) })
	w.t.Cleanup(func() {
		serving.Wait()
		_ = disk.Close()
	})
	return c
}

// open starts a core with the folder open and the model chosen.
func (w *world) open(mode string) *client {
	w.t.Helper()
	c := w.start()
	c.do("project.open", object{"location": "one", "name": "One", "consent": true}, nil)
	c.do("configure", object{"baseUrl": w.model.URL, "model": llmtest.Model, "permissionMode": mode}, nil)
	return c
}

func (c *client) Receive(ctx context.Context) ([]byte, error) {
	select {
	case message := <-c.requests:
		return message, nil
	case <-ctx.Done():
		return nil, io.EOF
	}
}

func (c *client) Send(raw []byte) error {
	var message struct {
		response
		ID     int
		Method string
		Params struct{ Approval *agent.Question }
	}
	if err := json.Unmarshal(raw, &message); err != nil {
		return err
	}
	c.mu.Lock()
	listener := c.onEvent
	if question := message.Params.Approval; question != nil && question.ID != c.asked {
		c.asked = question.ID
		c.questions <- *question
	}
	if message.Method == "" {
		c.waiting[message.ID] <- message.response
	}
	c.mu.Unlock()
	if listener != nil && message.Method != "" {
		listener(message.Method)
	}
	return nil
}

func (c *client) listen(listener func(method string)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.onEvent = listener
}

// begin sends a request, and returns a function that waits for its answer.
func (c *client) begin(method string, params any) func(result any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	answered := make(chan response, 1)
	message, _ := json.Marshal(object{"jsonrpc": "2.0", "id": len(c.waiting), "method": method, "params": params})
	c.waiting = append(c.waiting, answered)
	c.requests <- message
	return func(result any) error {
		answer := <-answered
		if answer.Error != nil {
			return answer.Error
		}
		return json.Unmarshal(answer.Result, &result)
	}
}

func (c *client) do(method string, params, result any) {
	c.t.Helper()
	c.must(c.begin(method, params)(result))
}

func (c *client) refused(method string, params any, parts ...string) {
	c.t.Helper()
	err := c.begin(method, params)(nil)
	if err == nil {
		c.t.Fatalf("%s %v succeeded", method, params)
	}
	wantText(c.t, err.Error(), parts...)
}

// say starts a turn, and returns a function that waits for it to end for the given reason.
func (c *client) say(text string) func(transcript.Reason) work.Outcome {
	wait := c.begin("prompt", object{"text": text})
	return func(reason transcript.Reason) (outcome work.Outcome) {
		c.t.Helper()
		if c.must(wait(&outcome)); outcome.Reason != reason {
			c.t.Fatalf("the turn ended with %+v, want %s", outcome, reason)
		}
		return outcome
	}
}

func (c *client) answer(answer, reason string) agent.Question {
	c.t.Helper()
	question := <-c.questions
	c.do("approve", object{"id": question.ID, "answer": answer, "reason": reason}, nil)
	return question
}

func (c *client) entries() (entries []transcript.Entry) {
	c.t.Helper()
	c.do("conversation.entries", nil, &entries)
	return entries
}

func (c *client) kinds() string {
	var kinds []string
	for _, entry := range c.entries() {
		kinds = append(kinds, string(entry.Kind))
	}
	return strings.Join(kinds, " ")
}

// wantPaired checks that each call has exactly one result, in order, and that the last turn has ended.
func (c *client) wantPaired() {
	c.t.Helper()
	var calls, results []string
	entries := c.entries()
	for _, entry := range entries {
		for _, call := range entry.Calls {
			calls = append(calls, call.ID)
		}
		if entry.Kind == transcript.Result {
			results = append(results, entry.CallID)
		}
	}
	if turn, _ := transcript.Unfinished(entries); !slices.Equal(calls, results) || turn != "" {
		c.t.Fatalf("calls %v and results %v in: %s", calls, results, c.kinds())
	}
}

func edit(path, from, to string) llmtest.Step {
	return llmtest.Call("edit", object{"path": path, "old_string": from, "new_string": to})
}

func read(path string) llmtest.Step { return llmtest.Call("read", object{"path": path}) }

func write(path, content string) llmtest.Step {
	return llmtest.Call("write", object{"path": path, "content": content})
}

var finished = llmtest.Say("That is all.")
