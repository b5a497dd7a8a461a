package extract

import (
	"context"

	"alcove/internal/document/documentapi"
	"alcove/internal/module"
)

// EditWord changes a Word file, and gives its new text as Text would. The request goes by the Rejoined lines.
func EditWord(ctx context.Context, modules module.Caller, request documentapi.WordEdit) (documentapi.EditedWord, error) {
	edited, err := documentapi.EditWord.Call(ctx, modules, request)
	edited.Text = wrap(edited.Text)
	return edited, err
}
