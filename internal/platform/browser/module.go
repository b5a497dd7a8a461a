//go:build js && wasm

package browser

import (
	"bufio"
	"context"
	"errors"
	"syscall/js"

	"alcove/internal/module"
)

// Modules is the module.Host of the tab; see static/host/modules.js.
type Modules struct{}

// Call implements module.Caller.
func (Modules) Call(ctx context.Context, name, function string, request module.Message) (module.Message, error) {
	return worker{host.Call("sharedModule", name)}.Call(ctx, name, function, request)
}

// Start begins to load the module at once.
func (Modules) Start(life context.Context, name string, _ module.Folders) module.Instance {
	listener := progressListener(life)
	shim := host.Call("startModule", name, listener)
	context.AfterFunc(life, func() {
		shim.Call("close")
		listener.Release()
	})
	return worker{shim}
}

// worker drives a Module of modules.js.
type worker struct{ shim js.Value }

func (w worker) Call(ctx context.Context, _, function string, request module.Message) (module.Message, error) {
	id, listener := w.shim.Call("nextId"), progressListener(ctx)
	defer listener.Release()
	asked := questionListener(ctx)
	defer asked.Release()
	reply, err := meanings{}.call(ctx, w.shim, "call", id, function, frameToJS(request), listener, asked)
	if thrown, ok := errors.AsType[*exception](err); ok {
		return nil, &module.Error{Message: thrown.message, Unavailable: thrown.name == "Unavailable"}
	}
	if err != nil {
		w.shim.Call("cancel", id)
		return nil, err
	}
	return module.ParseFrame(bytesFromJS(reply))
}

func (w worker) Notify(function string, request module.Message) {
	w.shim.Call("notify", function, frameToJS(request))
}

func progressListener(ctx context.Context) js.Func {
	report := module.Progress(ctx)
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		report(args[0].Int(), args[1].Int())
		return nil
	})
}

// questionListener is an OnQuestion of modules.js. It answers from a goroutine, since a js.Func must not block.
func questionListener(ctx context.Context) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		frame, respond := bytesFromJS(args[0]), args[1]
		go func() {
			question, _ := module.ParseFrame(frame) // the callback refuses an empty message
			answer, _ := module.CallBack(ctx, question)
			respond.Invoke(frameToJS(answer))
		}()
		return nil
	})
}

// frameToJS gathers small parts, since each call to JavaScript has its price. Large ones are copied straight across.
func frameToJS(message module.Message) js.Value {
	frame := &arrayWriter{array: uint8Array.New(message.FrameSize())}
	buffered := bufio.NewWriter(frame)
	_, _ = message.WriteFrame(buffered), buffered.Flush() // the array has room for all of it
	return frame.array
}

type arrayWriter struct {
	array   js.Value
	written int
}

func (w *arrayWriter) Write(data []byte) (int, error) {
	w.written += js.CopyBytesToJS(w.array.Call("subarray", w.written), data)
	return len(data), nil
}
