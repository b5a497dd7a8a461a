//go:build js && wasm

// Sheet is the module that reads workbooks and CSV files. It is fetched when one is first opened.
package main

import (
	"alcove/internal/platform/browser"
	"alcove/internal/sheet/service/sheetservice"
)

func main() { browser.ServeModule(sheetservice.Module()) }
