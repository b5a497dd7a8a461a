//go:build js && wasm

// Pdf is the module that reads and draws PDF files. It is fetched on the first use of one, with PDFium.
package main

import (
	"runtime"

	"alcove/internal/document/pdf"
	"alcove/internal/document/pdf/pdfium"
	"alcove/internal/platform/browser"
)

// ballast is never touched, but it spares a small heap a collection every few pages.
const ballast = 12 << 20

func main() {
	unused := make([]byte, ballast)
	browser.ServeModule(pdf.Module(pdfium.InTab))
	runtime.KeepAlive(unused)
}
