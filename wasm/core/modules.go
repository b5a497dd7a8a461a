//go:build js && wasm

package main

import (
	"context"
	"encoding/json"

	"alcove/internal/document/documentapi"
	"alcove/internal/platform/browser"
	"alcove/internal/workspace/text"
)

// modules implements tool.Modules, sheetapi.Modules, wasiapi.Modules, indexapi.Opener and app.VaultModule by calling the workers.
type modules struct{ browser.Surveys }

func (modules) CheckGo(ctx context.Context, source []byte) (fault text.Fault, err error) {
	answer, err := browser.Module("syntax").Call(ctx, source)
	if err == nil {
		err = json.Unmarshal(answer, &fault)
	}
	return fault, err
}

func (modules) WordText(ctx context.Context, raw []byte) (string, error) {
	answer, err := browser.Module("document").Call(ctx, append([]byte{documentapi.AskText}, raw...))
	return string(answer), err
}

func (modules) PDFText(ctx context.Context, raw []byte) (string, error) {
	answer, err := browser.Module("pdf").Call(ctx, raw)
	return string(answer), err
}

func (modules) CallTables(ctx context.Context, module string, message []byte) ([]byte, error) {
	return browser.Module(module).Call(ctx, message)
}

func (modules) CallVault(ctx context.Context, message []byte) ([]byte, error) {
	return browser.Module("vault").Call(ctx, message)
}

func (modules) CallWASI(ctx context.Context, message []byte) ([]byte, error) {
	return browser.Module("wasi").Call(ctx, message)
}

func (modules) Zip(ctx context.Context, files []documentapi.File) ([]byte, error) {
	return browser.Module("document").Call(ctx, documentapi.Append([]byte{documentapi.AskZip}, files))
}
