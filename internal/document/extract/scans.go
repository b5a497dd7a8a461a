package extract

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"math"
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
func Recognise(ctx context.Context, modules module.Caller, path string, raw []byte, text documentapi.Text, pages []int) (_ documentapi.Text, err error) {
	progress := module.Progress(ctx)
	for done, page := range pages {
		progress(done, len(pages))
		if text, err = recognise(ctx, modules, documentapi.File{Path: path, Data: raw}, text, page, math.MaxInt); err != nil {
			return text, err
		}
	}
	progress(len(pages), len(pages))
	return text, nil
}

// RecogniseNext is Recognise for the first scanned page that is left, also where that is in a mail's attachment.
func RecogniseNext(ctx context.Context, modules module.Caller, path string, raw []byte, text documentapi.Text) (documentapi.Text, error) {
	if len(text.Scans) == 0 {
		return text, nil
	}
	return recognise(ctx, modules, documentapi.File{Path: path, Data: raw}, text, text.Scans[0], 1)
}

// Stale reports whether a text was recognised with other languages than the user has now.
func Stale(ctx context.Context, modules module.Caller, text documentapi.Text) bool {
	if text.Languages == "" {
		return false
	}
	now, err := documentapi.OCRLanguages.Call(ctx, modules, module.None{})
	return err == nil && now != text.Languages
}

// recognise does one of a text's Scans. Of those that page 0 stands for, it does at most so many.
func recognise(ctx context.Context, modules module.Caller, file documentapi.File, text documentapi.Text, page, attached int) (documentapi.Text, error) {
	if !slices.Contains(text.Scans, page) {
		return text, nil
	}
	ctx = module.WithProgress(ctx, func(int, int) {})
	// Where there is no OCR, this spares drawing a page.
	languages, err := documentapi.OCRLanguages.Call(ctx, modules, module.None{})
	if err != nil {
		return text, err
	}
	// If the languages change half-way, the text stays Stale.
	languages = cmp.Or(text.Languages, languages)
	if page == 0 {
		text, err = recogniseAttached(ctx, modules, file, text, attached)
	} else {
		var lines []byte
		lines, err = recognisePage(ctx, modules, file.Data, page)
		if filetype.Image(file.Data) == "" {
			lines, err = orWhyNot(lines, err)
		}
		if err != nil {
			return text, err
		}
		text = wrap(withPage(text, page, lines))
	}
	text.Languages = languages
	return text, err
}

// recognisePage fails with a refusal where the fault is the page's own.
func recognisePage(ctx context.Context, modules module.Caller, raw []byte, page int) ([]byte, error) {
	if filetype.Image(raw) == "" {
		drawn, err := documentapi.PDFPicture.Call(ctx, modules, documentapi.PictureRequest{File: raw, Page: page, DPI: scanDPI, Side: scanSide, WithoutText: true})
		if failure, ok := errors.AsType[*module.Error](err); ok && !failure.Temporary() {
			return nil, refusal{err}
		} else if err != nil {
			return nil, err
		}
		raw = drawn.PNG
	}
	seen, err := documentapi.OCRWords.Call(ctx, modules, raw)
	switch {
	case err != nil:
		return nil, err
	case seen.Problem != "":
		return nil, refuse("%s", seen.Problem)
	}
	return linesOf(seen), nil
}

// orWhyNot puts a page's own fault in the place of its words, so that it does not hold up the pages after it.
func orWhyNot(lines []byte, err error) ([]byte, error) {
	if errors.As(err, new(refusal)) {
		return []byte("[This picture could not be read: " + strings.Join(strings.Fields(err.Error()), " ") + "]\n"), nil
	}
	return lines, err
}

// withPage puts recognised lines at the end of a page, as a place of their own. It leaves its argument as it was.
func withPage(text documentapi.Text, page int, lines []byte) documentapi.Text {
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
	added := bytes.Count(lines, []byte("\n"))
	for i := next; i < len(text.Places); i++ {
		text.Places[i].Line += added
	}
	text.Breaks = slices.Clone(text.Breaks)
	for i, one := range text.Breaks {
		if one.Line >= place.Line {
			text.Breaks[i].Line += added
		}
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
