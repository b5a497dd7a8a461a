//go:build js && wasm

package browser

import (
	"context"
	"io"
	"syscall/js"
)

// Scratch is the index worker's temporary file; see static/host/scratch.js. It serves one goroutine.
type Scratch struct{}

// WriteAt implements io.WriterAt.
func (Scratch) WriteAt(data []byte, offset int64) (int, error) {
	shim := host.Get("scratch")
	if offset == 0 {
		if _, err := storeErrors.call(context.Background(), shim, "create"); err != nil {
			return 0, err
		}
	}
	js.CopyBytesToJS(shim.Call("buffer", len(data)), data)
	if written := shim.Call("write", len(data), offset).Int(); written < len(data) {
		return written, io.ErrShortWrite
	}
	return len(data), nil
}

// ReadAt implements io.ReaderAt.
func (Scratch) ReadAt(data []byte, offset int64) (int, error) {
	if size := js.CopyBytesToGo(data, host.Get("scratch").Call("read", len(data), offset)); size < len(data) {
		return size, io.ErrUnexpectedEOF
	}
	return len(data), nil
}
