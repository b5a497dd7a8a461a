package table

import (
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
)

// trim leaves only the table's body in t.rows, and gives the header, if there is one.
func (t *Table) trim(width int) (header []cell.Cell) {
	s := shapeOf(t.rows, width)
	start, named := s.findHeader()
	var above, within, below tally
	for _, r := range t.rows[:start] {
		above.addRow(r)
	}
	above.note(&t.Notes, "Left out above the table")
	if named {
		header = s.cells[start]
		start++
		if start < len(s.cells) && s.isUnits(s.cells[start]) {
			var units []string
			for _, c := range s.cells[start] {
				if c.Text != "" {
					units = append(units, shown(c.Text))
				}
			}
			t.Notes = append(t.Notes, fmt.Sprintf("Left out as units: row %d (%s).", s.rows[start].line, strings.Join(units, ", ")))
			start++
		}
	} else {
		t.Notes = append(t.Notes, "No header row was found, so the columns are numbered.")
	}
	body := t.rows[start:]
	end := s.footerStart(body)
	for _, r := range body[end:] {
		below.addRow(r)
	}
	var cells []cell.Cell
	t.rows = slices.DeleteFunc(slices.Clone(body[:end]), func(r row) bool {
		cells = r.unpack(cells)
		count, first := filled(cells)
		drop := count == 1 && s.usual > 1 && isComment(first.Text) ||
			slices.EqualFunc(cells, header, func(a, b cell.Cell) bool { return strings.EqualFold(a.Text, b.Text) })
		if drop {
			within.addRow(r)
		}
		return drop
	})
	within.note(&t.Notes, "Left out as a repeated header or a comment")
	below.note(&t.Notes, "Left out as notes below the table")
	return header
}

// footerStart finds where notes begin among the closing rows that hold next to nothing.
func (s shape) footerStart(body []row) int {
	start := len(body)
	for i := len(body) - 1; i > 0; i-- {
		cells := body[i].unpack(nil)
		_, first := filled(cells)
		class, column := parse(first).class, s.columns[slices.Index(cells, first)]
		if fillOf(cells) > 1 || class == column && class != word || s.usual == 1 && column == word || totalLabel(cells) != notTotal && len(cells) > 1 {
			break
		}
		afterGap := body[i].line > body[i-1].line+1
		if class != missing && (afterGap || s.usual > 1 && column != word) || readsAsNote(first.Text) {
			start = i
		}
	}
	return start
}

func readsAsNote(text string) bool {
	lower := strings.ToLower(text)
	for _, opening := range []string{"*", "# ", "(", "©", "--", "```", "note", "source", "generated", "exported", "printed", "page ", "end of"} {
		if strings.HasPrefix(lower, opening) {
			return true
		}
	}
	return strings.Contains(text, ": ") || strings.Count(text, " ") >= 4 || strings.HasSuffix(lower, " rows") || strings.HasSuffix(lower, " records")
}
