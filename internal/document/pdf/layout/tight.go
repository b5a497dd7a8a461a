package layout

import (
	"math"
	"slices"
)

// tightGap is wider than a space, though too narrow to part two cells on its own.
const tightGap = 0.4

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
