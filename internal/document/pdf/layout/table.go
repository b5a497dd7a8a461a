package layout

import (
	"cmp"
	"math"
	"regexp"
	"slices"
)

const (
	maxColumns = 100
	// rowGap is the greatest distance between the rows of a table. Beyond paragraphGap a row must fit its columns.
	rowGap = 4.5
	// maxLone is how many lines with a single cell may come between two rows of a table.
	maxLone = 8
)

// writeRows writes a block that has no columns of text.
func (w *writer) writeRows(rows []row) {
	w.leaveLine()
	for i := 0; i < len(rows); {
		if i > 0 && apart(rows[i-1], rows[i]) {
			w.leaveLine()
		}
		lines := rows[i : i+tableLength(rows[i:], w.rules)]
		if t, ok := w.findTable(lines); ok {
			w.writeTable(t)
		} else {
			for j, line := range lines {
				if j > 0 && apart(lines[j-1], line) {
					w.leaveLine()
				}
				w.writeLine(line)
			}
		}
		i += len(lines)
	}
}

// tableLength is the number of rows, from the first, whose cells line up. It is at least one.
func tableLength(rows []row, ruled rules) int {
	if len(rows[0].cells) < 2 || len(rows[0].cells) > maxColumns {
		return 1
	}
	t := growingTable{rows: rows, ruled: ruled, columns: addColumns(nil, rows[0].cells), length: 1, full: 1}
	for i := 1; i < len(rows) && i-t.length <= maxLone && len(t.columns) <= maxColumns; i++ {
		if !t.consider(i) {
			break
		}
	}
	return t.length
}

// A growingTable has the first length of rows, of which full have several cells.
type growingTable struct {
	rows         []row
	ruled        rules
	columns      []span
	length, full int
}

func (t *growingTable) walled(r row) bool {
	return t.ruled.divide(t.columns[0].left, t.columns[len(t.columns)-1].right, r.y, r.size)
}

// consider takes in a row that fits, and reports whether the table may go on.
func (t *growingTable) consider(i int) bool {
	above, r := t.rows[i-1], t.rows[i]
	step := (r.y - above.y) / max(r.size, above.size)
	usual := step <= paragraphGap || i > 1 && r.y-above.y <= 1.2*(above.y-t.rows[0].y)/float64(i-1)
	matched, spanning, crowded := fit(t.columns, r.cells)
	if step > rowGap || len(r.cells) > maxColumns || !usual && (spanning > 0 || matched == 0 || crowded > 0 && !startsAll(t.columns, r)) {
		return false
	}
	if len(r.cells) == 1 {
		return t.considerLone(i, usual, matched == 1 && (step < wrapStep || r.cells[0].isFigure()), spanning > 0)
	}
	// One cell in common can be chance, as it is under a page's header.
	chance := matched == 0 || matched == 1 && len(t.columns) == 2 && !r.cells[len(r.cells)-1].isFigure() || crowded > 0 && i > 1
	if t.full == 1 && chance || step > paragraphGap && t.walled(r) != t.walled(t.rows[t.length-1]) {
		return false
	}
	t.columns, t.length, t.full = addColumns(t.columns, r.cells), i+1, t.full+1
	return true
}

// considerLone is consider for a row with one cell. That belongs to the table if a fuller row follows, or if it is the
// rest of a wrapped cell or stands in an inner column.
func (t *growingTable) considerLone(i int, usual, fits, spans bool) bool {
	r, last := t.rows[i], t.rows[t.length-1].cells
	c := r.cells[0]
	heading := r.size > 1.15*t.rows[0].size && !c.isFigure() && !t.walled(r)
	if heading || spans && c.right > t.columns[len(t.columns)-1].left {
		return false
	}
	inner := c.left > t.columns[0].right && usual && (fits || math.Abs(c.left-t.columns[columnOf(t.columns, c)].left) < r.size/10)
	drawnWithin := last[0].order() < c.order() && c.order() < last[len(last)-1].order()
	if t.length == i && (inner || drawnWithin || t.walled(r)) {
		t.length++
	}
	return true
}

// startsAll reports whether the row has a cell at the left edge of every column.
func startsAll(columns []span, r row) bool {
	return !slices.ContainsFunc(columns, func(column span) bool {
		return !slices.ContainsFunc(r.cells, func(c cell) bool { return math.Abs(c.left-column.left) < r.size/10 })
	})
}

// fit counts the cells that lie in one column, those that span several, and those that share one with a neighbour.
func fit(columns []span, cells []cell) (matched, spanning, crowded int) {
	previous := -1
	for _, c := range cells {
		switch from, to := overlapped(columns, c.span); {
		case to-from > 1:
			spanning++
		case to > from && from == previous:
			crowded++
		case to > from:
			matched, previous = matched+1, from
		}
	}
	return matched, spanning, crowded
}

