package layout

import (
	"cmp"
	"slices"
	"sort"
)

// ruleSlack, in points, is how far apart the pieces of one rule may be drawn.
const ruleSlack = 2

// A rule lies at one coordinate, and runs between two values of the other.
type rule struct{ at, from, to float64 }

// rules are in the order of rule.at.
type rules struct{ level, upright []rule }

// sortRules turns the page's rules as straighten turned the text, and joins those that continue each other.
func sortRules(drawn []Rect, angle float64) (sorted rules) {
	for _, r := range drawn {
		if angle != 0 {
			r = r.turn(angle)
		}
		switch width, height := r.Right-r.Left, r.Bottom-r.Top; {
		case width > 4*height:
			sorted.level = append(sorted.level, rule{(r.Top + r.Bottom) / 2, r.Left, r.Right})
		case height > 4*width:
			sorted.upright = append(sorted.upright, rule{(r.Left + r.Right) / 2, r.Top, r.Bottom})
		}
	}
	return rules{join(sorted.level), join(sorted.upright)}
}

func join(pieces []rule) (joined []rule) {
	slices.SortFunc(pieces, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	for i := 1; i < len(pieces); i++ {
		if pieces[i].at-pieces[i-1].at < ruleSlack/2 {
			pieces[i].at = pieces[i-1].at
		}
	}
	slices.SortFunc(pieces, func(a, b rule) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.from, b.from)) })
	for _, piece := range pieces {
		if last := len(joined) - 1; last >= 0 && joined[last].at == piece.at && piece.from <= joined[last].to+ruleSlack {
			joined[last].to = max(joined[last].to, piece.to)
		} else {
			joined = append(joined, piece)
		}
	}
	return joined
}

// between gives the rules that lie between two coordinates.
func between(all []rule, low, high float64) []rule {
	all = all[sort.Search(len(all), func(i int) bool { return all[i].at >= low }):]
	return all[:sort.Search(len(all), func(i int) bool { return all[i].at > high })]
}

// crossing counts the rules between two coordinates that run all the way from one value to another.
func crossing(all []rule, low, high, from, to float64) (count int) {
	if len(all) == 0 {
		return 0
	}
	for _, r := range between(all, low, high) {
		if r.from <= from && to <= r.to {
			count++
		}
	}
	return count
}

// divide reports whether an upright rule passes through a gap in the line at y.
func (r rules) divide(left, right, y, size float64) bool {
	return right > left && crossing(r.upright, left, right, y-ascent*size, y) > 0
}

// strike marks the glyphs that a rule runs through. One that goes on past the text belongs to a drawing.
func (r rules) strike(text *run) {
	for _, line := range between(r.level, text.y-0.45*text.size, text.y-0.15*text.size) {
		if line.from < text.left-text.size || line.to > text.right+text.size {
			continue
		}
		for i := range text.glyphs {
			g := &text.glyphs[i]
			g.Struck = g.Struck || line.from <= g.X+g.Advance/4 && g.X+g.Advance*3/4 <= line.to
		}
	}
}
