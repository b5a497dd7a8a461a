package prose

import "strings"

// MergedAbove stands in a cell that is a part of the one above it.
const MergedAbove = "(merged with above)"

// Table writes a row to a line, with a cell for each column of the grid, so that merged and empty cells leave the
// others under their headings. In another table's cell, a row is "[a; b]".
type Table struct {
	story   *Story
	row     []byte
	columns int
	started bool
	// Tag goes before the line of the next row, in a story that is traced.
	Tag string
}

// Table starts a table after the current line.
func (s *Story) Table() *Table {
	s.EndLine("")
	return &Table{story: s}
}

// NewCell starts the story of a cell. Its content is what Story.Cell gives.
func (t *Table) NewCell() *Story { return &Story{budget: t.story.budget, inCell: true} }

// Cell ends the story and gives it as a cell's content.
func (s *Story) Cell() string { return s.Join("<br>") }

// Add gives the row a number of cells with the same content.
func (t *Table) Add(content string, times int) {
	separator := "; "
	if !t.story.inCell {
		separator, content = " | ", strings.ReplaceAll(content, "|", `\|`)
	}
	for ; times > 0 && t.story.afford(len(t.row), len(separator)+len(content)); times-- {
		if t.columns++; t.columns > 1 {
			t.row = append(t.row, separator...)
		}
		t.row = append(t.row, content...)
	}
}

// Columns counts the cells of the row so far.
func (t *Table) Columns() int { return t.columns }

// EndRow writes the row a number of times, which may be none.
func (t *Table) EndRow(times int) {
	line := t.Tag + "| " + string(t.row) + " |"
	if t.story.inCell {
		line = "[" + string(t.row) + "]"
	}
	for ; times > 0 && t.columns > 0 && !t.story.IsFull(); times-- {
		if t.story.Add(line); !t.started && !t.story.inCell {
			t.story.Add(strings.Repeat("| --- ", t.columns) + "|")
		}
		t.started = true
	}
	t.row, t.columns = t.row[:0], 0
}

// End ends the table.
func (t *Table) End() { t.story.needsGap = true }
