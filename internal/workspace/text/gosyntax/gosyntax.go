// Package gosyntax checks Go source. The parser would add a tenth to the core, so the tab loads it as a module.
package gosyntax

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"

	"alcove/internal/workspace/text"
)

// Check finds the first fault in a Go file.
func Check(source []byte) text.Fault {
	_, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		return text.Fault{Offset: faults[0].Pos.Offset, Reason: faults[0].Msg}
	}
	return text.Fault{}
}
