package table

import (
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
)

// trim leaves only the table's body in t.rows. It gives the header, if there is one, and the rows of other tables.
func (t *Table) trim(r reading, stacking bool) (header []cell.Cell, others [][]row) {
	s := shapeOf(t.rows, r.width)
	start, named := s.findHeader()
	if named {
		header = s.cells[start]
	}
	if end := start + 1 + nextTable(t.rows[start+1:], header, r.width); stacking && end < len(t.rows) {
		t.rows, others = t.rows[:end:end], [][]row{t.rows[end:]}
		s = shapeOf(t.rows, r.width)
	}
	var above, units, within, below tally
	if stacking && isTable(t.rows[:start], r.width) {
		others = slices.Insert(others, 0, t.rows[:start:start])
	} else {
		for _, r := range t.rows[:start] {
			above.addRow(r)
		}
	}
	top := t.rows[start]
	if named {
		start++
	}
	t.rows = t.rows[start:]
	end := s.footerStart(t.rows)
	var cells []cell.Cell
	for i, r := range t.rows {
		cells = r.unpack(cells)
		switch count, first := filled(cells); {
		case i >= end:
			below.addRow(r)
		case i == 0 && named && s.isUnits(cells):
			units.addWholeRow(r)
		case count == 1 && s.usual > 1 && isComment(first.Text) || len(header) > 1 && sameNames(cells, header):
			within.addRow(r)
		default:
			continue
		}
		t.rows[i].kind = noteRow
	}
	t.setAside(func(r row) bool { return r.kind == noteRow })
	above.note(&t.Notes, "Left out above the table")
	units.note(&t.Notes, "Left out as units")
	within.note(&t.Notes, "Left out as a repeated header or a comment")
	below.note(&t.Notes, "Left out as notes below the table")
	if !named {
		t.Notes = append(t.Notes, "No header row was found, so the columns are numbered.")
	} else if r.separator != 0 {
		t.findShifted(s, top, r.separator)
	}
	return header, others
}

// setAside takes rows out of the body, and keeps them for All.
func (t *Table) setAside(leaves func(row) bool) {
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool {
		if leaves(r) {
			t.aside = append(t.aside, r)
		}
		return leaves(r)
	})
}

// footerStart finds where notes begin among the closing rows that hold next to nothing.
func (s shape) footerStart(body []row) int {
	start := len(body)
	for i := len(body) - 1; i > 0; i-- {
		cells := body[i].unpack(nil)
		_, first := filled(cells)
		class, column := parse(first).class, s.columns[slices.Index(cells, first)]
		if fillOf(cells) > 1 || class == column && class != word || s.usual == 1 && column == word || labelOfRow(cells).says != noSummary && len(cells) > 1 {
			break
		}
		afterGap := body[i].line > body[i-1].line+1
		if class >= word && (afterGap || s.usual > 1 && column != word) || readsAsNote(first.Text) {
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
