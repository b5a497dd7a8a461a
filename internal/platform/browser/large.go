//go:build js && wasm

package browser

import (
	"runtime"
	"syscall/js"
)

// largeBytes is the size from which a copy is worth a collection. Neither collector would free one before the next is
// made, and wasm's memory never shrinks.
const largeBytes = 8 << 20

// takeBytes is bytesFromJS for an array that nothing else uses.
func takeBytes(array js.Value) []byte {
	if array.Length() >= largeBytes {
		runtime.GC()
	}
	defer discard(array)
	return bytesFromJS(array)
}

// discard frees a large array's memory at once.
func discard(array js.Value) {
	if array.Length() < largeBytes {
		return
	}
	if buffer := array.Get("buffer"); buffer.Get("transfer").Truthy() {
		buffer.Call("transfer", 0)
	}
}
