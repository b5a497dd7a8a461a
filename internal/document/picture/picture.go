// Package picture is the ocr module outside the tab. It scales pictures, and has no engine that recognises words.
package picture

import (
	"context"

	"alcove/internal/document/documentapi"
	"alcove/internal/module"
)

// Module serves the calls of documentapi's ocr module.
func Module() module.Server {
	return module.Server{
		documentapi.Shrink.Handle(shrink),
		documentapi.OCRLanguages.Handle(func(context.Context, module.None) (string, error) { return "", documentapi.ErrNoOCR }),
		documentapi.OCRWords.Handle(func(context.Context, []byte) (documentapi.Recognition, error) {
			return documentapi.Recognition{}, documentapi.ErrNoOCR
		}),
	}
}
