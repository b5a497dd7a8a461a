package delimited

import (
	"fmt"
	"strings"

	"alcove/internal/sheet/cell"
)

// scanner cuts text into rows. Unlike encoding/csv it takes a lone CR for a line end, keeps
// blank rows, and forgives stray quotes without letting an unclosed one swallow the file.
// Fields are slices of the text, so that a row costs no allocation.
type scanner struct {
	text      string
	at        int
	separator byte
	quoted    int // fields so far that were properly quoted
	// enclosing is set when a quoted field holds the separator, as it does if its quotes are strays that met by chance.
	enclosing bool
}

// oneColumn stands for the separator where there is none: text never holds a NUL.
const oneColumn = 0

func (s *scanner) done() bool { return s.at >= len(s.text) }

// row appends the fields of the next row to cells; on an error, those before the fault.
func (s *scanner) row(cells []cell.Cell) ([]cell.Cell, error) {
	for {
		if len(cells) == cell.MaxColumns {
			return cells, fmt.Errorf("%w: line %d has more than %d columns; split the file", cell.ErrTooLarge, lineAt(s.text, s.at), cell.MaxColumns)
		}
		field, err := s.field()
		if err != nil {
			return cells, err
		}
		cells = append(cells, cellOf(field))
		if s.done() {
			return cells, nil
		}
		end := s.text[s.at]
		s.at++
		if end == s.separator {
			continue
		}
		if end == '\r' && !s.done() && s.text[s.at] == '\n' {
			s.at++
		}
		return cells, nil
	}
}

func cellOf(field string) cell.Cell {
	if field == "" {
		return cell.Cell{}
	}
	return cell.Cell{Kind: cell.Text, Text: field}
}

// field reads up to the next separator or line end.
func (s *scanner) field() (string, error) {
	if first := s.skipSpaces(s.at); first < len(s.text) && s.text[first] == '"' {
		return s.quotedField(first)
	}
	return s.plainField(s.at), nil
}

// plainField takes the field as it stands, ending it no sooner than from.
func (s *scanner) plainField(from int) string {
	text, separator, start := s.text, s.separator, s.at
	for from < len(text) && text[from] != separator && text[from] != '\n' && text[from] != '\r' {
		from++
	}
	s.at = from
	return text[start:from]
}

func (s *scanner) quotedField(open int) (string, error) {
	closing, doubled := open+1, false
	for {
		distance := strings.IndexByte(s.text[closing:], '"')
		if distance < 0 {
			return "", s.unclosed(open)
		}
		closing += distance
		if closing+1 == len(s.text) || s.text[closing+1] != '"' {
			break
		}
		closing, doubled = closing+2, true
	}
	end := s.skipSpaces(closing + 1)
	if !s.endsField(end) {
		return s.misquotedField(open, closing)
	}
	s.at = end
	s.quoted++
	s.enclosing = s.enclosing || strings.IndexByte(s.text[open:closing], s.separator) >= 0
	if doubled {
		return strings.ReplaceAll(s.text[open+1:closing], `""`, `"`), nil
	}
	return s.text[open+1 : closing], nil
}

// misquotedField reads a field whose second quote, at stray, does not end it. That is a quoted
// field with bare quotes inside, as in "a "b" c", or a plain one that starts with a quotation,
// as in "a" b. But a second quote on another line or after a separator opens some other field.
func (s *scanner) misquotedField(open, stray int) (string, error) {
	if s.text[stray-1] == s.separator || strings.ContainsAny(s.text[open:stray], "\r\n") {
		return "", s.unclosed(open)
	}
	for i := stray + 1; i < len(s.text) && s.text[i] != '\n' && s.text[i] != '\r'; i++ {
		if s.text[i] != '"' {
			continue
		}
		if s.startsField(i) {
			break
		}
		if s.endsField(i + 1) {
			s.at = i + 1
			return s.text[open+1 : i], nil
		}
	}
	return s.plainField(stray), nil
}

func (s *scanner) startsField(at int) bool {
	return strings.HasSuffix(strings.TrimRight(s.text[:at], " "), string(s.separator))
}

func (s *scanner) endsField(at int) bool {
	return at == len(s.text) || s.text[at] == s.separator || s.text[at] == '\n' || s.text[at] == '\r'
}

func (s *scanner) skipSpaces(at int) int {
	for at < len(s.text) && s.text[at] == ' ' {
		at++
	}
	return at
}

func (s *scanner) unclosed(open int) error {
	return fmt.Errorf("the quote that opens on line %d is never closed; close it or remove it", lineAt(s.text, open))
}

// lineAt numbers a position as an editor would.
func lineAt(text string, at int) int {
	before := text[:at]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}
