//go:build js && wasm

// Jssyntax is the module that checks JavaScript and TypeScript. It is fetched when such a file is first changed.
package main

import (
	"alcove/internal/platform/browser"
	"alcove/internal/workspace/text/jssyntax"
)

func main() { browser.ServeModule(jssyntax.Module()) }
