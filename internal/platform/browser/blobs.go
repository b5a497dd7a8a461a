//go:build js && wasm

package browser

import (
	"context"
	"errors"
)

var errBlobGone = errors.New("the browser could not read it; it may have changed or moved since it was chosen, so choose it again")

var blobErrors = meanings{"NotReadableError": errBlobGone, "NotFoundError": errBlobGone}

// Blobs is an files.Blobs over the worker's messages.
type Blobs struct{}

// Size implements files.Blobs.
func (Blobs) Size(id int) (size int64, held bool) {
	blob := host.Call("blob", id)
	if blob.IsUndefined() {
		return 0, false
	}
	return int64(blob.Get("size").Float()), true
}

// Read implements files.Blobs.
func (Blobs) Read(ctx context.Context, id int) ([]byte, error) {
	buffer, err := blobErrors.call(ctx, host.Call("blob", id), "arrayBuffer")
	if err != nil {
		return nil, err
	}
	return bytesFromJS(uint8Array.New(buffer)), nil
}

// Send implements files.Blobs.
func (Blobs) Send(data []byte) int { return host.Call("sendBlob", bytesToJS(data)).Int() }
