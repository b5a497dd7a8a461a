package docxedit

import (
	"regexp"
	"slices"
	"strings"

	"alcove/internal/document/docx"
)

// A line is one of the text or of a cell. Blank lines, and the rule under a table's first row, count as none.
type line struct {
	// source has the characters of all lines, of which it is those from start to end.
	source     []docx.Char
	start, end int
	// marker is the number of characters before its paragraph's own: a heading's marks, a list's number, or a label.
	marker int
	row    *docx.Row
}

func (l line) chars() []docx.Char { return l.source[l.start:l.end] }
func (l line) body() []docx.Char  { return l.source[l.start+l.marker : l.end] }
func (l line) prefix() string     { return docx.Spell(l.chars()[:l.marker]) }

// paragraph is 0 for a row, and for a line that the reader has made.
func (l line) paragraph() int32 {
	if l.row != nil || len(l.body()) == 0 {
		return 0
	}
	return l.body()[0].Paragraph
}

// continues reports whether only a line break lies between it and the line before.
func (l line) continues(before line) bool {
	return l.paragraph() != 0 && before.paragraph() != 0 && l.paragraph() == before.source[before.end-1].Paragraph
}

var rulePattern = regexp.MustCompile(`^\s*\|(\s*:?-{3,}:?\s*\|)+\s*$`)

func isFiller(text string) bool {
	return strings.Trim(text, " \t") == "" || rulePattern.MatchString(text)
}

// linesOf cuts characters at their line feeds, apart from those in a row.
func (e *editor) linesOf(source []docx.Char) (lines []line) {
	for start := 0; start < len(source); {
		l := line{source: source, start: start, end: start}
		if row, isRow := e.layout.Rows[source[start].At]; isRow {
			l.row = &row
		}
		for l.end < len(source) && (source[l.end].Rune != '\n' || l.row != nil && e.layout.Source[source[l.end].At] != '\n') {
			l.end++
		}
		for l.row == nil && start+l.marker < l.end && source[start+l.marker].Kind == docx.Frame {
			l.marker++
		}
		if start = l.end + 1; l.row != nil || l.end > l.start && (len(l.body()) > 0 || !isFiller(l.prefix())) && strings.Trim(docx.Spell(l.chars()), " \t") != "" {
			lines = append(lines, l)
		}
	}
	return lines
}

// spell gives a line as the text has it.
func (e *editor) spell(l line) string {
	if l.row != nil {
		return e.layout.Source[l.chars()[0].At:e.endOf(l.source[l.end-1])]
	}
	return docx.Spell(l.chars())
}

// A wantedLine is a line of the new text.
type wantedLine struct {
	// gap is the filler between it and the line before, with the line feeds.
	gap, text string
}

// wantedLines leaves out what has no words: blank lines, and what is left of a heading or a list's item without its own.
func (e *editor) wantedLines(text string, old []line) (lines []wantedLine) {
	bare := map[string]bool{}
	for _, l := range old {
		if len(l.body()) > 0 {
			bare[strings.TrimSpace(l.prefix())] = true
		}
	}
	gap := ""
	for one := range strings.SplitSeq(text, "\n") {
		if isFiller(one) || bare[strings.TrimSpace(one)] {
			gap += one + "\n"
		} else {
			lines, gap = append(lines, wantedLine{gap, one}), "\n"
		}
	}
	return lines
}

// A stretch is some of the lines of the text or of a cell, and what they are to become.
type stretch struct {
	all      []line
	from, to int
	wanted   []wantedLine
}

// changeLines changes the lines that resemble wanted ones, deletes the others, and adds what is left.
func (e *editor) changeLines(s stretch) error {
	groups := e.match(s)
	restructured := slices.ContainsFunc(groups, func(g group) bool { return g.to-g.from != len(g.wanted) })
	// Text without the label of the header or note that it replaces was not meant for that.
	adds := slices.ContainsFunc(groups, func(g group) bool { return g.from == g.to })
	if adds && slices.ContainsFunc(groups, func(g group) bool { return g.wanted == nil && labelPattern.MatchString(s.all[g.from].prefix()) }) {
		return errNoteLine
	}
	// New paragraphs and rows come first, while their neighbours and models are as they were.
	for _, g := range groups {
		if g.from == g.to {
			if err := e.addLines(s, g); err != nil {
				return err
			}
		}
	}
	for _, g := range groups {
		if g.from == g.to {
			continue
		}
		for _, old := range e.withRepeats(s.all[g.from:g.to]) {
			if err := e.changeGroup(old, s.all[g.from].prefix(), g.wanted, restructured); err != nil {
				return err
			}
		}
	}
	return e.err
}

// withRepeats adds the headers or footers that read like a line, and so are not shown.
func (e *editor) withRepeats(lines []line) [][]line {
	found := [][]line{lines}
	for _, repeat := range e.repeats {
		kind := strings.TrimSuffix(repeat.prefix(), "] ")
		if len(lines) == 1 && strings.HasPrefix(lines[0].prefix(), kind) && docx.Spell(lines[0].body()) == docx.Spell(repeat.body()) {
			found = append(found, []line{repeat})
		}
	}
	return found
}

// changeGroup turns old lines into wanted ones. Where lines come or go, the numbers of a list are not held against the new text.
func (e *editor) changeGroup(old []line, prefix string, wanted []wantedLine, restructured bool) error {
	first := old[0]
	switch {
	case len(wanted) == 0 && first.row != nil:
		return e.deleteRow(first)
	case len(wanted) == 0 && noteMarkPattern.MatchString(prefix):
		return errNoteLine
	case len(wanted) == 0:
		first.end = old[len(old)-1].end
		return e.deleteLine(first)
	case len(old) == 1 && len(wanted) == 1 && e.spell(first) == wanted[0].text:
		return nil
	case first.row != nil:
		return e.changeRow(first, wanted[0].text)
	case first.paragraph() == 0:
		return errGenerated
	case slices.ContainsFunc(old[1:], func(l line) bool { return labelPattern.MatchString(l.prefix()) }):
		return errNoteLine
	}
	text, same := strings.CutPrefix(wanted[0].text, prefix)
	if marker := e.markerOf(wanted[0].text); !same && restructured && !labelPattern.MatchString(prefix) && (marker == "" || shapeOf(marker) == shapeOf(prefix)) {
		text = text[len(marker):]
	} else if e.changeLevel(first, prefix, marker) {
		text = wanted[0].text[len(marker):]
	} else if !same || prefix == "" && isHeading(marker) && !strings.HasPrefix(e.spell(first), marker) {
		return errGenerated
	}
	var chars []docx.Char
	keepsGaps := false
	for i, l := range old {
		if i > 0 && l.continues(old[i-1]) {
			chars, keepsGaps = append(chars, l.source[old[i-1].end:l.start]...), true
		} else if i > 0 {
			chars = append(chars, l.source[old[i-1].end])
			e.expectGone(l.source[old[i-1].end+1 : l.start+l.marker])
		}
		chars = append(chars, l.body()...)
	}
	for _, next := range wanted[1:] {
		if marker := e.markerOf(next.text); prefix != "" && shapeOf(marker) == shapeOf(prefix) {
			next.text = next.text[len(marker):]
		}
		if !keepsGaps {
			next.gap = "\n"
		}
		text += next.gap + next.text
	}
	return e.changeWords(chars, text)
}
