//go:build js && wasm

// Connector is the module that speaks to remote MCP servers and SearXNG. The core makes its requests.
package main

import (
	"alcove/internal/connector"
	"alcove/internal/platform/browser"
)

func main() { browser.ServeModule(connector.Module()) }
