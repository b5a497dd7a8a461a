package layout

import (
	"math"
	"slices"
)

// tightGap is wider than a space, though too narrow to part two cells on its own.
const tightGap = 0.4

// looseGap is the widest that a space is stretched in a cell whose text is justified.
const looseGap = 4

// joinLoose mends the cells that such a space has parted. More of the lines nearby run across it than leave it empty.
func joinLoose(lines []row, ruled rules) []row {
	const nearby = 4
	joined := slices.Clone(lines)
	for i, line := range lines {
		cells, walled := line.cells[:1:1], ruled.divide(lines[0].cells[0].right, lines[0].cells[1].left, line.y, line.size)
		for _, c := range line.cells[1:] {
			last, across := cells[len(cells)-1], 0
			if c.left-last.right < looseGap*line.size && (walled || !c.isFigure() && !last.isFigure()) && !ruled.divide(last.right, c.left, line.y, line.size) {
				for _, other := range lines[max(i-nearby, 0):min(i+nearby+1, len(lines))] {
					across += other.passes(span{last.right, c.left})
				}
			}
			if across > 0 {
				cells = append(slices.Clone(cells[:len(cells)-1]), cell{last.union(c.span), slices.Concat(last.runs, c.runs)})
			} else {
				cells = append(cells, c)
			}
		}
		joined[i].cells = cells
	}
	return joined
}

// passes is 1 if a cell runs across a gap, -1 if there are cells on both its sides, and otherwise 0.
func (r row) passes(gap span) int {
	switch {
	case slices.ContainsFunc(r.cells, func(c cell) bool { return c.left < gap.left && gap.right < c.right }):
		return 1
	case r.cells[0].left < gap.left && gap.right < r.cells[len(r.cells)-1].right:
		return -1
	}
	return 0
}

// splitTight parts the cells of a table that nearly touch. A narrow gap counts where most rows start a cell after it.
func splitTight(lines []row) []row {
	starts, full := map[float64]int{}, 0
	for _, line := range lines {
		if len(line.cells) > 1 {
			full++
			for _, c := range line.cells {
				for _, part := range c.split(func(float64) bool { return true }) {
					starts[math.Round(part.left)]++
				}
			}
		}
	}
	lines = slices.Clone(lines)
	for i, line := range lines {
		if len(line.cells) > 1 {
			lines[i].cells = nil
			for _, c := range line.cells {
				lines[i].cells = append(lines[i].cells, c.split(func(x float64) bool { return 3*starts[math.Round(x)] > max(2*full, 3) })...)
			}
		}
	}
	return lines
}

// split divides a cell at the tight gaps after which a column starts.
func (c cell) split(startsColumn func(x float64) bool) (parts []cell) {
	var before *Glyph
	for _, r := range c.runs {
		from := 0
		add := func(to int) {
			if piece := *r; to > from {
				piece.glyphs, piece.left, piece.right = r.glyphs[from:to], r.glyphs[from].X, before.X+before.Advance
				last := &parts[len(parts)-1]
				last.runs, last.right, from = append(last.runs, &piece), max(last.right, piece.right), to
			}
		}
		for i := range r.glyphs {
			if g := &r.glyphs[i]; before == nil || isTight(before, g) && startsColumn(g.X) {
				add(i)
				parts = append(parts, cell{span: span{g.X, g.X}})
			}
			before = &r.glyphs[i]
		}
		add(len(r.glyphs))
	}
	return parts
}

// isTight passes over the space of a typewriter's font, which is as wide as its letters, and those among dots.
func isTight(before, next *Glyph) bool {
	gap := next.X - before.X - before.Advance
	return gap > tightGap*next.Size && before.Rune != '.' && next.Rune != '.' && math.Abs(gap-next.Advance)+math.Abs(gap-before.Advance) > 0.02*next.Size
}
