package table

import (
	"strings"

	"alcove/internal/sheet/cell"
)

const (
	headerDepth = 50  // rows with values among which the header is sought
	sampleDepth = 300 // rows from which the shape of the table is judged
	maxFacts    = 5   // rows such as "Budget,500" above a header no wider than they are
)

// shape is how the top of a sheet looks.
type shape struct {
	rows    []row
	cells   [][]cell.Cell
	columns []class // what most of each column holds
	usual   int     // how many cells most rows fill
}

func shapeOf(rows []row, width int) shape {
	s := shape{rows: rows[:min(len(rows), sampleDepth)], columns: make([]class, width)}
	counts, fills := make([][classes]int, width), make([]int, width+1)
	for _, r := range s.rows {
		cells := r.unpack(nil)
		s.cells = append(s.cells, cells)
		fill := fillOf(cells)
		fills[fill] += fill // by cells, so that a long title does not outvote a short table
		for i, c := range cells {
			// Words above a column's first value are titles and names.
			if class := parse(c).class; class > word || counts[i][commonest(counts[i])] > 0 {
				counts[i][class]++
			}
		}
	}
	for fill, weight := range fills {
		if weight >= fills[s.usual] {
			s.usual = fill
		}
	}
	for i, count := range counts {
		s.columns[i] = word
		if most := commonest(count); count[most] > 0 && count[most] >= count[word] {
			s.columns[i] = most
		}
	}
	return s
}

func commonest(count [classes]int) class {
	most := numeric
	for _, other := range []class{dated, timed, logical} {
		if count[other] > count[most] {
			most = other
		}
	}
	return most
}

// fillOf counts a row's values, but a comment that separators have split counts as one.
func fillOf(cells []cell.Cell) int {
	count, first := filled(cells)
	if isComment(first.Text) && count <= 2 || count == 2 && strings.HasSuffix(first.Text, ":") && parse(cells[len(cells)-1]).class != word {
		return 1
	}
	return count
}

func isComment(text string) bool {
	return strings.HasPrefix(text, "# ") && !strings.HasPrefix(text, "# of ") || strings.HasPrefix(text, "//")
}

// isFact knows a line such as "Year,2024", which says what the table is about.
func isFact(cells []cell.Cell) bool {
	const labels = "|year|fiscal year|month|quarter|week|period|date|report date|as of|from|to|created|exported|generated|updated|version|account|jahr|monat|datum|stand|"
	count, first := filled(cells)
	return count == 2 && strings.Contains(labels, "|"+strings.ToLower(first.Text)+"|")
}

// isUnits knows a row such as ",kg,EUR" below the header: words over the typed columns, and nothing over the others.
func (s shape) isUnits(cells []cell.Cell) bool {
	for i, c := range cells {
		if s.columns[i] == word && c.Text != "" && c.Text != "-" && !strings.ContainsAny(c.Text[:1], "([") || parse(c).class > word {
			return false
		}
	}
	names, _ := s.contrast(cells)
	return names > 0 && s.usual > 1
}

// thin tells a title or a note from a row of the table.
func (s shape) thin(cells []cell.Cell) bool { return 2*fillOf(cells) <= s.usual }

// contrast counts a row's cells that differ from the typed column they stand in, and those that belong to it.
func (s shape) contrast(cells []cell.Cell) (names, values int) {
	years, run, last := 0, 0, 0.0
	for i, c := range cells {
		switch p := parse(c); {
		case p.class < word || s.columns[i] == word:
		case p.class != s.columns[i]:
			names++
		case p.class == numeric && len(c.Text) == 4 && p.number.values[0] >= 1900 && p.number.values[0] <= 2100:
			if step := p.number.values[0] - last; step == 1 || step == -1 {
				run++
			}
			years, last = years+1, p.number.values[0]
		default:
			values++
		}
	}
	if values == 0 && (run > 0 || names > 0) { // years as headings
		return names + years, 0
	}
	return names, values + years
}

// findHeader gives the first row of the table, and whether it holds names.
func (s shape) findHeader() (start int, named bool) {
	best, bestNames, firstFull := -1, 0, -1
	gap, body := false, 0 // since the best row: a blank row, and how many rows of values
	for i, cells := range s.cells[:min(len(s.cells), headerDepth)] {
		gap = gap || i > 0 && s.rows[i].line > s.rows[i-1].line+1
		names, values := s.contrast(cells)
		fill := fillOf(cells)
		corner := fill == 1 && s.usual == 2 && names == 1 && cells[0].Text == "" && best < 0 // a name above the second of two columns
		if s.thin(cells) && !corner {
			continue
		}
		if firstFull < 0 {
			firstFull = i
		}
		if names <= values {
			if isFact(cells) {
				gap = true
			} else {
				body++
			}
			continue
		}
		rival := firstFull
		if best >= 0 {
			rival = best
		}
		wider := fill - fillOf(s.cells[rival])
		afterGap := i > 0 && s.rows[i].line > s.rows[i-1].line+1
		belowFacts := best < 0 && wider == 0 && body <= maxFacts
		if i == firstFull || afterGap && (wider > 0 || belowFacts) || body == 0 && (gap && wider >= 0 || wider > 1 || wider > 0 && names > bestNames) {
			best, bestNames, gap, body = i, names, false, 0
		}
	}
	if best >= 0 {
		return best, true
	}
	return s.plainStart(max(firstFull, 0))
}

// plainStart decides for a table in which no row stands out: words are names, and values are data.
func (s shape) plainStart(start int) (int, bool) {
	if next := start + 1; next+1 < len(s.rows) && s.rows[next].line > s.rows[start].line+1 && fillOf(s.cells[next]) > fillOf(s.cells[start]) {
		start = next
	}
	if _, values := s.contrast(s.cells[start]); values == 0 {
		return start, true
	}
	for start > 0 { // a first row with few values is still data
		if _, values := s.contrast(s.cells[start-1]); values == 0 {
			break
		}
		start--
	}
	return start, false
}
