package tool

import (
	"context"
	"errors"
	"fmt"
	"math"

	"alcove/internal/workspace/text"
)

// View is a text file that Alcove may show the model unasked. Its secrets are masked.
type View struct {
	*text.Document
	Path string
	// Known is set when the model has already seen all of this version.
	Known bool
	// Extracted is set for the text of a document, a picture or a workbook, which cannot be rewritten as text.
	Extracted  bool
	hash, loss string
	// LacksScans is set while the text lacks the words of some scanned pages.
	LacksScans bool
	// sheet is set for a workbook, whose text is the first page that read gives.
	sheet *sheetPage
}

// View opens a file by its exact path, under the same guard as the tools.
// It does not wait for OCR.
func (e *Env) View(ctx context.Context, path string) (View, error) { return e.view(ctx, path, nil) }

// ViewAttached is View for a file that the user has pointed out. Its first scans are recognised, and it may be a picture.
func (e *Env) ViewAttached(ctx context.Context, path string) (View, error) {
	return e.view(ctx, path, scansThrough(math.MaxInt))
}

func (e *Env) view(ctx context.Context, path string, scans scanChoice) (View, error) {
	if e.Withheld(path) {
		return View{}, fmt.Errorf("%s is a secret file", path)
	}
	info, err := e.Files.Stat(ctx, path)
	if err != nil {
		return View{}, fmt.Errorf("%s: %w", path, err)
	}
	file, err := e.openToRead(ctx, path, info, "", "", scans)
	if errors.Is(err, errRows) {
		return e.viewRows(ctx, path)
	}
	if err != nil {
		return View{}, err
	}
	if file.extractedFrom == picture && file.unrecognised != nil {
		return View{}, fmt.Errorf("%s: %w", path, file.unrecognised)
	}
	return View{
		Document: file.Document, Path: path, Known: e.Seen.firstUnseen(file) == 0, Extracted: file.extractedFrom != "", hash: file.version.Hash,
		loss: file.lossNote() + file.scansNote(file.extracted.Scans), LacksScans: len(file.extracted.Scans) > 0,
	}, nil
}

func (e *Env) viewRows(ctx context.Context, path string) (View, error) {
	page, err := e.openSheet(ctx, sheetRequest{path: path})
	if err != nil {
		return View{}, err
	}
	shown, _ := page.show(e.Budget)
	doc, err := text.Decode([]byte(shown))
	return View{Document: doc, Path: path, Extracted: true, sheet: page}, err
}

// Range records that the model is shown these lines.
func (v View) Range(first, last int) SeenRange { return SeenRange{v.Path, v.hash, first, last} }
