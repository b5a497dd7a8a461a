package extract

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/module"
	"alcove/internal/workspace/filetype"
)

// A page is drawn for OCR at the resolution that the engine was trained for, unless it is a poster.
const (
	scanDPI  = 300
	scanSide = 4200
)

// IsPicture reports whether a file's extension promises a picture that Text takes.
func IsPicture(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, strings.ToLower(path.Ext(name)))
}

// Recognise gives a file's text with the words of some of its Scans put in, and reports each page to module.Progress.
// With an error it gives the text as far as it came. Lines before a page keep their numbers, and those after it move.
func Recognise(ctx context.Context, modules module.Caller, path string, raw []byte, text documentapi.Text, pages []int) (documentapi.Text, error) {
	progress := module.Progress(ctx)
	ctx = module.WithProgress(ctx, func(int, int) {})
	for done, page := range slices.Clone(pages) {
		if !slices.Contains(text.Scans, page) {
			continue
		}
		progress(done, len(pages))
		seen, err := recognisePage(ctx, modules, raw, page)
		if err != nil {
			return text, err
		}
		text = withPage(text, page, linesOf(seen))
		text.Languages = seen.Languages
	}
	progress(len(pages), len(pages))
	return text, nil
}

// Stale reports whether a text was recognised with other languages than the user has now.
func Stale(ctx context.Context, modules module.Caller, text documentapi.Text) bool {
	if text.Languages == "" {
		return false
	}
	now, err := documentapi.OCRLanguages.Call(ctx, modules, module.None{})
	return err == nil && now != text.Languages
}

func recognisePage(ctx context.Context, modules module.Caller, raw []byte, page int) (documentapi.Recognition, error) {
	if filetype.Image(raw) != "" {
		return documentapi.OCRWords.Call(ctx, modules, raw)
	}
	// Where there is no OCR, this spares drawing the page.
	if _, err := documentapi.OCRLanguages.Call(ctx, modules, module.None{}); err != nil {
		return documentapi.Recognition{}, err
	}
	drawn, err := documentapi.PDFPicture.Call(ctx, modules, documentapi.PictureRequest{File: raw, Page: page, DPI: scanDPI, Side: scanSide})
	if err != nil {
		return documentapi.Recognition{}, fmt.Errorf("page %d: %w", page, err)
	}
	return documentapi.OCRWords.Call(ctx, modules, drawn.PNG)
}

// withPage puts recognised lines at the end of a page, as a place of their own. It leaves its argument as it was.
func withPage(text documentapi.Text, page int, lines []byte) documentapi.Text {
	lines = wrap(documentapi.Text{Lines: lines}).Lines
	place := documentapi.Place{Line: text.LineCount() + 1, Recognised: true}
	next := len(text.Places)
	for i, one := range text.Places {
		if one.Page == page {
			place.Page, place.Label, next = page, one.Label, i+1
		}
	}
	text.Places = slices.Clone(text.Places)
	if next < len(text.Places) {
		place.Line = text.Places[next].Line
	}
	for i, added := next, bytes.Count(lines, []byte("\n")); i < len(text.Places); i++ {
		text.Places[i].Line += added
	}
	at := 0
	for range place.Line - 1 {
		at += bytes.IndexByte(text.Lines[at:], '\n') + 1
	}
	text.Lines = slices.Concat(text.Lines[:at], lines, text.Lines[at:])
	text.Places = slices.Insert(text.Places, next, place)
	text.Scans = slices.DeleteFunc(slices.Clone(text.Scans), func(scan int) bool { return scan == page })
	return text
}

func linesOf(seen documentapi.Recognition) []byte {
	lines := []byte("[Recognised from a picture by OCR]\n")
	for _, line := range seen.Lines {
		for _, word := range line.Words {
			lines = append(append(lines, word.Text...), ' ')
		}
		lines = append(bytes.TrimRight(lines, " "), '\n')
	}
	return lines
}
