package layout

import (
	"cmp"
	"math"
	"slices"
	"unicode"
)

const (
	// wordGap is the least that parts two words, and cellGap the least that parts two cells or columns.
	wordGap = 0.15
	cellGap = 0.75
	// sameBaseline allows for rounding, and sameRow for cells in different fonts.
	sameBaseline = 0.12
	sameRow      = 0.45
	// leastShift is how little a subscript may be lowered.
	leastShift = 0.05
	// maxNeighbours bounds each search among nearby runs, on pages that pile them up.
	maxNeighbours = 200
)

// A run is glyphs that were drawn one after another along a line, with no wide gap.
type run struct {
	glyphs               []Glyph
	left, right, y, size float64
	// script is '^' for a superscript and '_' for a subscript. Their y is that of their line.
	script byte
}

func (r *run) order() int { return r.glyphs[0].order }

func (r *run) words() int {
	words, unspaced := 1, 0
	for i := range r.glyphs {
		if isWide(r.glyphs[i].Rune) {
			unspaced++
		} else if i > 0 && r.glyphs[i].Spaced {
			words++
		}
	}
	return words + unspaced/2
}

// findRuns gives the runs from the top down.
func findRuns(glyphs []Glyph, ruled rules) []*run {
	sortRightToLeft(glyphs)
	runs := splitRuns(combineAccents(glyphs), ruled)
	sortDown(runs)
	if kept, dropped := dropOverprint(runs); dropped {
		runs = splitRuns(kept, ruled)
		sortDown(runs)
	}
	for _, r := range runs {
		ruled.strike(r)
	}
	attachScripts(runs)
	return runs
}

func sortDown(runs []*run) {
	slices.SortFunc(runs, func(a, b *run) int {
		return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.left, b.left), cmp.Compare(a.order(), b.order()))
	})
}

func splitRuns(glyphs []Glyph, ruled rules) (runs []*run) {
	lastGap := 0.0
	for len(glyphs) > 0 {
		first := &glyphs[0]
		r := &run{left: first.X, right: first.X + first.Advance, y: first.Y, size: first.Size}
		count := 1
		for ; count < len(glyphs); count++ {
			before, g := &glyphs[count-1], &glyphs[count]
			gap := g.X - r.right
			shift := math.Abs(g.Y-before.Y) / g.Size
			if shift > sameBaseline || shift > leastShift && g.Size != before.Size || gap > cellGap*r.size || g.Size > 1.5*r.size || r.size > 1.5*g.Size ||
				g.X < before.X+before.Advance/4 && !isMark(g.Rune) && !isMark(before.Rune) {
				break
			}
			if gap > wordGap*r.size {
				if ruled.divide(r.right, g.X, g.Y, r.size) {
					break
				}
				// Letters that are all spaced out are still one word.
				next := &glyphs[min(count+1, len(glyphs)-1)]
				g.Spaced = g.Spaced || gap > max(lastGap, next.X-g.X-g.Advance)+wordGap*r.size && !isWide(g.Rune)
			}
			if lastGap = gap; g.X+g.Advance > r.right {
				r.right = g.X + g.Advance
			}
			if g.Size > r.size {
				r.size = g.Size
			}
		}
		r.glyphs, glyphs = glyphs[:count], glyphs[count:]
		runs = append(runs, r)
	}
	return joinJustified(runs, ruled)
}

