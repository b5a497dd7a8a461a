package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
)

var readTool = Tool{
	Name:        "read",
	Aliases:     []string{"readfile", "fileread", "view", "viewfile", "cat", "openfile", "readtextfile"},
	Description: "Read numbered lines of a file or image, from start or centred on around, or a PDF's page.",
	Brief:       "show a file",
	Params: []Param{
		pathParam,
		{Name: "start", Type: llm.Integer, Aliases: []string{"offset", "startline", "fromline", "startlineoneindexed", "linestart"}},
		{Name: "limit", Type: llm.Integer, Advanced: true, Advised: true, Aliases: []string{"count", "numlines", "maxlines", "head"}},
		{Name: "around", Type: llm.Integer, Advanced: true, Aliases: []string{"line", "linenumber"}},
		{Name: "page", Type: llm.Integer, Advanced: true, Aliases: []string{"slide", "pagenumber"}},
		{Name: "sheet", Advanced: true, Aliases: []string{"sheetname", "table", "tab"}},
		formulasParam,
		{Name: "column", Advanced: true},
		{Name: "reveal", Type: llm.Boolean, Advanced: true},
		encodingParam,
		asParam,
		{Name: "end", Type: llm.Integer, Unlisted: true, Aliases: []string{"endline", "toline", "lineend", "endlineoneindexedinclusive"}},
		{Name: "range", Unlisted: true, Aliases: []string{"viewrange", "linerange"}},
		{Name: "tail", Type: llm.Integer, Unlisted: true},
		{Name: "whole", Type: llm.Boolean, Unlisted: true, Aliases: []string{"shouldreadentirefile"}},
		{Name: "pages", Unlisted: true},
	},
	Translate: translateRead,
	Example:   `{"path": "src/app.js"}`,
	Effect:    OnlyLooks,
	Show: func(args Args) Display {
		path := args.String("path")
		if page := args.Int("page"); page > 0 {
			return Display{Verb: "Read", Icon: "file", Subject: fmt.Sprintf("%s, page %d", path, page), Path: path, Page: page}
		}
		return Display{Verb: "Read", Icon: "file", Subject: path, Path: path, Line: cmp.Or(args.Int("around"), args.Int("start"))}
	},
	HeadingFrom: 1,
	Planner:     planRead,
}

func planRead(ctx context.Context, env *Env, args Args) (Plan, error) {
	path, info, err := env.locate(ctx, args.String("path"))
	if err != nil {
		return Plan{}, err
	}
	return Plan{Title: "Read " + path, Needs: env.needsToRead(path, args.Bool("reveal")), Apply: func(ctx context.Context) (Result, error) {
		defer func(budget int) { env.Budget = budget }(env.Budget)
		env.Budget *= pageScale(env.Window)
		page, span := args.Int("page"), env.spanOf(args)
		scans := scansThrough(max(span.start, span.around, 1) + span.count - 1)
		if page != 0 {
			scans = scanOfPage(page)
		}
		file, err := env.openToRead(ctx, path, info, args.String("encoding"), args.String(asParam.Name), scans)
		switch {
		case errors.Is(err, errRows) && page != 0:
			return Result{}, errNoPages(path)
		case errors.Is(err, errRows):
			return env.readRows(ctx, path, span, args)
		case err != nil:
			return Result{}, err
		case args.Bool(formulasParam.Name):
			return Result{}, errNoFormulas(path)
		case file.extractedFrom == picture && (page == 0 || page == 1):
			return env.readPicture(ctx, file, span)
		case page != 0:
			return env.readOnePage(ctx, file, page, span)
		}
		return env.readLines(ctx, file, span)
	}}, nil
}

func (e *Env) readRows(ctx context.Context, path string, span lineSpan, args Args) (Result, error) {
	// A page may hold only a few wide rows, so the row that was asked for stays near its top.
	const rowsAbove = 2
	formulas := args.Bool(formulasParam.Name)
	if span.around > 0 {
		span.start = max(span.start, span.around-min(rowsAbove, span.count/2))
	}
	page, err := e.openSheet(ctx, sheetRequest{path, args.String("sheet"), args.String("encoding"), span, formulas})
	if err != nil {
		return Result{}, err
	}
	e.Sources = append(e.Sources, path)
	var shown string
	if formulas {
		shown, err = page.showFormulas(args.String("column"), e.Budget)
	} else {
		shown, _ = page.show(e.Budget)
	}
	return Result{Text: shown}, err
}

