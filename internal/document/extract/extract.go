// Package extract is the one way to a document's text. It picks the module that reads the format.
package extract

import (
	"context"

	"alcove/internal/document/documentapi"
	"alcove/internal/module"
	"alcove/internal/workspace/filetype"
)

// Text reads a document or a picture, and leaves its scans to Recognise. An error says why it has no text and what to
// do, without naming the file.
func Text(ctx context.Context, modules module.Caller, path string, raw []byte) (text documentapi.Text, err error) {
	if filetype.Image(raw) != "" {
		return documentapi.Text{Scans: []int{1}}, nil
	}
	if filetype.Of(path, raw) == filetype.PDF {
		text, err = documentapi.PDFText.Call(ctx, modules, raw)
	} else {
		text, err = documentapi.Read.Call(ctx, modules, documentapi.File{Path: path, Data: raw})
	}
	return wrap(text), err
}
