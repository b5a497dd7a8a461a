//go:build js && wasm

package browser

import (
	"context"
	"io"
	"syscall/js"
)

// Gunzip unpacks with the browser's zlib. It is nil in a worker that lacks the shim.
func Gunzip(gzip []byte) io.ReadCloser {
	if !host.Truthy() || !host.Get("inflater").Truthy() {
		return nil
	}
	return &inflater{shim: host.Call("inflater", bytesToJS(gzip))}
}

type inflater struct {
	shim  js.Value
	piece js.Value
	left  int // of the piece
}

func (f *inflater) Read(into []byte) (n int, err error) {
	for f.left == 0 {
		if f.piece, err = (meanings{}).call(context.Background(), f.shim, "next"); err != nil {
			return 0, err
		}
		if f.piece.IsNull() {
			return 0, io.EOF
		}
		f.left = f.piece.Length()
	}
	n = js.CopyBytesToGo(into, f.piece)
	if f.left -= n; f.left > 0 {
		f.piece = f.piece.Call("subarray", n)
	}
	return n, nil
}

func (f *inflater) Close() error {
	f.shim.Call("close")
	return nil
}
