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
		documentapi.WordText.Handle(func(ctx context.Context, raw []byte) ([]byte, error) {
			text, err := Text(ctx, raw)
			return []byte(text), err
		}),
	}
}
