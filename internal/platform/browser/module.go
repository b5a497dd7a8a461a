//go:build js && wasm

package browser

import (
	"context"
	"errors"
)

// Module names a heavy module, which is fetched on first use and runs in a worker of its own.
type Module string

// Call sends the module some bytes and gives its answer. Cancelling ctx ends the module's worker.
func (m Module) Call(ctx context.Context, input []byte) ([]byte, error) {
	output, err := meanings{}.call(ctx, host, "callModule", string(m), bytesToJS(input))
	if thrown, ok := errors.AsType[*exception](err); ok {
		return nil, moduleError{thrown}
	}
	if err != nil {
		host.Call("stopModule", string(m))
		return nil, err
	}
	return bytesFromJS(output), nil
}

// moduleError is in the module's own words.
type moduleError struct{ thrown *exception }

func (e moduleError) Error() string { return e.thrown.message }

// Temporary tells a module that could not be loaded, or that another caller stopped, from a fault in the input.
func (e moduleError) Temporary() bool { return e.thrown.name == "Passing" }

// ServeModule is the whole life of a module: it answers each call in turn.
func ServeModule(answer func(input []byte) ([]byte, error)) {
	for {
		input, err := meanings{}.call(context.Background(), host, "receive")
		if err != nil {
			return
		}
		if output, err := answer(bytesFromJS(input)); err != nil {
			host.Call("send", err.Error())
		} else {
			host.Call("send", bytesToJS(output))
		}
	}
}
