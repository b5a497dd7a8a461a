package tool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/llm"
	"alcove/internal/workspace/filetype"
)

// picture is the format of an image file, whose text is what OCR makes of it.
const picture filetype.Document = "picture"

const (
	// pictureCost is what a picture takes of a result's budget, and leastBeside what must remain for its text.
	pictureCost = 3 * llm.ImageTokens
	leastBeside = 1500
	// Hosted models scale a picture down to about largeSide. Local ones do not, and pay for every pixel.
	smallSide, largeSide = 1024, 1568
	largeBudget          = 16 << 10
)

// readPicture gives an image file's recognised words, and the picture itself to a model that can view it.
func (e *Env) readPicture(ctx context.Context, file textFile, span lineSpan) (Result, error) {
	e.Sources = append(e.Sources, file.path)
	var result Result
	image, note, budget := (*llm.Image)(nil), "", e.Budget
	if span.isTop() {
		image, note, budget = e.pictureOf(ctx, file, 1, 1, file.LineCount())
	}
	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case file.unrecognised == nil:
		var err error
		if result, err = readPage(file, span, budget); err != nil {
			return Result{}, err
		}
	case image != nil:
		result.Text = file.path + " is a picture."
	case errors.Is(file.unrecognised, documentapi.ErrNoOCR):
		return Result{}, fmt.Errorf("%s is a picture. %s", file.path, strings.TrimSpace(note+file.scansNote(file.extracted.Scans)))
	default:
		return Result{}, fmt.Errorf("%s: %w", file.path, file.unrecognised)
	}
	result.Text, result.Picture = strings.TrimSuffix(result.Text+"\n"+note, "\n"), image
	return result, nil
}

// pictureOf gives the picture of a PDF's page or of an image file, whose text is the given lines, if it may be shown.
// The note says that it is there or why it is not, and budget is what remains for the text.
func (e *Env) pictureOf(ctx context.Context, file textFile, page, first, last int) (image *llm.Image, note string, budget int) {
	const leftOut = "The picture is left out: "
	unchecked := slices.Contains(file.extracted.Scans, page) && !errors.Is(file.unrecognised, documentapi.ErrNoOCR)
	switch {
	case !e.Views || file.extractedFrom != picture && file.extractedFrom != filetype.PDF:
		return nil, "", e.Budget
	case file.hidesSecrets(first, last):
		return nil, leftOut + "it would show a secret.\n", e.Budget
	case unchecked:
		return nil, leftOut + "it could not be checked for secrets.\n", e.Budget
	case e.Budget < pictureCost+leastBeside:
		return nil, leftOut + "there is no room for it. It may fit if this is your only call.\n", e.Budget
	}
	data, err := e.draw(ctx, file, page)
	if err != nil {
		return nil, fmt.Sprintf("%s%v.\n", leftOut, err), e.Budget
	}
	return &llm.Image{Type: filetype.Image(data), Data: data}, "The picture comes with this result.\n", e.Budget - pictureCost
}

func (e *Env) draw(ctx context.Context, file textFile, page int) ([]byte, error) {
	request := documentapi.ShrinkRequest{File: file.raw, Side: smallSide}
	if e.Budget >= largeBudget {
		request.Side = largeSide
	}
	if file.extractedFrom == filetype.PDF {
		drawn, err := documentapi.PDFPicture.Call(ctx, e.Modules, documentapi.PictureRequest{File: file.raw, Page: page, Side: request.Side})
		if err != nil || len(drawn.PNG) <= documentapi.LargestPNG {
			return drawn.PNG, err
		}
		request.File = drawn.PNG
	}
	return documentapi.Shrink.Call(ctx, e.Modules, request)
}

// hidesSecrets reports whether masking has changed any of some lines of an extracted text.
func (f textFile) hidesSecrets(first, last int) bool {
	masked, number := f.Lines(first, last-first+1), 0
	for line := range bytes.Lines(f.extracted.Lines) {
		if number++; first <= number && number-first < len(masked) && masked[number-first] != string(bytes.TrimSuffix(line, []byte("\n"))) {
			return true
		}
	}
	return false
}
