//go:build js && wasm

// Sql is the module that runs queries. It is fetched for the first of them.
package main

import (
	"alcove/internal/platform/browser"
	"alcove/internal/sheet/service/sqlservice"
)

func main() { browser.ServeModule(sqlservice.Module()) }
