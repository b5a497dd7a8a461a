package table

import (
	"slices"
	"strconv"

	"alcove/internal/sheet/cell"
)

// spreadMerged gives a label that is merged over several rows to each of them. An amount stays in its first row,
// since it would otherwise be added several times.
func spreadMerged(rows []row, merged []cell.Range) (notes []string) {
	var amounts tally
	margin := cell.MaxColumns
	if len(merged) > 0 {
		for _, r := range rows {
			if cells := r.unpack(nil); fillOf(cells) > 1 {
				margin = min(margin, firstFilled(cells))
			}
		}
	}
	for _, m := range merged {
		top, found := slices.BinarySearchFunc(rows, m.FirstRow+1, func(r row, line int) int { return r.line - line })
		if !found || m.LastRow == m.FirstRow {
			continue
		}
		value := cellAt(rows[top].unpack(nil), m.FirstColumn)
		if value.Text == "" {
			continue
		}
		if p := parse(value); p.class == timed || p.class == numeric && !isNumberedLabel(value.Text, p.number, m.FirstColumn <= margin) {
			amounts.addCell(m.FirstRow+1, m.FirstColumn, value.Text)
			continue
		}
		for i := top + 1; i < len(rows) && rows[i].line <= m.LastRow+1; i++ {
			cells := rows[i].unpack(nil)
			if cellAt(cells, m.FirstColumn).Text == "" {
				cells = append(cells, make([]cell.Cell, max(m.FirstColumn+1-len(cells), 0))...)
				cells[m.FirstColumn] = value
				rows[i].packed = string(pack(nil, cells))
			}
		}
	}
	amounts.note(&notes, "Merged over several rows, and counted once, in the first")
	return notes
}

// isNumberedLabel knows a code, a year, or the whole number with which a row starts, such as that of an order.
func isNumberedLabel(text string, n number, leading bool) bool {
	year, err := strconv.Atoi(text)
	return n.code || err == nil && (leading || year >= 1950 && year <= 2050 && year != 2000 && year%50 != 0)
}
