//go:build js && wasm

// Sql is the module that runs queries. It is fetched for the first of them.
package main

import (
	"context"

	"alcove/internal/platform/browser"
	"alcove/internal/sheet/service/sqlservice"
)

// main needs no cancelling: the core stops a module by ending its worker.
func main() {
	service := sqlservice.New()
	browser.ServeModule(func(message []byte) ([]byte, error) { return service.Answer(context.Background(), message) })
}
