// Package linked does the heavy modules' work in this process, for native programs, where size is no concern.
package linked

import (
	"context"

	"alcove/internal/gosyntax"
	"alcove/internal/text"
)

// Modules implements tool.Modules.
type Modules struct{}

// CheckGo finds the first fault in a Go file.
func (Modules) CheckGo(_ context.Context, source []byte) (text.Fault, error) {
	return gosyntax.Check(source), nil
}
