package layout

import (
	"cmp"
	"slices"
	"unicode"
)

// A span is a stretch from left to right.
type span struct{ left, right float64 }

func (s span) width() float64       { return s.right - s.left }
func (s span) overlaps(o span) bool { return s.left < o.right && o.left < s.right }
func (s span) union(o span) span    { return span{min(s.left, o.left), max(s.right, o.right)} }

// A cell is the runs of a row that no wide gap or rule parts, from left to right.
type cell struct {
	span
	runs []*run
}

func (c cell) order() int { return c.runs[0].order() }

func (c cell) words() (words int) {
	for _, r := range c.runs {
		words += r.words()
	}
	return words
}

// isFigure reports whether it is an amount, a date or the like: digits, with few letters.
func (c cell) isFigure() bool {
	digits, letters := 0, 0
	for _, r := range c.runs {
		for i := range r.glyphs {
			if letter := r.glyphs[i].Rune; unicode.IsDigit(letter) {
				digits++
			} else if unicode.IsLetter(letter) {
				if letters++; letters > 3 {
					return false
				}
			}
		}
	}
	return digits > 0 && (digits >= letters || len(c.runs[0].glyphs) > 1 && unicode.IsDigit(c.runs[0].glyphs[0].Rune))
}

func (c cell) last() rune {
	glyphs := c.runs[len(c.runs)-1].glyphs
	return glyphs[len(glyphs)-1].Rune
}

// A row is what stands on one baseline.
type row struct {
	cells   []cell
	y, size float64
}

// gapBefore gives the part of a span that is empty to the left of a cell, or after the last.
func (r row) gapBefore(at int, within span) span {
	if at > 0 {
		within.left = max(within.left, r.cells[at-1].right)
	}
	if at < len(r.cells) {
		within.right = min(within.right, r.cells[at].left)
	}
	return within
}

// findRows takes runs from the top down.
func findRows(runs []*run, ruled rules) (rows []row) {
	runs = slices.Clone(runs)
	for len(runs) > 0 {
		first, longest, count := runs[0], runs[0], 1
		for ; count < len(runs) && runs[count].y-first.y <= sameRow*min(first.size, runs[count].size); count++ {
			if len(runs[count].glyphs) > len(longest.glyphs) {
				longest = runs[count]
			}
		}
		rows, runs = append(rows, row{findCells(runs[:count], ruled), longest.y, longest.size}), runs[count:]
	}
	return rows
}

func findCells(runs []*run, ruled rules) (cells []cell) {
	slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(a.left, b.left) })
	for len(runs) > 0 {
		bounds, count := span{runs[0].left, runs[0].right}, 1
		for ; count < len(runs); count++ {
			next := runs[count]
			if next.left-bounds.right > cellGap*max(next.size, runs[count-1].size) || ruled.divide(bounds.right, next.left, next.y, next.size) {
				break
			}
			bounds.right = max(bounds.right, next.right)
		}
		cells, runs = append(cells, cell{bounds, runs[:count:count]}), runs[count:]
	}
	return cells
}

// runsOf gives the runs of the cells that lie within a span, from the top down.
func runsOf(rows []row, within span) (runs []*run) {
	for _, r := range rows {
		for _, c := range r.cells {
			if within.left <= c.left && c.left < within.right {
				runs = append(runs, c.runs...)
			}
		}
	}
	sortDown(runs)
	return runs
}

// paragraphGap is the distance between baselines beyond which an empty line is written.
const paragraphGap = 1.75

func apart(above, below row) bool { return below.y-above.y > paragraphGap*max(above.size, below.size) }
