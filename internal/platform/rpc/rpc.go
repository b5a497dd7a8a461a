// Package rpc speaks JSON-RPC 2.0 over any pipe that carries whole messages. The core answers its interface with it,
// and the core and the bridge call each other with it.
package rpc

import (
	"context"
	"encoding/json"
	"reflect"
)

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

// Failure is an error with a cause, which the other side can act on without reading the message.
func Failure(cause, message string) error {
	return &Error{Code: CodeFailed, Message: message, Data: map[string]any{"cause": cause}}
}

// Methods is what a peer answers, by name.
type Methods map[string]Method

// Method is a handler with the types of its parameters and its result. InOrder, Concurrent, Staged and Cancellable
// make one.
type Method struct {
	Params, Result reflect.Type

	// start gives a result, or else the work that will.
	start       func(context.Context, json.RawMessage) (result any, later func() (any, error), err error)
	cancellable bool
}

// Reply is what a Staged method makes of a request: the Result, or else the work that gives it Later.
type Reply[R any] struct {
	Result R
	Later  func() (R, error)
}

// Later is the reply that work gives, beside the requests that follow.
func Later[R any](work func() (R, error)) Reply[R] { return Reply[R]{Later: work} }

// Staged starts before the next request is read, so a cancel cannot overtake the prompt that it is meant for. It puts
// off what takes long.
func Staged[P, R any](handle func(context.Context, P) (Reply[R], error)) Method {
	start := func(ctx context.Context, raw json.RawMessage) (any, func() (any, error), error) {
		var params P
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &params); err != nil {
				return nil, nil, &Error{Code: CodeParams, Message: "wrong parameters: " + err.Error()}
			}
		}
		reply, err := handle(ctx, params)
		if err != nil || reply.Later == nil {
			return reply.Result, nil, err
		}
		return nil, func() (any, error) { return reply.Later() }, nil
	}
	return Method{Params: reflect.TypeFor[P](), Result: reflect.TypeFor[R](), start: start}
}

// InOrder is answered before the next request is read.
func InOrder[P, R any](handle func(context.Context, P) (R, error)) Method {
	return Staged(func(ctx context.Context, params P) (Reply[R], error) {
		result, err := handle(ctx, params)
		return Reply[R]{Result: result}, err
	})
}

// Concurrent runs beside the requests that follow.
func Concurrent[P, R any](handle func(context.Context, P) (R, error)) Method {
	return Staged(func(ctx context.Context, params P) (Reply[R], error) {
		return Later(func() (R, error) { return handle(ctx, params) }), nil
	})
}

// Cancellable is Concurrent with a context that ends when the caller gives up or the pipe ends. It can send Output.
func Cancellable[P, R any](handle func(context.Context, P) (R, error)) Method {
	method := Concurrent(handle)
	method.cancellable = true
	return method
}

type outputKey struct{}

// Output gives a Cancellable method the means to send text, which reaches the caller in order and before the answer.
func Output(ctx context.Context) func(text string) { return ctx.Value(outputKey{}).(func(string)) }
