//go:build js && wasm

// Vault is the module that encrypts secrets. The key never leaves its worker.
package main

import (
	"time"

	"alcove/internal/platform/browser"
	"alcove/internal/privacy/vault"
)

func main() { browser.ServeModule(vault.Module(time.Now)) }
