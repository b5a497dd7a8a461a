package tool

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/workspace/filetype"
)

func errNoPages(path string) error {
	return fmt.Errorf("%s has no pages: only PDF files and slides do. Read it by lines: %s", path, suggest("read", "path", path, "start", 1))
}

// readOnePage gives a PDF's page or a slide. Start counts from the page's first line, unless it is a line of the page.
func (e *Env) readOnePage(ctx context.Context, file textFile, page int, span lineSpan) (Result, error) {
	first, last := file.extracted.PageLines(page)
	switch pages, noun := file.extracted.PageCount(), file.pageNoun(); {
	case pages == 0:
		return Result{}, errNoPages(file.path)
	case page < 0 || first == 0:
		return Result{}, fmt.Errorf("%s has no %s %d: it has %s. The last: %s", file.path, noun, page, counted(pages, noun),
			suggest("read", "path", file.path, "page", pages))
	}
	e.Sources = append(e.Sources, file.path)
	image, imageNote, budget := e.pictureOf(ctx, file, page, first, last)

	// While scans before it await OCR, a page's lines have no numbers in the file, and so are counted from its own start.
	unsettled := file.awaitsOCR() && file.extracted.Scans[0] < page
	from := first + span.first(last-first+1) - 1
	if !unsettled && first <= span.start && span.start <= last {
		from = span.start
	}
	if from > last {
		return Result{}, fmt.Errorf("%s %d of %s has only %d lines. Leave out start", file.pageNoun(), page, file.path, last-first+1)
	}
	if unsettled {
		own, err := file.only(first, last)
		if err != nil {
			return Result{}, err
		}
		file, from, last = own, from-first+1, last-first+1
	}
	count := last - from + 1
	if span.limited {
		count = min(count, span.count)
	}
	shown := file.show(from, count, budget)
	_, ofTotal := file.total()
	if unsettled {
		ofTotal, shown.seen = fmt.Sprint(last, " on this page"), nil
	}
	heading := fmt.Sprintf("%s, lines %d-%d of %s:\n", file.name(fmt.Sprint(file.pageNoun(), " ", page)), from, shown.last, ofTotal)
	out := heading + shown.text + shown.notes() + file.citeNote() + imageNote
	if slices.Contains(file.extracted.Scans, page) {
		out += file.scansNote([]int{page})
	}
	if shown.last < last {
		out += "The rest: " + suggest("read", "path", file.path, "page", page, "start", shown.last+1)
	} else if page < file.extracted.PageCount() {
		out += "Next " + file.pageNoun() + ": " + suggest("read", "path", file.path, "page", page+1)
	}
	return Result{Text: strings.TrimSuffix(out, "\n"), Seen: shown.seen, Picture: image}, ctx.Err()
}

func (f textFile) pageNoun() string {
	if f.extractedFrom == filetype.Slides || f.extractedFrom == filetype.OpenSlides {
		return "slide"
	}
	return "page"
}
