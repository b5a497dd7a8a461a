package table

import (
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
)

// maxStacked is the most tables that are told apart in one sheet.
const maxStacked = 100

// nextTable gives the place in a table's body where another table starts, or the body's length. Another table comes
// after a blank row and perhaps a title, and has a header of its own.
func nextTable(body []row, header []cell.Cell, width int) int {
	gaps, needed := 0, 1
	for i := 2; i < len(body)-1 && gaps < maxStacked; i++ {
		if body[i].line == body[i-1].line+1 {
			continue
		}
		gaps++
		end := i + 1
		for end < len(body) && end-i < sampleDepth && (body[end].line == body[end-1].line+1 || fillOf(body[end-1].unpack(nil)) == 1) {
			end++
		}
		if startsTable(body[i:end], body[:i], header, width, needed) {
			return i
		}
		if labelOfRow(body[i].unpack(nil)) == (label{}) {
			needed = 2 // blank rows mean little here, and one word for a number is no proof
		}
	}
	return len(body)
}

// startsTable tells whether a block opens with a header that has so many names over numbers or dates.
func startsTable(block, above []row, header []cell.Cell, width, needed int) bool {
	s := shapeOf(block, width)
	start := slices.IndexFunc(s.cells, func(cells []cell.Cell) bool { return fillOf(cells) > 1 })
	if start < 0 || start == len(s.cells)-1 {
		return false
	}
	first := s.cells[start]
	if names, values := s.contrast(first); names < needed || values > 0 || sameNames(first, header) || labelOfRow(first) != (label{}) {
		return false
	}
	// A row of the same table with a word for a number shares something with the others, or has a value of its own.
	others := slices.Concat(shapeOf(above, width).cells, s.cells[start+1:])
	for i, c := range first {
		class := classOf(c)
		if class == missing || class == failed || class == dated && s.columns[i] != numeric ||
			class == word && slices.ContainsFunc(others, func(cells []cell.Cell) bool { return cellAt(cells, i).Text == c.Text }) {
			return false
		}
	}
	return true
}

// isTable tells rows above a header that are a table themselves from titles and facts.
func isTable(rows []row, width int) bool {
	return len(rows) > 2 && startsTable(rows, nil, nil, width, 1)
}

func sameNames(cells, header []cell.Cell) bool {
	return slices.EqualFunc(cells, header, func(a, b cell.Cell) bool { return strings.EqualFold(a.Text, b.Text) })
}
