//go:build js && wasm

// Wasi is the module that runs a project's WASI tools. It is fetched for the first call of one.
package main

import (
	"context"

	"alcove/internal/extension/wasi"
	"alcove/internal/platform/browser"
)

// main needs no cancelling: the core stops a guest by ending this worker.
func main() {
	service := wasi.New("")
	browser.ServeModule(func(message []byte) ([]byte, error) { return service.Answer(context.Background(), message) })
}
