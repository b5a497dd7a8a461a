// Package picture is the ocr module outside the tab. It scales and paints pictures, and has no engine that recognises words.
package picture

import (
	"context"

	"alcove/internal/document/documentapi"
	"alcove/internal/module"
)

// Module serves the calls of documentapi's ocr module. The list of the device's fonts is kept in fontCache.
func Module(fontCache string) module.Server {
	return module.Server{
		documentapi.Shrink.Handle(shrink),
		documentapi.Paint.Handle(func(ctx context.Context, drawing documentapi.Drawing) ([]byte, error) {
			return paint(ctx, drawing, fontCache)
		}),
		documentapi.OCRLanguages.Handle(func(context.Context, module.None) (string, error) { return "", documentapi.ErrNoOCR }),
		documentapi.OCRWords.Handle(func(context.Context, []byte) (documentapi.Recognition, error) {
			return documentapi.Recognition{}, documentapi.ErrNoOCR
		}),
	}
}
