//go:build js && wasm

package pdfium

import (
	"context"
	"errors"
	"syscall/js"
	"unsafe"
)

// InTab starts an engine through static/host/pdf-engine.js. Its calls heed no context, since the tab stops a module by
// ending its worker.
func InTab(context.Context) (Engine, error) {
	started := make(chan js.Value, 1)
	settle := js.FuncOf(func(_ js.Value, args []js.Value) any {
		started <- args[0]
		return nil
	})
	defer settle.Release()
	js.Global().Get("alcoveHost").Call("startPdfium", MaxMemory).Call("then", settle)
	return tab{<-started}, nil
}

type tab struct{ shim js.Value }

func (t tab) Call(_ context.Context, function string, args ...float64) (float64, error) {
	values := append(make([]any, 0, len(args)+1), function)
	for _, arg := range args {
		values = append(values, arg)
	}
	return outcome(t.shim.Call("call", values...))
}

func (t tab) CallEach(_ context.Context, function string, args []int32, results []float64) error {
	js.CopyBytesToJS(t.shim.Call("lend", len(args), len(results)), bytesOf(args))
	done := t.shim.Call("callEach", function, len(args), len(results))
	if done.Type() == js.TypeObject {
		js.CopyBytesToGo(bytesOf(results), done)
		return nil
	}
	_, err := outcome(done)
	return err
}

// outcome reads a result, for which the shim puts a string if the call failed.
func outcome(result js.Value) (float64, error) {
	switch {
	case result.Type() == js.TypeNumber:
		return result.Float(), nil
	case result.String() == ErrMemory.Error():
		return 0, ErrMemory
	}
	return 0, errors.New(result.String())
}

// bytesOf is how a typed array has the numbers, because wasm is little-endian.
func bytesOf[T int32 | float64](numbers []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(T(0)))) //nolint:gosec // See above.
}

func (t tab) Read(address int32, into []byte) {
	js.CopyBytesToGo(into, t.shim.Call("view", address, len(into)))
}

func (t tab) Write(address int32, data []byte) {
	js.CopyBytesToJS(t.shim.Call("view", address, len(data)), data)
}

func (t tab) Size() int { return t.shim.Call("size").Int() }
func (t tab) Close()    { t.shim.Call("close") }
