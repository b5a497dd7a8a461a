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
func Text(ctx context.Context, modules module.Caller, path string, raw []byte) (documentapi.Text, error) {
	text, err := ownText(ctx, modules, path, raw)
	if err == nil && len(text.Attachments) > 0 {
		text, err = (&opener{modules: modules}).withAttachments(ctx, text)
	}
	return wrap(text), err
}

// ownText leaves a mail's attachments unread.
func ownText(ctx context.Context, modules module.Caller, path string, raw []byte) (documentapi.Text, error) {
	if filetype.Image(raw) != "" {
		return documentapi.Text{Scans: []int{1}}, nil
	}
	switch filetype.Of(path, raw) {
	case filetype.PDF:
		return documentapi.PDFText.Call(ctx, modules, raw)
	case filetype.Workbook:
		return documentapi.WorkbookText.Call(ctx, modules, documentapi.File{Path: path, Data: raw})
	default:
		return documentapi.Read.Call(ctx, modules, documentapi.File{Path: path, Data: raw})
	}
}
