//go:build js && wasm

// Sheet is the module that reads workbooks and CSV files. It is fetched when one is first opened.
package main

import (
	"runtime"

	"alcove/internal/platform/browser"
	"alcove/internal/sheet/service/sheetservice"
)

// ballast is never touched, so it takes no memory, but it spares a first workbook the collections of a small heap.
const ballast = 24 << 20

func main() {
	unused := make([]byte, ballast)
	browser.ServeModule(sheetservice.Module())
	runtime.KeepAlive(unused)
}
