//go:build js && wasm

// Document is the module that reads DOCX files and writes zips. It is fetched on the first use of either.
package main

import (
	"alcove/internal/document"
	"alcove/internal/platform/browser"
)

func main() { browser.ServeModule(document.Module()) }
