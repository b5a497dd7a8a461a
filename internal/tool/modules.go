package tool

import (
	"context"

	"alcove/internal/document/documentapi"
	"alcove/internal/workspace/text"
)

// Modules is the work whose code is too large for the core. The tab fetches it on first use.
type Modules interface {
	CheckGo(ctx context.Context, source []byte) (text.Fault, error)
	WordText(ctx context.Context, raw []byte) (string, error)
	PDFText(ctx context.Context, raw []byte) (string, error)
	Zip(ctx context.Context, files []Packed) ([]byte, error)
}

// Packed is one entry of a zip. A path that ends in "/" is a directory.
type Packed = documentapi.File

// Zip packs files into an archive.
func (e *Env) Zip(ctx context.Context, files []Packed) ([]byte, error) {
	return e.Modules.Zip(ctx, files)
}
