//go:build js && wasm

// Package browser is the core's side of the shims in static/host: files, storage, HTTP and the pipe to the page.
package browser

import (
	"context"
	"syscall/js"
)

var (
	host       = js.Global().Get("alcoveHost")
	uint8Array = js.Global().Get("Uint8Array")
)

// Origin is the origin of the page.
func Origin() string { return js.Global().Get("origin").String() }

// An exception is the reason why a promise was rejected.
type exception struct{ name, message string }

func (e *exception) Error() string { return "the browser reported " + e.name + ": " + e.message }

func newException(reason js.Value) *exception {
	text := func(value js.Value) string { return js.Global().Call("String", value).String() }
	if reason.Type() != js.TypeObject {
		return &exception{"Error", text(reason)}
	}
	return &exception{text(reason.Get("name")), text(reason.Get("message"))}
}

// meanings gives the error that each name of an exception stands for.
type meanings map[string]error

// call awaits a method of a shim. Cancelling ctx ends the wait, not the work.
func (m meanings) call(ctx context.Context, shim js.Value, method string, args ...any) (js.Value, error) {
	if err := ctx.Err(); err != nil {
		return js.Value{}, err
	}
	type outcome struct {
		value js.Value
		err   error
	}
	settled := make(chan outcome, 1)
	var fulfil, reject js.Func
	handler := func(interpret func(js.Value) outcome) js.Func {
		return js.FuncOf(func(_ js.Value, args []js.Value) any {
			fulfil.Release()
			reject.Release()
			settled <- interpret(args[0])
			return nil
		})
	}
	fulfil = handler(func(value js.Value) outcome { return outcome{value: value} })
	reject = handler(func(reason js.Value) outcome { return outcome{err: m.explain(reason)} })
	shim.Call(method, args...).Call("then", fulfil, reject)
	select {
	case result := <-settled:
		return result.value, result.err
	case <-ctx.Done():
		return js.Value{}, ctx.Err()
	}
}

func (m meanings) explain(reason js.Value) error {
	thrown := newException(reason)
	if known, ok := m[thrown.name]; ok {
		return known
	}
	return thrown
}

func bytesToJS(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

func bytesFromJS(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

func sliceFromJS[T any](array js.Value, convert func(js.Value) T) []T {
	items := make([]T, array.Length())
	for i := range items {
		items[i] = convert(array.Index(i))
	}
	return items
}
