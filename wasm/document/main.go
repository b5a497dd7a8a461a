//go:build js && wasm

// Document is the module that reads DOCX files and writes zips. It is fetched on the first use of either.
package main

import (
	"context"

	"alcove/internal/document"
	"alcove/internal/document/documentapi"
	"alcove/internal/platform/browser"
)

func main() { browser.ServeModule(answer) }

// answer needs no cancelling: the core stops a module by ending its worker.
func answer(message []byte) ([]byte, error) {
	if message[0] == documentapi.AskText {
		text, err := document.Text(context.Background(), message[1:])
		return []byte(text), err
	}
	files, err := documentapi.Split(message[1:])
	if err != nil {
		return nil, err
	}
	return document.Zip(context.Background(), files)
}
