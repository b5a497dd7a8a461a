package delimited

import (
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
)

// nextRow reads a row by its quotes, unless they are strays: characters of the text, in a file that quotes nothing,
// which would join fields and swallow the rows between them.
func (s *Source) nextRow(rows *scanner, cells []cell.Cell) ([]cell.Cell, error) {
	start := rows.at
	rows.enclosing = false
	cells, err := rows.row(cells)
	if err == nil && !rows.enclosing || s.width < 2 {
		return cells, err
	}
	first, rest := cutLine(s.text[start:])
	spanned := strings.TrimRight(s.text[start:max(rows.at, start)], "\r\n")
	var stray bool
	switch {
	case err != nil:
		stray = s.separator == '\t' && len(s.unquoted(first)) == s.width
	case len(cells) != s.width:
		stray = (s.separator == '\t' || len(spanned) > len(first)) && s.allFit(spanned)
	case len(spanned) <= len(first):
	case s.separator == '\t' && !s.namedCSV && s.allFit(spanned):
		stray = true
	case !s.declared && s.holdsRows(spanned, cells):
		return nil, fmt.Errorf("the quote that opens on line %d closes on line %d, but the lines between read as rows of their own. "+
			"If they are, remove that quote. If they are one value, add a first line that says sep=%c",
			lineAt(s.text, start), lineAt(s.text, start+len(spanned)), s.separator)
	}
	if !stray {
		return cells, err
	}
	rows.at = len(s.text) - len(rest)
	return s.unquoted(first), nil
}

func cutLine(text string) (line, rest string) {
	end := strings.IndexAny(text, "\r\n")
	if end < 0 {
		return text, ""
	}
	if strings.HasPrefix(text[end:], "\r\n") {
		return text[:end], text[end+2:]
	}
	return text[:end], text[end+1:]
}

func filledLines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\r' || r == '\n' })
}

// unquoted cuts a line at every separator.
func (s *Source) unquoted(line string) (cells []cell.Cell) {
	for field := range strings.SplitSeq(line, string(s.separator)) {
		cells = append(cells, cellOf(field))
	}
	return cells
}

// allFit reports whether each line is as wide as the table when quotes mean nothing.
func (s *Source) allFit(lines string) bool {
	return !slices.ContainsFunc(filledLines(lines), func(line string) bool { return strings.Count(line, string(s.separator))+1 != s.width })
}

// holdsRows reports whether a row that runs over several lines could as well be several rows: its lines are as wide
// as the table, with numbers in the same places, or one that lies wholly inside the quotes is.
func (s *Source) holdsRows(spanned string, row []cell.Cell) bool {
	lines := filledLines(spanned)
	isUnlike := func(line string) bool {
		cells := s.unquoted(line)
		return !slices.EqualFunc(cells, row, func(a, b cell.Cell) bool { return isNumber(a) == isNumber(b) && (a.Text == "") == (b.Text == "") }) ||
			s.separator == ',' && isPhrase(cells)
	}
	inner := lines[1:max(len(lines)-1, 1)]
	if slices.ContainsFunc(row, isNumber) {
		return !slices.ContainsFunc(lines, isUnlike) || slices.ContainsFunc(inner, func(line string) bool { return !isUnlike(line) && !strings.Contains(line, `"`) })
	}
	return len(inner) > 0 && !strings.Contains(inner[0], `"`) && !slices.ContainsFunc(lines, isUnlike)
}

func isNumber(c cell.Cell) bool { return isNumeral(c) && strings.ContainsAny(c.Text, "0123456789") }
