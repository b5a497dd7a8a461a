// Package syntaxapi declares the call to the module that checks source code.
package syntaxapi

import (
	"alcove/internal/module"
	"alcove/internal/workspace/text"
)

// CheckGo finds the first fault in a Go file.
var CheckGo = module.Func[[]byte, text.Fault]{Module: "syntax", Name: "checkGo"}
