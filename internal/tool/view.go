package tool

import (
	"context"
	"errors"
	"fmt"

	"alcove/internal/workspace/text"
)

// View is a text file that Alcove may show the model unasked. Its secrets are masked.
type View struct {
	*text.Document
	Path string
	// Known is set when the model has already seen all of this version.
	Known bool
	// Extracted is set for the text of a DOCX or PDF file or a workbook, which no tool can change.
	Extracted  bool
	hash, loss string
	// sheet is set for a workbook, whose text is the first page that read gives.
	sheet *sheetPage
}

// View opens a file by its exact path, under the same guard as the tools.
func (e *Env) View(ctx context.Context, path string) (View, error) {
	if e.Withheld(path) {
		return View{}, fmt.Errorf("%s is a secret file", path)
	}
	info, err := e.Files.Stat(ctx, path)
	if err != nil {
		return View{}, fmt.Errorf("%s: %w", path, err)
	}
	file, err := e.openToRead(ctx, path, info, "")
	if errors.Is(err, errRows) {
		return e.viewRows(ctx, path)
	}
	if err != nil {
		return View{}, err
	}
	return View{file.Document, path, e.Seen.firstUnseen(file) == 0, file.extractedFrom != "", file.version.Hash, file.lossNote(), nil}, nil
}

func (e *Env) viewRows(ctx context.Context, path string) (View, error) {
	page, err := e.openSheet(ctx, path, "", "", 1)
	if err != nil {
		return View{}, err
	}
	shown, _ := page.show(e.Budget)
	doc, err := text.Decode([]byte(shown))
	return View{Document: doc, Path: path, Extracted: true, sheet: page}, err
}

// Range records that the model is shown these lines.
func (v View) Range(first, last int) SeenRange { return SeenRange{v.Path, v.hash, first, last} }
