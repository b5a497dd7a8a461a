//go:build js && wasm

// Sheet is the module that reads workbooks and CSV files. It is fetched when one is first opened.
package main

import (
	"context"

	"alcove/internal/platform/browser"
	"alcove/internal/sheet/service/sheetservice"
)

// main needs no cancelling: the core stops a module by ending its worker.
func main() {
	service := sheetservice.New()
	browser.ServeModule(func(message []byte) ([]byte, error) { return service.Answer(context.Background(), message) })
}
