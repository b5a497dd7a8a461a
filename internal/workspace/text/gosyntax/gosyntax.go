// Package gosyntax checks Go source. The parser would add a tenth to the core, so the tab loads it as a module.
package gosyntax

import (
	"context"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"

	"alcove/internal/module"
	"alcove/internal/workspace/text"
	"alcove/internal/workspace/text/gosyntax/syntaxapi"
)

// Module serves the call of syntaxapi.
func Module() module.Server {
	return module.Server{syntaxapi.CheckGo.Handle(func(_ context.Context, source []byte) (text.Fault, error) { return Check(source), nil })}
}

// Check finds the first fault in a Go file.
func Check(source []byte) text.Fault {
	_, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		return text.Fault{Offset: faults[0].Pos.Offset, Reason: faults[0].Msg}
	}
	return text.Fault{}
}