func (e *Env) readLines(ctx context.Context, file textFile, span lineSpan) (Result, error) {
	e.Sources = append(e.Sources, file.path)
	above := ""
	if filetype.IsTable(file.path) && file.extractedFrom == "" && file.LineCount() > 0 && span.isTop() {
		above = e.textSummary(ctx, file)
	}
	budget := max(e.Budget-len(above), e.Budget/2)
	loss := file.lossNote()
	result, err := readPage(file, span, max(budget-len(loss), budget/2))
	result.Text = loss + above + result.Text
	return result, cmp.Or(err, ctx.Err())
}

func readPage(file textFile, span lineSpan, budget int) (Result, error) {
	if file.LineCount() == 0 {
		return Result{Text: file.path + " is empty."}, nil
	}
	scans := file.scansNote(file.extracted.Scans)
	total, ofTotal := file.total()
	switch asked := max(span.start, span.around, 1); {
	case asked > total && file.awaitsOCR():
		return Result{}, fmt.Errorf("%s has %d lines so far. %sNext: %s", file.path, total, scans,
			suggest("read", "path", file.path, "page", file.extracted.Scans[0]))
	case file.unrecognised != nil && total == file.extracted.PageCount():
		return Result{}, fmt.Errorf("%s has no text of its own. %s", file.path, strings.TrimSpace(scans))
	case asked > total:
		return Result{}, fmt.Errorf("%s has only %d lines. Its end: %s", file.path, total,
			file.readCall("start", max(total-span.count+1, 1)))
	}
	first := span.first(total)
	if span.around > 0 {
		first = centre(file, span, budget)
	}
	shown := file.show(first, min(span.count, total-first+1), max(budget-len(scans), budget/2))
	where := ""
	if label := file.extracted.PlaceOf(first).Label; label != "" && first > 1 {
		where = "starting in " + label
	}
	page := fmt.Sprintf("%s, lines %d-%d of %s:\n", file.name(where), first, shown.last, ofTotal) + shown.text + shown.notes() + scans
	if first == 1 {
		page += file.wordsNote(shown) + file.citeNote()
	}
	if shown.last < total || file.awaitsOCR() {
		page += "Next page: " + file.readCall("start", shown.last+1)
	}
	return Result{Text: strings.TrimSuffix(page, "\n"), Seen: shown.seen}, nil
}

// name is a file's path with how its text was got, and where in a document the lines that follow are.
func (f textFile) name(where string) string {
	name := f.path
	if f.extractedFrom != "" {
		name += " (" + strings.TrimSuffix("text extracted from "+f.extractedFrom.WithArticle()+", "+where, ", ") + ")"
	}
	if f.Label() != "" {
		name += " (in " + f.Label() + ")"
	}
	return name
}

// citeNote asks for what lets Alcove check a reply against a document, and link to the place.
func (f textFile) citeNote() string {
	switch {
	case f.extractedFrom == "" || f.extractedFrom == filetype.WebPage:
		return ""
	case f.extracted.PageCount() > 0:
		return "To cite it, give its exact words in quotation marks, with the file's name and the " + f.pageNoun() + ".\n"
	}
	return "To cite it, give its exact words in quotation marks, with the file's name.\n"
}

// centre finds where a page starts so that half of its lines, and of its budget, come before a line.
func centre(file textFile, span lineSpan, budget int) int {
	first := max(span.around-span.count/2, 1)
	before := file.Lines(first, span.around-first)
	room := budget / 2
	for i, earlier := range slices.Backward(before) {
		if room -= len(earlier) + numberWidth; room < numberWidth {
			return first + i + 1
		}
	}
	return first
}

// numberWidth is what a line's number, tab and ending take at most, for all but huge files.
const numberWidth = 8

// passage is a run of numbered lines as the model is shown it.
type passage struct {
	text    string
	last    int
	clipped bool
	seen    []SeenRange
}

// notes explains what in the lines is not the file's own.
func (p passage) notes() (notes string) {
	if p.clipped {
		notes = "Long lines are cut here, not in the file. To see another part of one, search for text in it.\n"
	}
	return notes + markerNote(p.text)
}

// show numbers up to count lines, as many as fit the budget. A line that had to be cut is not seen.
func (f textFile) show(first, count, budget int) passage {
	var shown passage
	var lines []string
	room := budget
	for i, line := range f.Lines(first, count) {
		line, clipped := text.Clip(line, budget/3)
		if room -= len(line) + numberWidth; room < 0 && i > 0 {
			break
		}
		lines, shown.last = append(lines, line), first+i
		switch n := len(shown.seen); {
		case clipped:
			shown.clipped = true
		case n > 0 && shown.seen[n-1].Last == shown.last-1:
			shown.seen[n-1].Last++
		default:
			shown.seen = append(shown.seen, f.seenRange(shown.last, shown.last))
		}
	}
	shown.text = text.Numbered(first, lines)
	return shown
}