// overlapped gives the range of the columns that a span touches. If it is empty, a new column belongs there.
func overlapped(columns []span, s span) (from, to int) {
	for from < len(columns) && columns[from].right < s.left {
		from++
	}
	for to = from; to < len(columns) && columns[to].left <= s.right; {
		to++
	}
	return from, to
}

// addColumns widens the columns to take in cells. One that spans several changes nothing.
func addColumns(columns []span, cells []cell) []span {
	for _, c := range cells {
		if from, to := overlapped(columns, c.span); to == from && len(columns) <= maxColumns {
			columns = slices.Insert(columns, from, c.span)
		} else if to == from+1 {
			columns[from] = columns[from].union(c.span)
		}
	}
	return columns
}

// A table has, for each row and column, the lines of a cell.
type table struct {
	rows    [][][]cell
	columns []span
	// goesOn says that it is more of an earlier table, and so has no headings.
	goesOn, rightToLeft bool
}

func (w *writer) findTable(lines []row) (table, bool) {
	if len(lines[0].cells) < 2 || len(lines[0].cells) > maxColumns {
		return table{}, false
	}
	lines = splitTight(joinLoose(lines, w.rules))
	columns, goesOn := tableColumns(lines, w.rules), false
	// After a page break or a line across it, a table may go on with a column empty in all its rows.
	for _, earlier := range [][]span{w.columns, w.carried} {
		if len(earlier) > max(len(columns), 2) && goesOnIn(earlier, lines) {
			columns, goesOn = earlier, true
			break
		}
	}
	if len(columns) < 2 {
		return table{}, false
	}
	return table{gatherRows(lines, columns, w.rules), columns, goesOn, readsRightToLeft(lines)}, true
}

// goesOnIn reports whether rows with figures keep to some columns: words start where theirs does, and figures start or
// end with theirs.
func goesOnIn(columns []span, lines []row) bool {
	for _, line := range lines {
		if matched, _, _ := fit(columns, line.cells); len(line.cells) > 1 && (matched < len(line.cells) || slices.ContainsFunc(line.cells, func(c cell) bool {
			column := columns[columnOf(columns, c)]
			return math.Abs(c.left-column.left) > line.size && !(c.isFigure() && math.Abs(c.right-column.right) < 2*line.size)
		})) {
			return false
		}
	}
	return slices.ContainsFunc(lines[0].cells[1:], cell.isFigure)
}

// tableColumns gives none for lines that are no table.
func tableColumns(lines []row, ruled rules) []span {
	var cells []cell
	full, listed, narrowest := 0, 0, math.Inf(1)
	for _, line := range lines {
		if len(line.cells) < 2 {
			continue
		}
		cells, full = append(cells, line.cells...), full+1
		first, second := line.cells[0], line.cells[1]
		if len(line.cells) == 2 && (first.isListMark() && !second.isFigure() || second.isListMark() && readsRightToLeft([]row{line})) {
			listed++
		}
		if !ruled.divide(first.right, second.left, line.y, line.size) {
			narrowest = min(narrowest, (second.left-first.right)/line.size)
		}
	}
	// Two wide spaces can meet by chance.
	if full < 2 || listed == full || full == 2 && narrowest < 1.5 && len(cells) < 6 {
		return nil
	}
	// Narrow cells go first, so that a heading over two columns does not make them one.
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.width(), b.width()) })
	return mendColumns(addColumns(nil, cells), lines, ruled)
}

// columnOf places a cell in the first column that it touches, or in the last for a figure, since those align right.
func columnOf(columns []span, c cell) int {
	from, to := overlapped(columns, c.span)
	switch {
	case to > from+1 && c.isFigure():
		return to - 1
	case to == from && from > 0 && (from == len(columns) || c.left-columns[from-1].right < columns[from].left-c.right):
		return from - 1
	}
	return from
}

var listMark = regexp.MustCompile(`^([^\pL\pN]|o|[(\[]?(\pN{1,3}|\pL|[ivx]{2,5}|[IVX]{2,5})[.)\]]|\pN{1,2}(\.\pN{1,2})+\.?)$`)

func (c cell) isListMark() bool {
	if len(c.runs) > 1 || len(c.runs[0].glyphs) > 12 {
		return false
	}
	var text []rune
	for _, g := range c.runs[0].glyphs {
		text = append(text, g.Rune)
	}
	return listMark.MatchString(string(text))
}
