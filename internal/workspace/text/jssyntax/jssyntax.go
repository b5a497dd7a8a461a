// Package jssyntax checks JavaScript and TypeScript with esbuild's parser, which keeps up with the language and knows JSX.
package jssyntax

import (
	"bytes"
	"context"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"alcove/internal/module"
	"alcove/internal/workspace/text"
	"alcove/internal/workspace/text/jssyntax/jssyntaxapi"
)

// maxNesting keeps the parser, which recurses, from overflowing a stack. That would end the whole process.
const maxNesting = 5000

var loaders = map[text.Dialect]api.Loader{text.JavaScript: api.LoaderJSX, text.TypeScript: api.LoaderTS, text.TSX: api.LoaderTSX}

// Module serves the call of jssyntaxapi.
func Module() module.Server {
	return module.Server{jssyntaxapi.Check.Handle(func(_ context.Context, source jssyntaxapi.Source) (text.Fault, error) {
		return Check(source.Dialect, source.Text), nil
	})}
}

// Check finds the first fault in a script or a module.
func Check(dialect text.Dialect, source []byte) text.Fault {
	if mayNestTooDeeply(source) {
		return text.Fault{}
	}
	options := api.TransformOptions{Loader: loaders[dialect], JSX: api.JSXPreserve, LogLevel: api.LogLevelSilent}
	faults := api.Transform(string(source), options).Errors
	if len(faults) > 0 && dialect != text.JavaScript {
		// TypeScript has two kinds of decorator, and only the project's settings say which is meant.
		options.TsconfigRaw = `{"compilerOptions": {"experimentalDecorators": true}}`
		if others := api.Transform(string(source), options).Errors; len(others) < len(faults) {
			faults = others
		}
	}
	if len(faults) == 0 || faults[0].Location == nil {
		return text.Fault{}
	}
	offset, above := 0, faults[0].Location.Line-1
	for line := range bytes.Lines(source) {
		if above--; above < 0 {
			break
		}
		offset += len(line)
	}
	return text.Fault{Offset: offset, Reason: faults[0].Text}
}

// mayNestTooDeeply counts the brackets that are open, and the operators since each one's last comma or semicolon.
func mayNestTooDeeply(source []byte) bool {
	depth, opened := 0, []int{0}
	for _, b := range source {
		switch last := len(opened) - 1; {
		case b == '(' || b == '[' || b == '{':
			depth++
			opened = append(opened, depth)
		case (b == ')' || b == ']' || b == '}') && last > 0:
			depth, opened = opened[last], opened[:last]
		case b == ',' || b == ';':
			depth = opened[last]
		case strings.IndexByte("!~+-*/%&|^<>=?:.`", b) >= 0:
			depth++
		}
		if depth > maxNesting {
			return true
		}
	}
	return false
}
