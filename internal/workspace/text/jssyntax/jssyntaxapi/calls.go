// Package jssyntaxapi declares the call to the module that checks JavaScript and TypeScript.
package jssyntaxapi

import (
	"alcove/internal/module"
	"alcove/internal/workspace/text"
)

// Source is one file's text.
type Source struct {
	Dialect text.Dialect
	Text    []byte
}

// Check finds the first fault in a file.
var Check = module.Func[Source, text.Fault]{Module: "jssyntax", Name: "check"}
