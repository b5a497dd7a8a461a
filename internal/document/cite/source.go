package cite

import (
	"bytes"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/phrase"
)

// Place is somewhere in a file. A line is one of a document's extracted text.
type Place struct {
	Line    int    `json:"line,omitempty"`
	Page    int    `json:"page,omitempty"`
	Sheet   string `json:"sheet,omitempty"`
	Cell    string `json:"cell,omitempty"`
	Passage string `json:"passage,omitempty"`
}

// Source is a file's text, in which quotes are looked for.
type Source struct {
	documentapi.Text
	starts []int // of the lines
}

func (s *Source) isWorkbook() bool { return len(s.Places) > 0 && s.Places[0].Sheet != "" }

// lineStart gives the end of the text for a line beyond it.
func (s *Source) lineStart(line int) int {
	if starts := s.lineStarts(); line <= len(starts) {
		return starts[line-1]
	}
	return len(s.Lines)
}

func (s *Source) lineAt(offset int) int { return max(sort.SearchInts(s.lineStarts(), offset+1), 1) }

func (s *Source) lineStarts() []int {
	if s.starts == nil {
		at := 0
		for line := range bytes.Lines(s.Lines) {
			s.starts, at = append(s.starts, at), at+len(line)
		}
	}
	return s.starts
}

// placeAt also gives the name that people have for the place, if there is one.
func (s *Source) placeAt(offset int) (_ Place, label string) {
	line := s.lineAt(offset)
	within := s.PlaceOf(line)
	if cell := within.Cell(line, s.Lines[s.lineStart(line):offset]); cell != "" && s.isWorkbook() {
		return Place{Line: line, Sheet: within.Sheet, Cell: cell}, within.Sheet + "!" + cell
	}
	return Place{Line: line, Page: within.Page}, within.Label
}

// matches also takes a row as read spells it, with commas between its cells.
func (s *Source) matches(quote string, negated bool) []match {
	const enough = 2000
	spellings := []string{quote}
	if s.isWorkbook() && strings.Contains(quote, ",") {
		spellings = append(spellings, strings.ReplaceAll(quote, ",", "\t"))
	}
	var all []match
	for _, spelling := range spellings {
		for one := range matches(s.Lines, spelling, negated) {
			if all = append(all, one); len(all) == enough {
				break
			}
		}
	}
	return all
}

// distance is 0 for spans that touch the place, and for a place that says nothing about this kind of file.
func (s *Source) distance(spans []Span, to Place) int {
	first, _ := s.placeAt(spans[0].Start)
	last, _ := s.placeAt(spans[len(spans)-1].End - 1)
	switch {
	case first.Cell != "" && to.Sheet+to.Cell != "":
		// Of a sheet's name with spaces, a reply that does not put it in quotes is known to mean only the last word.
		onSheet := strings.HasSuffix(" "+strings.ToLower(first.Sheet), " "+strings.ToLower(to.Sheet))
		if to.Sheet != "" && !onSheet || to.Cell != "" && to.Cell != first.Cell && to.Cell != last.Cell {
			return 1
		}
	case to.Line > 0:
		return max(first.Line-to.Line, to.Line-last.Line, 0)
	case to.Page > 0 && first.Page > 0:
		return max(first.Page-to.Page, to.Page-last.Page, 0)
	}
	return 0
}

// Mark is a run of a file's text to highlight. It stays within a page. Columns count UTF-16 units from 1, as editors do.
type Mark struct {
	Place
	Column    int `json:"column"`
	EndLine   int `json:"endLine"`
	EndColumn int `json:"endColumn"`
	// Nth is how often the passage occurs before this, on its page or else in the file.
	Nth int `json:"nth"`
}

// Locate finds what to highlight for a place: its passage where that is nearest, or else its line, or the start of its page.
func (s *Source) Locate(place Place) (marks []Mark, passageFound bool) {
	spans := s.nearest(place)
	passageFound = spans != nil
	if page := slices.IndexFunc(s.Places, func(one documentapi.Place) bool { return one.Page == place.Page }); place.Line <= 0 && place.Page > 0 && page >= 0 {
		place.Line = s.Places[page].Line
	}
	if !passageFound && place.Line > 0 && place.Line <= len(s.lineStarts()) {
		spans = []Span{{s.lineStart(place.Line), s.lineStart(place.Line + 1)}}
	}
	marks = []Mark{}
	for _, span := range spans {
		marks = append(marks, s.marks(span)...)
	}
	return marks, passageFound
}

func (s *Source) nearest(place Place) (best []Span) {
	least := math.MaxInt
	consider := func(spans []Span, doubt int) {
		if rank := 3*s.distance(spans, place) + doubt; rank < least {
			best, least = spans, rank
		}
	}
	for _, one := range s.matches(place.Passage, false) {
		consider(one.spans, min(len(one.caveat), 1))
	}
	// What a search has found may be part of a word.
	for start, end := range loosely(place.Passage).All(s.Lines) {
		consider([]Span{{start, end}}, 2)
	}
	return best
}

func loosely(words string) *phrase.Phrase {
	return phrase.New(words, phrase.Options{IgnoreCase: true, Markup: true})
}

// marks cuts a span at the starts of pages, and leaves out the lines that announce them.
func (s *Source) marks(span Span) (marks []Mark) {
	for span.Start < span.End {
		place, _ := s.placeAt(span.Start)
		page := Span{0, len(s.Lines)}
		if place.Page > 0 {
			page = s.page(place.Page)
		}
		start := min(max(span.Start, page.Start), span.End)
		words := bytes.TrimRight(s.Lines[start:max(start, min(span.End, page.End))], "\r\n")
		if len(words) > 0 {
			place, _ = s.placeAt(start)
			place.Passage = string(words)
		} else {
			start = span.Start
		}
		mark := Mark{Place: place, Column: s.column(start), EndLine: s.lineAt(start + len(words)), EndColumn: s.column(start + len(words))}
		for range loosely(place.Passage).All(s.Lines[min(page.Start, start):start]) {
			mark.Nth++
		}
		marks, span.Start = append(marks, mark), max(page.End, span.Start+1)
	}
	return marks
}

// page is the text of a page, after the line that announces it.
func (s *Source) page(number int) Span {
	first := slices.IndexFunc(s.Places, func(one documentapi.Place) bool { return one.Page == number })
	page := Span{s.lineStart(s.Places[first].Line + 1), len(s.Lines)}
	if after := slices.IndexFunc(s.Places[first:], func(one documentapi.Place) bool { return one.Page != number }); after > 0 {
		page.End = s.lineStart(s.Places[first+after].Line)
	}
	return page
}

func (s *Source) column(offset int) int {
	return len(utf16.Encode(bytes.Runes(s.Lines[s.lineStart(s.lineAt(offset)):offset]))) + 1
}
