//go:build js && wasm

// Package webcrypto hashes with the browser's SHA-256. Go's own would add 47 KB to the core, and is slower.
package webcrypto

import "syscall/js"

// SHA256 waits for the browser, so it must not be called inside js.FuncOf.
func SHA256(data []byte) (sum [32]byte) {
	uint8Array := js.Global().Get("Uint8Array")
	input := uint8Array.New(len(data))
	js.CopyBytesToJS(input, data)
	settled := make(chan js.Value, 1)
	settle := js.FuncOf(func(_ js.Value, args []js.Value) any {
		settled <- args[0]
		return nil
	})
	defer settle.Release()
	js.Global().Get("crypto").Get("subtle").Call("digest", "SHA-256", input).Call("then", settle, settle)
	outcome := <-settled
	if js.CopyBytesToGo(sum[:], uint8Array.New(outcome)) != len(sum) {
		// Only a lack of memory gets here, and a wrong hash could let a file be overwritten.
		panic("the browser could not hash: " + outcome.Call("toString").String())
	}
	return sum
}
