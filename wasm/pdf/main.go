//go:build js && wasm

// Pdf is the module that reads and draws PDF files. It is fetched on the first use of one, with PDFium.
package main

import (
	"alcove/internal/document/pdf"
	"alcove/internal/document/pdf/pdfium"
	"alcove/internal/platform/browser"
)

func main() { browser.ServeModule(pdf.Module(pdfium.InTab)) }
