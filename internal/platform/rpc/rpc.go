// Package rpc serves JSON-RPC 2.0 over any pipe that carries whole messages.
package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// Pipe carries one JSON message at a time. Receive returns io.EOF when the other side is done.
type Pipe interface {
	Receive(ctx context.Context) ([]byte, error)
	Send(message []byte) error
}

// Handler answers one method. Handlers run one at a time, in the order of the requests, so a cancel
// cannot overtake the prompt it is meant for. One that takes long returns a Later.
type Handler func(ctx context.Context, params json.RawMessage) (any, error)

// Later is the rest of a handler's work, which runs beside the requests that follow.
type Later func() (any, error)

// The codes of the JSON-RPC specification, and one for all failures of a valid request.
const (
	CodeParse   = -32700
	CodeRequest = -32600
	CodeMethod  = -32601
	CodeParams  = -32602
	CodeFailed  = -32000
)

// Error is a failure as it goes over the pipe.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Method makes a Handler of a function with typed parameters.
func Method[P, R any](handle func(context.Context, P) (R, error)) Handler {
	return func(ctx context.Context, raw json.RawMessage) (any, error) {
		var params P
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &params); err != nil {
				return nil, &Error{Code: CodeParams, Message: "wrong parameters: " + err.Error()}
			}
		}
		return handle(ctx, params)
	}
}

// Server is one side of a pipe.
type Server struct {
	pipe    Pipe
	methods map[string]Handler
	sending sync.Mutex
	pending sync.WaitGroup
}

// NewServer answers requests on pipe with methods.
func NewServer(pipe Pipe, methods map[string]Handler) *Server {
	return &Server{pipe: pipe, methods: methods}
}

// Serve handles requests until the pipe ends. Work that was put off may still run; see Wait.
func (s *Server) Serve(ctx context.Context) error {
	for {
		message, err := s.pipe.Receive(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		s.dispatch(ctx, message)
	}
}

// Wait returns once every request has been answered.
func (s *Server) Wait() { s.pending.Wait() }

// Notify sends an event.
func (s *Server) Notify(method string, params any) {
	s.send(map[string]any{"method": method, "params": params})
}

func (s *Server) dispatch(ctx context.Context, message []byte) {
	var request struct {
		ID     json.RawMessage `json:"id"`
		Method string          `json:"method"`
		Params json.RawMessage `json:"params"`
	}
	if err := json.Unmarshal(message, &request); err != nil || request.Method == "" {
		failure := &Error{Code: CodeRequest, Message: "a request is an object with a method"}
		if !json.Valid(message) {
			failure = &Error{Code: CodeParse, Message: "the message is not JSON"}
		}
		s.send(map[string]any{"id": request.ID, "error": failure})
		return
	}
	handle, known := s.methods[request.Method]
	if !known {
		s.answer(request.ID, nil, &Error{Code: CodeMethod, Message: fmt.Sprintf("there is no method %q", request.Method)})
		return
	}
	result, err := handle(ctx, request.Params)
	if later, ok := result.(Later); ok && err == nil {
		s.pending.Go(func() {
			result, err := later()
			s.answer(request.ID, result, err)
		})
		return
	}
	s.answer(request.ID, result, err)
}

func (s *Server) answer(id json.RawMessage, result any, err error) {
	if id == nil {
		return
	}
	if err == nil {
		s.send(map[string]any{"id": id, "result": result})
		return
	}
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		failure = &Error{Code: CodeFailed, Message: err.Error()}
	}
	s.send(map[string]any{"id": id, "error": failure})
}

func (s *Server) send(fields map[string]any) {
	fields["jsonrpc"] = "2.0"
	message, err := json.Marshal(fields)
	if err != nil {
		panic(err) // only our own types are sent
	}
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = s.pipe.Send(message) // a broken pipe ends Serve
}