// joinJustified mends the lines whose spaces were stretched as wide as the gaps of a table. They are words in lower
// case, all equally far apart. The runs are still in the order of their glyphs.
func joinJustified(runs []*run, ruled rules) []*run {
	joined := runs[:0]
	for len(runs) > 0 {
		first, count, lower := runs[0], 1, 0
		for ; count < len(runs); count++ {
			before, next := runs[count-1], runs[count]
			gap := next.left - before.right
			if math.Abs(next.y-first.y) > sameBaseline*first.size || gap < 0 || gap > 4*first.size ||
				math.Abs(gap-(runs[1].left-first.right)) > 0.1*first.size || before.words() > 1 || next.words() > 1 ||
				ruled.divide(before.right, next.left, next.y, next.size) {
				break
			}
			if unicode.IsLower(next.glyphs[0].Rune) {
				lower++
			}
		}
		if count < 3 || 2*lower < count {
			// The last may start another such line.
			count = max(count-1, 1)
			joined, runs = append(joined, runs[:count]...), runs[count:]
			continue
		}
		for _, next := range runs[1:count] {
			next.glyphs[0].Spaced = true
			first.glyphs, first.right = first.glyphs[:len(first.glyphs)+len(next.glyphs)], next.right
		}
		joined, runs = append(joined, first), runs[count:]
	}
	return joined
}

// overprint is how far from itself text is printed again, to look bold or to have a shadow.
const overprint = 0.2

// dropOverprint gives the glyphs in their first order, without those that repeat another in the same place.
func dropOverprint(runs []*run) (kept []Glyph, dropped bool) {
	type spot struct {
		letter rune
		x, y   int
	}
	piled := map[*run]bool{}
	for i, r := range runs {
		for _, other := range runs[i+1 : min(len(runs), i+maxNeighbours)] {
			if other.y-r.y > overprint*r.size {
				break
			}
			if other.left < r.right && r.left < other.right {
				piled[r], piled[other] = true, true
			}
		}
	}
	if len(piled) == 0 {
		return nil, false
	}
	runs = slices.SortedFunc(slices.Values(runs), func(a, b *run) int { return cmp.Compare(a.order(), b.order()) })
	seen := map[spot]*Glyph{}
	for _, r := range runs {
		if !piled[r] {
			kept = append(kept, r.glyphs...)
			continue
		}
		for i := range r.glyphs {
			g, repeats := &r.glyphs[i], false
			step := overprint * math.Ceil(g.Size)
			here := spot{g.Rune, int(g.X / step), int(g.Y / step)}
			for near := range 9 {
				other := seen[spot{g.Rune, here.x + near%3 - 1, here.y + near/3 - 1}]
				repeats = repeats || other != nil && math.Abs(other.Y-g.Y) < overprint*g.Size &&
					math.Abs(other.X-g.X) < min(overprint*g.Size, g.Advance/2)
			}
			if dropped = dropped || repeats; !repeats {
				seen[here], kept = g, append(kept, *g)
			}
		}
	}
	return kept, dropped
}

// attachScripts finds the runs that are raised or lowered beside another, and moves them into its line.
func attachScripts(runs []*run) {
	hosts := map[*run]*run{}
	for i, r := range runs {
		for _, step := range [2]int{-1, 1} {
			for j := i + step; 0 <= j && j < len(runs) && (j-i)*step < maxNeighbours && math.Abs(runs[j].y-r.y) < 1.5*r.size; j += step {
				if best := hosts[r]; isScript(r, runs[j]) && (best == nil || math.Abs(runs[j].y-r.y) < math.Abs(best.y-r.y)) {
					hosts[r] = runs[j]
				}
			}
		}
	}
	if len(hosts) == 0 {
		return
	}
	for r, host := range hosts {
		if r.script = '_'; r.y < host.y {
			r.script = '^'
		}
	}
	for r, host := range hosts {
		for hosts[host] != nil { // it ends, since a host is larger or longer than its script
			host = hosts[host]
		}
		r.y = host.y
	}
	sortDown(runs)
}

func isScript(r, host *run) bool {
	shift := math.Abs(r.y-host.y) / host.size
	if shift < leastShift || shift > 0.65 {
		return false
	}
	gap, scale := max(r.left-host.right, host.left-r.right)/host.size, r.size/host.size
	switch {
	case gap < -0.3 || scale < 0.4 || scale > 1:
		return false
	case scale < 0.85:
		return gap < 0.2 || gap < 0.6 && shift > 0.25 && len(r.glyphs) <= 4
	}
	return gap < 0.1 && shift > 0.2 && len(r.glyphs) <= 4 && len(r.glyphs) < len(host.glyphs)
}
