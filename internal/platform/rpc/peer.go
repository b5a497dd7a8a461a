package rpc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"
)

// cancelPatience is how long a cancelled call waits to hear that its work has really stopped.
const cancelPatience = 5 * time.Second

// ErrLost ends the calls of a connection that has ended.
var ErrLost = errors.New("the connection to the bridge was lost")

// message is a request, a notification or an answer. Body is any on the way out and json.RawMessage on the way in.
type message[Body any] struct {
	Error   *Error          `json:"error,omitempty"`
	ID      json.RawMessage `json:"id,omitempty"`
	Version string          `json:"jsonrpc"`
	Method  string          `json:"method,omitempty"`
	Params  Body            `json:"params,omitempty"`
	Result  Body            `json:"result,omitempty"`
}

type (
	incoming = message[json.RawMessage]
	outgoing = message[any]
)

// aboutCall is the parameters of the notifications "output" and "cancel".
type aboutCall struct {
	ID   json.RawMessage `json:"id"`
	Text string          `json:"text,omitempty"`
}

// Peer is one end of a pipe, on which both ends may ask and answer. Set its fields before Serve.
type Peer struct {
	// MaxMessage, if set, is the size above which the other end would hang up. A larger message fails instead.
	MaxMessage int
	// UnknownHint is added to the error for a method that does not exist.
	UnknownHint string

	pipe    Pipe
	methods Methods
	ended   chan struct{}
	pending sync.WaitGroup
	sending sync.Mutex

	mu      sync.Mutex
	lastID  int
	calls   map[string]*call
	serving map[string]context.CancelFunc
}

type call struct {
	output func(string)
	answer chan incoming
}

// NewPeer does nothing until Serve, which must also be running for its own calls to be answered.
func NewPeer(pipe Pipe, methods Methods) *Peer {
	return &Peer{pipe: pipe, methods: methods, ended: make(chan struct{}), calls: map[string]*call{}, serving: map[string]context.CancelFunc{}}
}

// Serve returns why the pipe ended, once every handler has returned. It ends those that are Cancellable.
func (p *Peer) Serve(ctx context.Context) error {
	err := p.receiveAll(ctx)
	// Deferred, this would hold a handler's panic back for as long as any other handler runs, and nobody would hear of it.
	p.pending.Wait()
	return err
}

func (p *Peer) receiveAll(ctx context.Context) error {
	connected, disconnect := context.WithCancel(ctx)
	defer disconnect()
	defer close(p.ended)
	for {
		raw, err := p.pipe.Receive(ctx)
		if err != nil {
			return err
		}
		p.dispatch(ctx, connected, raw)
	}
}

// Ended is closed when nothing more will be received.
func (p *Peer) Ended() <-chan struct{} { return p.ended }

func (p *Peer) dispatch(ctx, connected context.Context, raw []byte) {
	var next incoming
	if err := json.Unmarshal(raw, &next); err != nil || next.Method == "" && next.Result == nil && next.Error == nil {
		failure := &Error{Code: CodeRequest, Message: "a request is an object with a method"}
		if !json.Valid(raw) {
			failure = &Error{Code: CodeParse, Message: "the message is not JSON"}
		}
		if next.ID == nil {
			next.ID = json.RawMessage("null")
		}
		p.answer(next.ID, nil, failure)
		return
	}
	switch method, known := p.methods[next.Method]; {
	case known && method.cancellable:
		ctx, release := p.track(connected, next.ID)
		p.handle(ctx, method, next, release)
	case known:
		p.handle(ctx, method, next, func() {})
	case next.Method == "" || next.ID == nil:
		p.hear(next)
	default:
		p.answer(next.ID, nil, &Error{Code: CodeMethod, Message: fmt.Sprintf("there is no method %q%s", next.Method, p.UnknownHint)})
	}
}

// track gives a request the context that its caller can cancel.
func (p *Peer) track(ctx context.Context, id json.RawMessage) (_ context.Context, release func()) {
	ctx, stop := context.WithCancel(context.WithValue(ctx, outputKey{}, func(text string) { p.Notify("output", aboutCall{id, text}) }))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.serving[string(id)] = stop
	return ctx, func() {
		stop()
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.serving, string(id))
	}
}

func (p *Peer) handle(ctx context.Context, method Method, request incoming, release func()) {
	finish := func(result any, err error) {
		release()
		p.answer(request.ID, result, err)
	}
	if result, later, err := method.start(ctx, request.Params); later != nil {
		p.pending.Go(func() { finish(later()) })
	} else {
		finish(result, err)
	}
}

func (p *Peer) answer(id json.RawMessage, result any, err error) {
	if id == nil {
		return
	}
	if err == nil {
		if err = p.send(outgoing{ID: id, Result: &result}); err == nil || errors.Is(err, ErrLost) {
			return
		}
	}
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		failure = &Error{Code: CodeFailed, Message: err.Error()}
	}
	_ = p.send(outgoing{ID: id, Error: failure}) // a broken pipe ends Serve
}

// hear takes an answer, or a notification about a call.
func (p *Peer) hear(next incoming) {
	about := aboutCall{ID: next.ID}
	_ = json.Unmarshal(next.Params, &about) // without an id it concerns nothing
	p.mu.Lock()
	call, stop := p.calls[string(about.ID)], p.serving[string(about.ID)]
	if next.Method == "" {
		delete(p.calls, string(about.ID))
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

// Notify sends an event.
func (p *Peer) Notify(method string, params any) {
	_ = p.send(outgoing{Method: method, Params: params}) // a broken pipe ends Serve
}

// Call fills result, which may be nil like output. Output must not block. If ctx ends the other side is told,
// and what it then answers still fills result, but the error is the context's.
func (p *Peer) Call(ctx context.Context, method string, params, result any, output func(text string)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	call := &call{output, make(chan incoming, 1)}
	p.mu.Lock()
	p.lastID++
	id := json.RawMessage(strconv.Itoa(p.lastID))
	p.calls[string(id)] = call
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.calls, string(id))
	}()
	if err := p.send(outgoing{ID: id, Method: method, Params: params}); err != nil {
		return err
	}
	var overdue <-chan time.Time
	for cancelled := ctx.Done(); ; {
		select {
		case reply := <-call.answer:
			return cmp.Or(ctx.Err(), fill(result, reply))
		case <-cancelled:
			p.Notify("cancel", aboutCall{ID: id})
			cancelled, overdue = nil, time.After(cancelPatience)
		case <-overdue:
			return ctx.Err()
		case <-p.ended:
			return ErrLost
		}
	}
}

func fill(result any, reply incoming) error {
	switch {
	case reply.Error != nil:
		return reply.Error
	case result == nil:
		return nil
	}
	return json.Unmarshal(reply.Result, result)
}

func (p *Peer) send(next outgoing) error {
	next.Version = "2.0"
	encoded, err := json.Marshal(next)
	if err != nil {
		return err
	}
	if p.MaxMessage > 0 && len(encoded) > p.MaxMessage {
		return fmt.Errorf("that is more than the bridge takes in one message, which is %d MB", p.MaxMessage>>20)
	}
	p.sending.Lock()
	defer p.sending.Unlock()
	if p.pipe.Send(encoded) != nil {
		return ErrLost
	}
	return nil
}
