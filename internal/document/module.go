// Package document hands each document to the reader of its format, and writes zips.
package document

import (
	"context"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/docx"
	"alcove/internal/module"
)

// Module serves the calls of documentapi, except for PDF files.
func Module() module.Server {
	return module.Server{
		documentapi.Zip.Handle(Zip),
		documentapi.Read.Handle(func(ctx context.Context, file documentapi.File) (documentapi.Text, error) {
			return docx.Text(ctx, file.Data)
		}),
	}
}
