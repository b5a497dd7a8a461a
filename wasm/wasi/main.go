//go:build js && wasm

// Wasi is the module that runs a project's WASI tools. It is fetched for the first call of one.
package main

import (
	"alcove/internal/extension/wasi"
	"alcove/internal/platform/browser"
)

func main() { browser.ServeModule(wasi.New("").Module()) }
