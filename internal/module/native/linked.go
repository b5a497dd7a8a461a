// Package native does the heavy modules' work in this process, for native programs, where size is no concern.
package native

import (
	"context"
	"errors"

	"alcove/internal/document"
	"alcove/internal/document/documentapi"
	"alcove/internal/index"
	"alcove/internal/index/indexapi"
	"alcove/internal/workspace/text"
	"alcove/internal/workspace/text/gosyntax"
)

// Modules implements tool.Modules and indexapi.Opener.
type Modules struct{}

// Survey stores no index, since a native pass over the files is quick.
func (Modules) Survey(_ context.Context, root indexapi.Folder, progress func(done, total int)) indexapi.Surveyor {
	return index.New(root, index.Options{Progress: progress})
}

// CheckGo finds the first fault in a Go file.
func (Modules) CheckGo(_ context.Context, source []byte) (text.Fault, error) {
	return gosyntax.Check(source), nil
}

// WordText extracts the text of a DOCX file.
func (Modules) WordText(ctx context.Context, raw []byte) (string, error) {
	return document.Text(ctx, raw)
}

// PDFText always fails, because the PDF reader is JavaScript.
func (Modules) PDFText(context.Context, []byte) (string, error) {
	return "", errors.New("reading a PDF needs the page. Open this folder in Alcove's page, or save the PDF as text")
}

// Zip packs files into an archive.
func (Modules) Zip(ctx context.Context, files []documentapi.File) ([]byte, error) {
	return document.Zip(ctx, files)
}
