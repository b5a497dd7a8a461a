//go:build js && wasm

// Syntax is the module that checks Go source. It is fetched when a Go file is first edited.
package main

import (
	"alcove/internal/platform/browser"
	"alcove/internal/workspace/text/gosyntax"
)

func main() { browser.ServeModule(gosyntax.Module()) }
