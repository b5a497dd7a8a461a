package layout

import (
	"cmp"
	"math"
	"slices"
)

const (
	// These bound the work on a page that is all scattered words, such as a map.
	maxDepth      = 24
	maxOpen       = 128
	maxCandidates = 48
	// maxEffort is how many runs may be looked at in all, in the search for one page's columns.
	maxEffort = 200_000
)

var everywhere = span{math.Inf(-1), math.Inf(1)}

// writeBlock writes runs, which come from the top down, one column after another.
func (w *writer) writeBlock(runs []*run, depth int) {
	if len(runs) == 0 {
		return
	}
	rows := findRows(runs, w.rules)
	g, found := gutter{}, false
	if w.effort += 10 * len(runs); depth < maxDepth && w.effort < maxEffort {
		g, found = w.findColumns(rows)
	}
	if !found {
		w.writeRows(rows)
		return
	}
	middle := (g.left + g.right) / 2
	first, second := runsOf(rows[g.top:g.end], span{everywhere.left, middle}), runsOf(rows[g.top:g.end], span{middle, everywhere.right})
	if readsRightToLeft(rows[g.top:g.end]) {
		first, second = second, first
	}
	for _, part := range [][]*run{runsOf(rows[:g.top], everywhere), first, second, runsOf(rows[g.end:], everywhere)} {
		w.writeBlock(part, depth+1)
	}
}

// A gutter is an empty strip through the rows from top to before end, with text on both sides.
type gutter struct {
	span
	top, end int
}

// findColumns gives the tallest gutter that parts columns of text, and not those of a table.
func (w *writer) findColumns(rows []row) (gutter, bool) {
	var tables []gutter
	for _, g := range findGutters(rows) {
		// A few rows of a table, taken alone, can look like columns.
		if slices.ContainsFunc(tables, func(t gutter) bool {
			return t.overlaps(g.span) && 2*(min(t.end, g.end)-max(t.top, g.top)) > g.end-g.top
		}) {
			continue
		}
		if columns, ok := g.narrow(rows, w.rules); ok {
			return columns, true
		}
		for _, r := range rows[g.top:g.end] {
			w.effort += len(r.cells)
		}
		if tables = append(tables, g); len(tables) == maxCandidates || w.effort > maxEffort {
			break
		}
	}
	return gutter{}, false
}

// findGutters sweeps down the rows, and follows each gap for as long as some of it stays empty. The tallest come first.
func findGutters(rows []row) (gutters []gutter) {
	var open, next []gutter
	finish := func(g gutter, end int) {
		if g.end = end; end-g.top > 1 && !math.IsInf(g.width(), 0) {
			gutters = append(gutters, g)
		}
	}
	for i, r := range rows {
		next = next[:0]
		for _, g := range append(open, gutter{span: everywhere, top: i}) {
			whole := false
			for at := range len(r.cells) + 1 {
				free := gutter{span: r.gapBefore(at, g.span), top: g.top}
				if free.width() <= cellGap*r.size {
					continue
				}
				whole = whole || free.width() > g.width()/2
				if len(next) < maxOpen && !slices.ContainsFunc(next, func(o gutter) bool { return o.span == free.span }) {
					next = append(next, free)
				}
			}
			if !whole {
				finish(g, i)
			}
		}
		open, next = next, open
	}
	for _, g := range open {
		finish(g, len(rows))
	}
	slices.SortStableFunc(gutters, func(a, b gutter) int {
		return cmp.Or(cmp.Compare(b.end-b.top, a.end-a.top), cmp.Compare(b.width(), a.width()))
	})
	return gutters
}

// narrow decides whether the gutter parts columns. It first gives up what only happens to leave the same strip empty
// above or below them: a header, a footer or a table.
func (g gutter) narrow(rows []row, ruled rules) (_ gutter, isColumns bool) {
	if g.inGrid(rows, ruled) {
		return g, false
	}
	whole := g.survey(rows, ruled)
	inOneGo := whole.crossings == 1 && whole.inTurn
	bands := g.bands(rows, ruled)
	tallest := slices.MaxFunc(bands, func(a, b gutter) int { return cmp.Compare(a.end-a.top, b.end-b.top) })
	besideRow := false
	for _, fromTop := range [2]bool{true, false} {
		for short := 0; len(bands) > 1; {
			edge, rest, border := bands[len(bands)-1], bands[:len(bands)-1], bands[len(bands)-1].top
			if fromTop {
				edge, rest, border = bands[0], bands[1:], bands[0].end
			}
			found, isShort := edge.survey(rows, ruled), edge.end-edge.top <= 2
			if isShort {
				short++
			}
			if isShort && (short > 2 || inOneGo || edge == tallest) || !isShort && !found.isTable() {
				break
			}
			bands, besideRow = rest, besideRow || found.fewest > 0 && rows[border].y-rows[border-1].y < 3*rows[border].size
		}
	}
	g.top, g.end = bands[0].top, bands[len(bands)-1].end
	// A few lines that are close to a table's row are another of its rows.
	return g, (!besideRow || g.end-g.top > maxLone) && g.survey(rows, ruled).isColumns()
}

// inGrid reports whether a rule runs down the gutter, and another crosses that one between two rows.
func (g gutter) inGrid(rows []row, ruled rules) bool {
	top, bottom := rows[g.top].y, rows[g.end-1].y-rows[g.end-1].size
	return slices.ContainsFunc(between(ruled.upright, g.left, g.right), func(r rule) bool {
		return r.to-r.from > (bottom-top)/2 &&
			crossing(ruled.level, max(top, r.from+ruleSlack), min(bottom, r.to-ruleSlack), r.at-2*ruleSlack, r.at+2*ruleSlack) > 0
	})
}

// bands divides the gutter where both sides leave a line empty, or a rule crosses it.
func (g gutter) bands(rows []row, ruled rules) []gutter {
	bands := []gutter{g}
	for i := g.top + 1; i < g.end; i++ {
		if above, below := rows[i-1], rows[i]; below.y-above.y > 2.2*min(above.size, below.size) || crossing(ruled.level, above.y, below.y, g.left, g.right) > 0 {
			bands[len(bands)-1].end = i
			bands = append(bands, gutter{g.span, i, g.end})
		}
	}
	return bands
}
