// Package module is the one way to call code that is too heavy for the core. In the tab a module is fetched on first
// use and runs in a worker, and natively it runs in the process. A call is encoded in the same way for both.
//
// A subject declares each call once as a Func, in a small package that the core may import, and serves it with Handle.
package module

import (
	"context"
	"fmt"

	"alcove/internal/workspace"
)

// Func is one call of a module. Its types must suit encoding/json, though their []byte values cross as they are.
// Natively both ends share those bytes, so neither may change them afterwards.
type Func[Request, Reply any] struct{ Module, Name string }

// None is the request or the reply of a call that has none.
type None = struct{}

// Caller carries encoded calls to modules. Use it through Func.
type Caller interface {
	// Call fails only if the module could not answer, or ctx ended. A handler's error is part of the reply.
	Call(ctx context.Context, module, function string, request Message) (Message, error)
}

// Host runs modules. All who call it share one copy of each, and in the tab a cancelled call ends that copy's worker,
// since a computation cannot be interrupted in any other way. The next call starts a new one.
type Host interface {
	Caller
	// Start gives the caller a copy of its own, which lasts until life ends and reads folders by itself.
	// Progress that belongs to no one call goes to the listener of life.
	Start(life context.Context, module string, folders Folders) Instance
}

// Instance is a module from Host.Start. It outlives a cancelled call, so its handlers must heed their contexts.
type Instance interface {
	Caller
	// Notify makes a call whose reply is dropped. It is handled before any later call, so its handler must not block.
	Notify(function string, request Message)
}

// Folders opens a folder by its location. A worker is lent the browser's handles under the same locations instead.
type Folders func(location string) (workspace.FS, error)

// outcome is what a handler sends back.
type outcome[Reply any] struct {
	Value Reply  `json:"value"`
	Error *Error `json:"error,omitempty"`
}

// Call waits for the reply. Cancelling ctx stops the work, and WithProgress listens to it.
func (f Func[Request, Reply]) Call(ctx context.Context, to Caller, request Request) (reply Reply, err error) {
	var got outcome[Reply]
	if err = exchange(ctx, to, f.Module, f.Name, &request, &got); err == nil && got.Error != nil {
		err = got.Error
	}
	switch {
	case err == nil:
		return got.Value, nil
	case ctx.Err() != nil:
		return reply, ctx.Err()
	}
	return reply, err
}

func exchange(ctx context.Context, to Caller, module, function string, request, reply any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	message, err := encode(request)
	if err == nil {
		message, err = to.Call(ctx, module, function, message)
	}
	if err != nil {
		return err
	}
	return decode(message, reply)
}

// Notify is Instance.Notify. It fails only if the request cannot be encoded.
func (f Func[Request, Reply]) Notify(to Instance, request Request) error {
	message, err := encode(&request)
	if err == nil {
		to.Notify(f.Name, message)
	}
	return err
}

// Handler answers one Func.
type Handler struct {
	name   string
	answer func(context.Context, Message) (Message, error)
}

// Handle makes the handler of f. Calls may overlap.
func (f Func[Request, Reply]) Handle(handle func(context.Context, Request) (Reply, error)) Handler {
	return Handler{f.Name, func(ctx context.Context, message Message) (Message, error) {
		var request Request
		if err := decode(message, &request); err != nil {
			return nil, err
		}
		reply, err := handle(ctx, request)
		if err != nil {
			return nil, err
		}
		return encode(&outcome[Reply]{Value: reply})
	}}
}

// Server is a module: the handlers of its calls.
type Server []Handler

// Answer gives the reply to a call, which may hold an error.
func (s Server) Answer(ctx context.Context, function string, request Message) Message {
	for _, handler := range s {
		if handler.name == function {
			reply, err := handler.answer(ctx, request)
			if err != nil {
				return failure(err)
			}
			return reply
		}
	}
	return failure(fmt.Errorf("the module has no call named %q; reload the page", function))
}

// Call implements Caller, in this process.
func (s Server) Call(ctx context.Context, _, function string, request Message) (Message, error) {
	return s.Answer(ctx, function, request), nil
}

// Notify implements Instance, in this process.
func (s Server) Notify(function string, request Message) {
	s.Answer(context.Background(), function, request)
}
