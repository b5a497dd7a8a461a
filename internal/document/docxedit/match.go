package docxedit

import (
	"slices"
	"strings"
)

// A group is the lines from one to another, and what they become. Without lines it adds, and without wanted it deletes.
type group struct {
	from, to int
	wanted   []wantedLine
}

// A pairing has old lines from a to endA that become the wanted ones from b to endB.
type pairing struct{ a, endA, b, endB int }

// side has what matching needs to know of the old lines, or of the wanted ones.
type side struct {
	// texts are without markers, so that an item is known again under another number.
	texts, shapes []string
}

const rowShape = "|"

func (s *side) add(marker, text string, isRow bool) {
	shape := shapeOf(marker)
	if isRow {
		shape = rowShape
	}
	s.texts, s.shapes = append(s.texts, text), append(s.shapes, shape)
}

// match says which old line becomes which wanted one.
func (e *editor) match(s stretch) (groups []group) {
	old := s.all[s.from:s.to]
	var from, to side
	for _, l := range old {
		text, marker := e.spell(l), l.prefix()
		if marker == "" {
			marker = e.markerOf(text)
		}
		from.add(marker, text[len(marker):], l.row != nil)
	}
	hasRows := slices.Contains(from.shapes, rowShape)
	for _, l := range s.wanted {
		marker := e.markerOf(l.text)
		to.add(marker, l.text[len(marker):], hasRows && isRow(l.text))
		if e.pictureOf(l.text) != nil {
			to.shapes[len(to.shapes)-1] = pictureShape
		}
	}
	var pairs []pairing
	a, b := 0, 0
	for i, j := range matches(from.texts, to.texts) {
		pairs = append(append(pairs, pairAlike(from, to, pairing{a, i, b, j})...), pairing{i, i + 1, j, j + 1})
		a, b = i+1, j+1
	}
	pairs = append(pairs, pairAlike(from, to, pairing{a, len(old), b, len(s.wanted)})...)
	if len(old) == 1 && len(s.wanted) == 1 && (!hasRows || len(pairs) > 0) && to.shapes[0] != pictureShape {
		pairs = []pairing{{0, 1, 0, 1}}
	}
	absorb(pairs, from, to, old)
	a, b = 0, 0
	for _, pair := range append(wholeParagraphs(pairs, old), pairing{len(old), len(old), len(s.wanted), len(s.wanted)}) {
		for a < pair.a {
			end := a + 1
			for end < pair.a && old[end].continues(old[end-1]) {
				end++
			}
			groups, a = append(groups, group{from: s.from + a, to: s.from + end}), end
		}
		if b < pair.b {
			groups = append(groups, group{s.from + a, s.from + a, s.wanted[b:pair.b]})
		}
		if pair.a < pair.endA {
			groups = append(groups, group{s.from + pair.a, s.from + pair.endA, s.wanted[pair.b:pair.endB]})
		}
		a, b = pair.endA, pair.endB
	}
	return groups
}

// maxCompared bounds the pairs of lines that are weighed. Past it, lines are paired in their order.
const maxCompared = 40_000

// pairAlike pairs the lines within a gap so that they keep the most words. Lines of one kind pair even without any.
func pairAlike(from, to side, gap pairing) (pairs []pairing) {
	rows, columns := gap.endA-gap.a, gap.endB-gap.b
	if rows*columns > maxCompared || rows*columns == 0 {
		for i := range min(rows, columns) {
			if a, b := gap.a+i, gap.b+i; from.shapes[a] == to.shapes[b] {
				pairs = append(pairs, pairing{a, a + 1, b, b + 1})
			}
		}
		return pairs
	}
	bags := make([]bag, columns)
	for j := range bags {
		bags[j] = bagOf(to.texts[gap.b+j])
	}
	// best[i][j] is the most that the lines from i and from j on can keep.
	best, paired := make([][]float64, rows+1), map[[2]int]bool{}
	best[rows] = make([]float64, columns+1)
	for i := rows - 1; i >= 0; i-- {
		words, shape := bagOf(from.texts[gap.a+i]), from.shapes[gap.a+i]
		best[i] = make([]float64, columns+1)
		for j := columns - 1; j >= 0; j-- {
			const sameKind, alike = 0.05, 0.5
			worth := words.likeness(bags[j])
			if other := to.shapes[gap.b+j]; shape == other {
				worth += sameKind
			} else if worth < alike || shape == rowShape || other != "" {
				worth = -1
			}
			if best[i][j] = max(best[i+1][j], best[i][j+1]); best[i+1][j+1]+worth >= best[i][j] {
				best[i][j], paired[[2]int{i, j}] = best[i+1][j+1]+worth, true
			}
		}
	}
	for i, j := 0, 0; i < rows && j < columns; {
		switch {
		case paired[[2]int{i, j}]:
			pairs = append(pairs, pairing{gap.a + i, gap.a + i + 1, gap.b + j, gap.b + j + 1})
			i, j = i+1, j+1
		case best[i][j] == best[i+1][j]:
			i++
		default:
			j++
		}
	}
	return pairs
}

// absorb widens pairs by the unpaired lines beside them that hold their missing words: a paragraph was split, or two were joined.
func absorb(pairs []pairing, from, to side, old []line) {
	for i := range pairs {
		pair, before, after := &pairs[i], pairing{}, pairing{a: len(from.texts), b: len(to.texts)}
		if i > 0 {
			before = pairs[i-1]
		}
		if i+1 < len(pairs) {
			after = pairs[i+1]
		}
		if old[pair.a].paragraph() == 0 || pair.a == before.endA && pair.endA == after.a && pair.b == before.endB && pair.endB == after.b {
			continue
		}
		supplies := func(more string, own, other []string) bool {
			whole, extra := bagOf(other...), bagOf(more)
			gain := bagOf(append(slices.Clone(own), more)...).shared(whole) - bagOf(own...).shared(whole)
			return gain > 0 && 3*gain >= 2*extra.size
		}
		splits := func(j int) bool {
			return (to.shapes[j] == "" || to.shapes[j] == from.shapes[pair.a]) && supplies(to.texts[j], to.texts[pair.b:pair.endB], from.texts[pair.a:pair.endA])
		}
		joins := func(j int) bool {
			return old[j].paragraph() != 0 && supplies(from.texts[j], from.texts[pair.a:pair.endA], to.texts[pair.b:pair.endB])
		}
		for pair.b > before.endB && splits(pair.b-1) {
			pair.b--
		}
		for pair.endB < after.b && splits(pair.endB) {
			pair.endB++
		}
		for pair.a > before.endA && joins(pair.a-1) {
			pair.a--
		}
		for pair.endA < after.a && joins(pair.endA) {
			pair.endA++
		}
	}
}

// wholeParagraphs makes one pair of all the lines of a paragraph with line breaks.
func wholeParagraphs(pairs []pairing, old []line) (whole []pairing) {
	for _, pair := range pairs {
		for pair.a > 0 && old[pair.a].continues(old[pair.a-1]) {
			pair.a--
		}
		for pair.endA < len(old) && old[pair.endA].continues(old[pair.endA-1]) {
			pair.endA++
		}
		if last := len(whole) - 1; last >= 0 && whole[last].endA > pair.a {
			whole[last].endA, whole[last].endB = pair.endA, pair.endB
		} else {
			whole = append(whole, pair)
		}
	}
	return whole
}

func isRow(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) > 1 && text[0] == '|' && text[len(text)-1] == '|'
}
