package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/extract"
	"alcove/internal/module"
)

// scansAtOnce bounds the wait for one read, since each page takes seconds.
const scansAtOnce = 5

// A scanChoice recognises as many of a document's scans as its caller needs. With an error it gives the text so far.
type scanChoice func(ctx context.Context, modules module.Caller, path string, raw []byte, text documentapi.Text) (documentapi.Text, error)

func allScans(ctx context.Context, modules module.Caller, path string, raw []byte, text documentapi.Text) (documentapi.Text, error) {
	return extract.Recognise(ctx, modules, path, raw, text, text.Scans)
}

func scanOfPage(page int) scanChoice {
	return func(ctx context.Context, modules module.Caller, path string, raw []byte, text documentapi.Text) (documentapi.Text, error) {
		return extract.Recognise(ctx, modules, path, raw, text, []int{page})
	}
}

// scansThrough goes from the first scan to the one that holds a line, or as far as one call may.
func scansThrough(line int) scanChoice {
	return func(ctx context.Context, modules module.Caller, path string, raw []byte, text documentapi.Text) (_ documentapi.Text, err error) {
		for done := 0; err == nil && done < scansAtOnce && len(text.Scans) > 0 && settledLines(text) < line; done++ {
			module.Progress(ctx)(done, min(done+len(text.Scans), scansAtOnce))
			text, err = extract.RecogniseNext(ctx, modules, path, raw, text)
		}
		return text, err
	}
}

// settledLines counts the lines before the first page that awaits OCR. The numbers of the others will change.
func settledLines(text documentapi.Text) int {
	if len(text.Scans) == 0 {
		return text.LineCount()
	}
	first, _ := text.PageLines(text.Scans[0])
	if text.Scans[0] == 0 {
		return 0
	}
	return max(first-1, 0)
}

// awaitsOCR reports whether a later read will fill in pages of this text.
func (f textFile) awaitsOCR() bool {
	return f.unrecognised == nil && len(f.extracted.Scans) > 0 && f.extracted.Scans[0] > 0
}

// total counts the lines that can be read by their numbers, and words that count for a heading.
func (f textFile) total() (lines int, worded string) {
	if f.awaitsOCR() {
		lines = settledLines(f.extracted)
		return lines, fmt.Sprint(lines, " so far")
	}
	return f.LineCount(), fmt.Sprint(f.LineCount())
}

// scansNote names those of the given scans whose words the text lacks.
func (f textFile) scansNote(scans []int) string {
	if len(scans) == 0 {
		return ""
	}
	what := "The words in the scans of " + pageList(scans)
	switch {
	case f.extractedFrom == picture:
		what = "The words in this picture"
	case scans[0] == 0:
		what = "The words in some attached scans or pictures"
	}
	switch {
	case errors.Is(f.unrecognised, documentapi.ErrNoOCR):
		return what + " are missing: OCR needs Alcove's page in a browser.\n"
	case f.unrecognised != nil:
		return fmt.Sprintf("%s are missing: %v.\n", what, f.unrecognised)
	case scans[0] == 0:
		return what + " are not recognised yet. Each read does a few more.\n"
	}
	return what + " are not recognised yet. Read on, or read one by its page.\n"
}

// pageList gives "page 2" or "pages 2-3, 5".
func pageList(pages []int) string {
	const room = 200
	if len(pages) == 1 {
		return fmt.Sprint("page ", pages[0])
	}
	var runs []string
	for _, first := range pages {
		if _, continues := slices.BinarySearch(pages, first-1); continues {
			continue
		}
		at, _ := slices.BinarySearch(pages, first)
		for at+1 < len(pages) && pages[at+1] == pages[at]+1 {
			at++
		}
		if runs = append(runs, fmt.Sprint(first)); pages[at] > first {
			runs[len(runs)-1] += fmt.Sprint("-", pages[at])
		}
	}
	return "pages " + Some(runs, room)
}
