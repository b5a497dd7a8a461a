//go:build js && wasm

// Package nfc composes accents with the browser's Unicode tables, which would add 50 KB to the core.
package nfc

import (
	"strings"
	"syscall/js"
	"unicode"
)

var normalize = js.Global().Get("String").Get("prototype").Get("normalize")

// String gives text in Normalization Form C.
func String(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return text
	}
	return normalize.Call("call", text).String()
}
