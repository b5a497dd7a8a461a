//go:build js && wasm

package pdfium

import (
	"context"
	"errors"
	"syscall/js"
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
	js.Global().Get("alcoveHost").Call("startPdfium").Call("then", settle)
	shim := <-started
	return &tab{
		shim: shim, tray: shim.Get("tray"), traySize: shim.Get("tray").Length(), names: map[string]js.Value{},
		call: shim.Get("call"), callEach: shim.Get("callEach"), read: shim.Get("read"), write: shim.Get("write"),
	}, nil
}

// tab keeps every JavaScript value that it uses, because making one costs more than most of PDFium's functions do. All
// bytes cross on one tray.
type tab struct {
	shim, tray                  js.Value
	traySize                    int
	call, callEach, read, write js.Value
	names                       map[string]js.Value
	request                     []int32
}

func (t *tab) name(function string) js.Value {
	name, known := t.names[function]
	if !known {
		name = js.ValueOf(function)
		t.names[function] = name
	}
	return name
}

func (t *tab) Call(_ context.Context, function string, args ...int32) (int32, error) {
	js.CopyBytesToJS(t.tray, BytesOf(args))
	return outcome(t.call.Invoke(t.name(function)))
}

// CallEach puts three numbers on the tray for each argument: its first value, its step, and where its list starts or 0.
func (t *tab) CallEach(_ context.Context, function string, args []Series, results []int32) error {
	share := t.traySize / 4 / (len(args) + 1)
	for done := 0; done < len(results); done += share {
		count := min(share, len(results)-done)
		t.request = append(t.request[:0], make([]int32, 3*len(args))...)
		for i, arg := range args {
			if t.request[3*i], t.request[3*i+1] = arg.First+int32(done)*arg.Step, arg.Step; arg.List != nil {
				t.request[3*i+2] = int32(len(t.request))
				t.request = append(t.request, arg.List[done:done+count]...)
			}
		}
		js.CopyBytesToJS(t.tray, BytesOf(t.request))
		if _, err := outcome(t.callEach.Invoke(t.name(function), len(args), count)); err != nil {
			return err
		}
		js.CopyBytesToGo(BytesOf(results[done:done+count]), t.tray)
	}
	return nil
}

// outcome reads a result, for which the shim puts a string if the call failed.
func outcome(result js.Value) (int32, error) {
	switch {
	case result.Type() == js.TypeNumber:
		return int32(result.Int()), nil
	case result.String() == ErrMemory.Error():
		return 0, ErrMemory
	}
	return 0, errors.New(result.String())
}

func (t *tab) Read(address int32, into []byte) {
	for done := 0; done < len(into); done += js.CopyBytesToGo(into[done:], t.tray) {
		t.read.Invoke(int(address)+done, min(len(into)-done, t.traySize))
	}
}

func (t *tab) Write(address int32, data []byte) {
	for done := 0; done < len(data); done += t.traySize {
		t.write.Invoke(int(address)+done, js.CopyBytesToJS(t.tray, data[done:]))
	}
}

func (t *tab) Limit(size int) { t.shim.Call("limit", size) }
func (t *tab) Size() int      { return t.shim.Call("size").Int() }
func (t *tab) Close()         { t.shim.Call("close") }
