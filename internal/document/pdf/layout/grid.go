package layout

import (
	"math"
	"slices"
)

// A column of a table knows which lines have something in it.
type column struct {
	span
	filled []bool
	// headings, figures and words count its cells. A heading is any cell above the first figure, or in the first line.
	headings, figures, words int
	// spanned says that a cell goes on from it into the next.
	spanned bool
}

func (c column) headingOnly() bool { return c.figures+c.words == 0 }

// mendColumns joins the columns that are one to the eye though their cells do not overlap, and adds those that are
// ruled but empty.
func mendColumns(spans []span, lines []row, ruled rules) []span {
	columns, middle := fillColumns(spans, lines), lines[len(lines)/2]
	walls := func(a, b column) []rule {
		return slices.DeleteFunc(slices.Clone(between(ruled.upright, a.right, b.left)), func(r rule) bool { return r.from > middle.y || r.to < middle.y })
	}
	walled := 0
	for i := 1; i < len(columns); i++ {
		walled += min(1, len(walls(columns[i-1], columns[i])))
	}
	// The surest reasons come first. A heading may align left while its figures align right, or be centred over words.
	for _, belong := range []func(a, b column) bool{
		func(a, b column) bool {
			return 2*(walled+1) >= len(spans) && walled > 0 || a.spanned && a.figures+b.figures == 0
		},
		func(a, b column) bool { return a.headingOnly() && b.headings == 0 && b.figures > b.words },
		func(a, b column) bool {
			return b.headingOnly() && a.headings == 0 && (a.left > spans[0].left || b.left-a.right < 3*middle.size)
		},
		func(a, b column) bool { return a.headingOnly() && b.headings == 0 },
	} {
		for i := len(columns) - 1; i > 0; i-- {
			if a, b := columns[i-1], columns[i]; belong(a, b) && !together(a, b) && len(walls(a, b)) == 0 {
				for line, filled := range b.filled {
					a.filled[line] = a.filled[line] || filled
				}
				columns[i-1] = column{a.union(b.span), a.filled, a.headings + b.headings, a.figures + b.figures, a.words + b.words, b.spanned}
				columns = slices.Delete(columns, i, i+1)
			}
		}
	}
	mended := []span{columns[0].span}
	for i := 1; i < len(columns); i++ {
		inner := walls(columns[i-1], columns[i])
		for j := 1; j < len(inner) && len(mended) < maxColumns; j++ {
			if inner[j].at-inner[j-1].at > 2*middle.size {
				mended = append(mended, span{inner[j-1].at + ruleSlack, inner[j].at - ruleSlack})
			}
		}
		mended = append(mended, columns[i].span)
	}
	return mended
}

func fillColumns(spans []span, lines []row) []column {
	columns := make([]column, len(spans))
	for i, s := range spans {
		columns[i] = column{span: s, filled: make([]bool, len(lines))}
	}
	const maxHeading = 3
	body := slices.IndexFunc(lines, func(line row) bool { return slices.ContainsFunc(line.cells, cell.isFigure) })
	if body < 1 || body > maxHeading {
		body = 1
	}
	for i, line := range lines {
		for _, c := range line.cells {
			from, to := overlapped(spans, c.span)
			if to != from+1 {
				if to > from && len(line.cells) > 1 {
					columns[from].spanned = true
				}
				continue
			}
			switch columns[from].filled[i] = true; {
			case i < body:
				columns[from].headings++
			case c.isFigure():
				columns[from].figures++
			default:
				columns[from].words++
			}
		}
	}
	return columns
}

func together(a, b column) bool {
	for line, filled := range a.filled {
		if filled && b.filled[line] {
			return true
		}
	}
	return false
}

// wrapStep is the greatest distance between the lines of one cell.
const wrapStep = 1.5

// gatherRows puts each cell in its column, and the lines of a wrapped cell in one row.
func gatherRows(lines []row, columns []span, ruled rules) (rows [][][]cell) {
	first, last := lines[0], lines[len(lines)-1]
	reach := span{columns[0].right, columns[len(columns)-1].left}
	divided := func(top, bottom float64) int { return crossing(ruled.level, top, bottom, reach.left, reach.right) }
	// A rule under the headings and another over the total say nothing of the rows between them.
	rules := divided(first.y, last.y-last.size)
	ruledRows := rules > 2 || rules > 0 && ruled.divide(reach.left, reach.right, last.y, last.size) && 3*(rules+1) >= len(lines)
	byCell := drawnByCell(lines)
	latest := 0 // the greatest order in the row so far
	for i, line := range lines {
		next := make([][]cell, len(columns))
		earliest := math.MaxInt
		for _, c := range line.cells {
			at := columnOf(columns, c)
			next[at], earliest = append(next[at], c), min(earliest, c.order())
		}
		continues := false
		if i > 0 && divided(lines[i-1].y, line.y-line.size/2) == 0 {
			step, open := (line.y-lines[i-1].y)/line.size, rows[len(rows)-1]
			under, beside, clash := compare(open, next)
			wraps := step < wrapStep && (ruledRows && beside > 0 || under == 1 && len(line.cells) == 1 && next[0] == nil)
			centred := step < 0.8 && under == 0
			continues = (!isRecord(open) || !isRecord(next)) && (byCell && earliest < latest || !clash && (wraps || centred))
		}
		if !continues {
			rows, latest = append(rows, make([][]cell, len(columns))), 0
		}
		for at, cells := range next {
			rows[len(rows)-1][at] = append(rows[len(rows)-1][at], cells...)
		}
		for _, c := range line.cells {
			latest = max(latest, c.order())
		}
	}
	return rows
}

// isRecord reports whether a row has something in its first column, and a figure in another.
func isRecord(row [][]cell) bool {
	return row[0] != nil && slices.ContainsFunc(row[1:], func(lines []cell) bool { return slices.ContainsFunc(lines, cell.isFigure) })
}

// compare counts the filled cells of a row that have something under them in the next line, and those that do not. Two
// figures under each other clash: they are never one cell.
func compare(open, next [][]cell) (under, beside int, clash bool) {
	for at, cells := range open {
		switch {
		case cells == nil:
		case next[at] == nil:
			beside++
		default:
			under++
			clash = clash || next[at][0].isFigure() && cells[len(cells)-1].isFigure()
		}
	}
	return under, beside, clash
}

// drawnByCell reports whether the file finishes one row before it starts the next, so that its order shows which lines
// share a row. Then there are places between lines that nothing is drawn across.
func drawnByCell(lines []row) bool {
	earliest := make([]int, len(lines)+1) // in each line and those below it
	earliest[len(lines)] = math.MaxInt
	for i, line := range slices.Backward(lines) {
		earliest[i] = earliest[i+1]
		for _, c := range line.cells {
			earliest[i] = min(earliest[i], c.order())
		}
	}
	rows, latest, figures := 0, 0, []cell(nil)
	for i, line := range lines {
		stacked := 0
		for _, c := range line.cells {
			latest = max(latest, c.order())
			if !c.isFigure() {
				continue
			}
			if slices.ContainsFunc(figures, func(above cell) bool { return above.overlaps(c.span) }) {
				stacked++
			} else {
				figures = append(figures, c)
			}
		}
		if stacked > 1 || stacked == 1 && len(line.cells) > 1 {
			return false // a column of figures is drawn in one go
		}
		if latest < earliest[i+1] {
			rows, figures = rows+1, figures[:0]
		}
	}
	return rows > 1
}
