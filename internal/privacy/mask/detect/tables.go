package detect

import "strings"

// LabelRows is how far down a sheet with no column of secrets is searched for a label such as Password.
const LabelRows = 500

// Table finds the secrets among a table's cells: those under a heading such as Password, and beside such a label.
// The zero value is ready for the first row.
type Table struct {
	widest  int
	columns []kind
	// Headings are those of the columns that hold secrets.
	Headings []string
}

// Row gives the places of the next row's secrets.
func (t *Table) Row(cells []string) (secrets []int) {
	filled := 0
	for _, cell := range cells {
		if cell != "" {
			filled++
		}
	}
	// Titles may stand above the headings, but are narrower.
	heading := filled > t.widest && t.Headings == nil
	if t.widest = max(t.widest, filled); heading {
		t.columns = make([]kind, len(cells))
	}
	for i, cell := range cells {
		if !heading && i < len(t.columns) && t.columns[i] != ordinary {
			if t.holds(i, cell) {
				secrets = append(secrets, i)
			}
			continue
		}
		switch named := kindOfLabel(cell); {
		case named == ordinary:
		case i+1 < len(cells) && isSecret(cells[i+1], named, beside) && (!heading || kindOfLabel(cells[i+1]) == ordinary && filled == 2):
			secrets = append(secrets, i+1)
		case heading:
			t.columns[i], t.Headings = named, append(t.Headings, cell)
		case filled == 2 && i+1 < len(cells) && named == password && makeupOf(cells[i+1]).lower == len(cells[i+1]) && isSecret(cells[i+1], named, assigned):
			secrets = append(secrets, i+1)
		}
	}
	return secrets
}

// holds takes any password at its column's word, since a list of accounts has poor ones too.
func (t *Table) holds(column int, cell string) bool {
	if t.columns[column] != password {
		return isSecret(cell, t.columns[column], assigned)
	}
	return len(cell) >= 3 && !keywords[strings.ToLower(cell)] && !isHash(cell) && strings.Trim(cell, "-*:= ") != "" && !strings.Contains(cell, Marker)
}

// tables reads delimited text, and tables drawn with bars, as in Markdown and in a database's output.
func (s *scanner) tables() {
	if s.syntax == code || s.syntax == settings {
		return
	}
	if separator := s.separator(); separator != 0 {
		s.rows(0, separator)
	}
	done := 0
	for at := range places(s.text, "|") {
		if at >= done {
			done = max(s.rows(done+strings.LastIndexByte(s.text[done:at], '\n')+1, '|'), at+1)
		}
	}
}

// separator is the commonest in the first lines of delimited text. Other text counts only if it starts with headings.
func (s *scanner) separator() (best byte) {
	start := s.ahead(0)
	if s.syntax != rows {
		start = start[:until(start, "\n")]
		if strings.ContainsAny(start, "(){}=:") || strings.Count(start, " ") > 2*strings.Count(start, ",")+2 {
			return 0
		}
	}
	most := 0
	for _, separator := range []byte(",;\t") {
		if count := strings.Count(start, string(separator)); count > most {
			best, most = separator, count
		}
	}
	if most == 0 && s.syntax == rows {
		return ','
	}
	return best
}

// rows reads a table from a place on, and gives its end: in anything but delimited text, a line without the separator.
func (s *scanner) rows(at int, separator byte) int {
	var (
		table Table
		spans []Span
		cells []string
	)
	for at < len(s.text) {
		start := at
		spans, at = s.cells(spans[:0], at, separator)
		if len(spans) < 2 && (s.syntax != rows || separator == '|') && !strings.Contains(s.text[start:at], "-+-") {
			return at
		}
		cells = cells[:0]
		for _, span := range spans {
			cells = append(cells, s.text[span.Start:span.End])
		}
		for _, i := range table.Row(cells) {
			s.add(spans[i].Start, spans[i].End)
		}
	}
	return at
}

// cells splits one row, leaving out the quotes and the space around each cell, and gives the start of the next.
func (s *scanner) cells(spans []Span, at int, separator byte) ([]Span, int) {
	text := s.text
	for {
		for at < len(text) && text[at] == ' ' {
			at++
		}
		cell, quoted := Span{at, at}, false
		if separator != '|' && at < len(text) && text[at] == '"' {
			rest := s.ahead(at + 1)
			for i := 0; i < len(rest) && !quoted; i++ {
				if strings.HasPrefix(rest[i:], `""`) {
					i++
				} else if rest[i] == '"' {
					cell, quoted = Span{at + 1, at + 1 + i}, true
				}
			}
		}
		for at = cell.End; at < len(text) && text[at] != separator && text[at] != '\n'; {
			if at++; separator == '|' && strings.HasPrefix(text[at-1:], `\|`) { // a bar within a cell
				at++
			}
		}
		if !quoted {
			cell.End = cell.Start + len(strings.TrimRight(text[cell.Start:at], " \r"))
		}
		if spans = append(spans, cell); at == len(text) || text[at] == '\n' {
			return spans, min(at+1, len(text))
		}
		at++
	}
}
