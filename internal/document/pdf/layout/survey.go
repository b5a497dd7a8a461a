package layout

import (
	"cmp"
	"slices"
	"unicode"
)

// A survey is the evidence on whether a gutter parts columns of text or of a table. Their shapes can be the same, so the
// order in which the file draws them counts too.
type survey struct {
	// fewest is the number of lines on the side that has fewer.
	fewest int
	// crossings is how often the file goes from one side to the other, and lines the number of lines on both.
	crossings, lines int
	// inTurn says that the file draws nothing else in between, and goes back up only to change sides.
	inTurn bool
	// aligned says that the two sides share their baselines.
	aligned bool
	// ruled is the number of rules that cross the gutter.
	ruled int
	// columns are all the strips of text in these rows, and the first on the gutter's right is columns[after].
	columns []strip
	after   int
}

// A strip is the cells that lie under each other.
type strip struct {
	span
	cells []cell
}

func (g gutter) survey(all []row, ruled rules) (s survey) {
	rows := all[g.top:g.end]
	var cells []cell
	var left, right, shared int
	for _, r := range rows {
		cells = append(cells, r.cells...)
		first, last := r.cells[0], r.cells[len(r.cells)-1]
		if first.left < g.left {
			left++
		}
		if last.right > g.right {
			right++
		}
		if first.left < g.left && last.right > g.right {
			shared++
		}
	}
	s.fewest, s.lines, s.aligned = min(left, right), left+right, 5*shared >= 4*min(left, right)
	s.ruled = crossing(ruled.level, rows[0].y, rows[len(rows)-1].y-rows[len(rows)-1].size, g.left, g.right)

	slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(a.order(), b.order()) })
	glyphs, climbs := 0, false
	for i, c := range cells {
		if i > 0 && c.left < g.left != (cells[i-1].left < g.left) {
			s.crossings++
		} else if i > 0 && cells[i-1].runs[0].y-c.runs[0].y > (rows[len(rows)-1].y-rows[0].y)/2 {
			climbs = true
		}
		for _, r := range c.runs {
			glyphs += len(r.glyphs)
		}
	}
	s.inTurn = !climbs && cells[len(cells)-1].order()-cells[0].order() <= glyphs

	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.left, b.left) })
	for _, c := range cells {
		if last := len(s.columns) - 1; last >= 0 && c.left <= s.columns[last].right {
			s.columns[last] = strip{s.columns[last].union(c.span), append(s.columns[last].cells, c)}
		} else if s.columns = append(s.columns, strip{c.span, []cell{c}}); c.left < g.left {
			s.after++
		}
	}
	return s
}

func (s survey) isColumns() bool {
	if s.fewest == 0 || s.after == 0 || s.after == len(s.columns) {
		return false
	}
	left, right := s.columns[s.after-1], s.columns[s.after]
	prose := left.isProse() && right.isProse()
	switch perCrossing := float64(s.lines) / float64(s.crossings+1); {
	case s.fewest == 1:
		// The last column of an article may have a single line.
		return s.crossings == 1 && s.lines > 4 && left.isProse() && !right.isFigures()
	case s.crossings == 1 || s.crossings == 2 && s.lines >= 8:
		return prose || s.ruled == 0 && !s.isTable() && !left.isMarks()
	case perCrossing >= 8:
		return prose
	case perCrossing >= 1.4 && s.crossings > 3:
		return false // a table whose cells wrap
	}
	// The file goes across line by line, as a table does, and as some makers of columns do.
	return s.ruled == 0 && !slices.ContainsFunc(s.columns, func(c strip) bool { return !c.runsOn() && (s.lines < 6 || !c.isProse()) })
}

// isTable holds even where the file draws one column after another.
func (s survey) isTable() bool {
	if s.fewest == 0 || !s.aligned || s.after == 0 || s.after == len(s.columns) {
		return false
	}
	left, right := s.columns[s.after-1], s.columns[s.after]
	if left.isProse() && right.isProse() {
		return false
	}
	labels := left.most(func(c cell) bool { return c.last() == ':' })
	return s.crossings > 2 || labels || left.isFigures() || right.isFigures() ||
		len(s.columns) > 2 && !left.isProse() && !right.isProse()
}

func (s strip) most(is func(cell) bool) bool {
	count := 0
	for _, c := range s.cells {
		if is(c) {
			count++
		}
	}
	return 2*count > len(s.cells)
}

// isFigures allows for a heading.
func (s strip) isFigures() bool {
	return s.most(cell.isFigure) || len(s.cells) == 2 && (s.cells[0].isFigure() || s.cells[1].isFigure())
}

func (s strip) isMarks() bool { return s.most(cell.isListMark) }

// isProse reports whether most lines have several words, and fill the strip as wrapped text does.
func (s strip) isProse() bool {
	return len(s.cells) > 1 && s.most(func(c cell) bool {
		return c.words() >= 4 && c.width() > 0.7*s.width()
	})
}

// runsOn reports whether the strip has sentences that go on from line to line, in lower case.
func (s strip) runsOn() bool {
	return s.most(func(c cell) bool { return c.words() >= 3 }) &&
		!s.most(func(c cell) bool { return !unicode.IsLower(c.runs[0].glyphs[0].Rune) })
}
