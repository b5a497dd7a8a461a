package document

import (
	"context"

	"alcove/internal/document/documentapi"
	"alcove/internal/module"
)

// Module serves the calls of documentapi, except for PDF files.
func Module() module.Server {
	return module.Server{
		documentapi.Zip.Handle(Zip),
		documentapi.Read.Handle(func(ctx context.Context, file documentapi.File) (documentapi.Text, error) {
			text, err := Text(ctx, file.Data)
			return documentapi.Text{Lines: []byte(text)}, err
		}),
	}
}
