package bridgeapi

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"alcove/internal/platform/rpc"
)

// cancelPatience is how long a cancelled call waits to hear that its work has really stopped.
const cancelPatience = 5 * time.Second

// ErrLost ends the calls of a connection that has ended.
var ErrLost = errors.New("the connection to the bridge was lost")

// Handler answers one request, beside any others. Its context ends if the caller cancels or the connection
// ends. What it gives to output reaches the caller in order, before the answer. An *rpc.Error keeps its data.
type Handler func(ctx context.Context, params json.RawMessage, output func(text string)) (any, error)

// Method makes a Handler of a function with typed parameters and no output.
func Method[P, R any](handle func(context.Context, P) (R, error)) Handler {
	return func(ctx context.Context, params json.RawMessage, _ func(string)) (any, error) {
		return rpc.Method(handle)(ctx, params)
	}
}

// message is JSON-RPC 2.0. The notifications "output" and "cancel" name their request in params.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      int             `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *rpc.Error      `json:"error,omitempty"`
}

type aside struct {
	ID   int    `json:"id"`
	Text string `json:"text,omitempty"`
}

// Peer is one end of a connection, on which both ends ask and answer.
type Peer struct {
	pipe    rpc.Pipe
	methods map[string]Handler
	ended   chan struct{}
	sending sync.Mutex

	mu      sync.Mutex
	last    int
	asked   map[int]*asked
	serving map[int]context.CancelFunc
}

type asked struct {
	output func(string)
	answer chan message
}

// NewPeer needs Serve to be running for calls to be answered.
func NewPeer(pipe rpc.Pipe, methods map[string]Handler) *Peer {
	return &Peer{pipe: pipe, methods: methods, ended: make(chan struct{}), asked: map[int]*asked{}, serving: map[int]context.CancelFunc{}}
}

// Serve returns why the pipe ended, once every handler has been cancelled and has returned.
func (p *Peer) Serve(ctx context.Context) error {
	var handlers sync.WaitGroup
	defer handlers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer close(p.ended)
	for {
		raw, err := p.pipe.Receive(ctx)
		var next message
		if err == nil {
			err = json.Unmarshal(raw, &next)
		}
		if err != nil {
			return err
		}
		if next.Method == "" || next.ID == 0 {
			p.hear(next)
			continue
		}
		life, stop := context.WithCancel(ctx)
		p.mu.Lock()
		p.serving[next.ID] = stop
		p.mu.Unlock()
		handlers.Go(func() {
			defer stop()
			p.answer(life, next)
		})
	}
}

// hear takes an answer or a notification.
func (p *Peer) hear(next message) {
	about := aside{ID: next.ID}
	_ = json.Unmarshal(next.Params, &about) // without an id it concerns nothing
	p.mu.Lock()
	call, stop := p.asked[about.ID], p.serving[about.ID]
	if next.Method == "" {
		delete(p.asked, about.ID)
	}
	p.mu.Unlock()
	switch {
	case next.Method == "cancel" && stop != nil:
		stop()
	case next.Method == "output" && call != nil && call.output != nil:
		call.output(about.Text)
	case next.Method == "" && call != nil:
		call.answer <- next
	}
}

func (p *Peer) answer(ctx context.Context, request message) {
	var result any
	var err error = &rpc.Error{Code: rpc.CodeMethod, Message: "there is no method " + request.Method + "; update both the page and alcove-bridge"}
	if handle := p.methods[request.Method]; handle != nil {
		result, err = handle(ctx, request.Params, func(text string) { _ = p.request(0, "output", aside{request.ID, text}) })
	}
	p.mu.Lock()
	delete(p.serving, request.ID)
	p.mu.Unlock()
	reply := message{ID: request.ID}
	if err == nil {
		reply.Result, err = encode(result)
	}
	if err != nil && !errors.As(err, &reply.Error) {
		reply.Error = &rpc.Error{Code: rpc.CodeFailed, Message: err.Error()}
	}
	_ = p.send(reply) // a broken pipe ends Serve
}

// Call fills result, which may be nil like output. Output must not block. If ctx ends the other side is told,
// and what it then answers still fills result, but the error is the context's.
func (p *Peer) Call(ctx context.Context, method string, params, result any, output func(text string)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	call := &asked{output, make(chan message, 1)}
	p.mu.Lock()
	p.last++
	id := p.last
	p.asked[id] = call
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.asked, id)
	}()
	if err := p.request(id, method, params); err != nil {
		return err
	}
	var overdue <-chan time.Time
	for cancelled := ctx.Done(); ; {
		select {
		case reply := <-call.answer:
			return reply.fill(ctx, result)
		case <-cancelled:
			_ = p.request(0, "cancel", aside{ID: id}) // a broken pipe ends the work too
			cancelled, overdue = nil, time.After(cancelPatience)
		case <-overdue:
			return ctx.Err()
		case <-p.ended:
			return ErrLost
		}
	}
}

func (m message) fill(ctx context.Context, result any) (err error) {
	if m.Error != nil {
		err = m.Error
	} else if result != nil {
		err = json.Unmarshal(m.Result, result)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// encode refuses what the other end would hang up on.
func encode(value any) ([]byte, error) {
	const envelope = 1 << 10
	encoded, err := json.Marshal(value)
	if len(encoded) > MaxMessage-envelope {
		return nil, errors.New("that is more than the bridge takes in one message, which is 16 MB")
	}
	return encoded, err
}

func (p *Peer) request(id int, method string, params any) error {
	encoded, err := encode(params)
	if err != nil {
		return err
	}
	return p.send(message{ID: id, Method: method, Params: encoded})
}

func (p *Peer) send(next message) error {
	next.Version = "2.0"
	encoded, err := json.Marshal(next)
	if err != nil {
		return err
	}
	p.sending.Lock()
	defer p.sending.Unlock()
	if p.pipe.Send(encoded) != nil {
		return ErrLost
	}
	return nil
}
