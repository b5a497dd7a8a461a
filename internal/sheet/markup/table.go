package markup

import (
	"cmp"
	"context"
	"strings"

	"golang.org/x/net/html/atom"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sparse"
)

// table places the cells of one HTML table, whose end tags are mostly optional.
type table struct {
	grid                     sparse.Grid
	layout                   cell.Layout
	groupStart               int // the first of layout.Merged that is in the open group of rows
	caption                  string
	text                     flow
	inRow, inCell, inCaption bool
	row, column              int
	nextColumn               int
	freeFrom                 []int  // by column, the first row that no cell above reaches into
	nested                   *table // the last table with values inside one of the cells
	nestedSize               int    // of its text
	lastSize                 int    // of the text of the last filled cell
}

func (t *table) startCell(shape shape) error {
	across, down := shape.across, shape.down
	if err := t.endCell(); err != nil {
		return err
	}
	t.inRow, t.inCell = true, true
	t.column = t.nextColumn
	for t.column < len(t.freeFrom) && t.freeFrom[t.column] > t.row {
		t.column++
	}
	t.nextColumn = t.column + across
	if !shape.overflows {
		if err := t.layout.Merge(cell.Range{FirstRow: t.row, FirstColumn: t.column, LastRow: t.row + down - 1, LastColumn: t.nextColumn - 1}); err != nil {
			return err
		}
	}
	if err := sparse.CheckSize(t.row+1, t.column+1); err != nil || down == 1 {
		return err
	}
	t.freeFrom = append(t.freeFrom, make([]int, max(0, t.nextColumn-len(t.freeFrom)))...)
	for column := t.column; column < t.nextColumn; column++ {
		t.freeFrom[column] = t.row + down
	}
	return nil
}

func (t *table) endCell() error {
	text := t.text.take()
	inCell, inCaption := t.inCell, t.inCaption
	t.inCell, t.inCaption = false, false
	if inCaption {
		t.caption = strings.Join(strings.Fields(text), " ")
	}
	if !inCell || text == "" {
		return nil
	}
	t.lastSize = len(text)
	return t.grid.Put(t.row, t.column, cell.Cell{Kind: cell.Text, Text: text})
}

func (t *table) endRow() error {
	err := t.endCell()
	if t.inRow {
		t.row++
	}
	t.inRow, t.nextColumn = false, 0
	return err
}

// endGroup ends a head, body or foot, past which no cell reaches.
func (t *table) endGroup() error {
	err := t.endRow()
	open := t.layout.Merged[t.groupStart:]
	t.layout.Merged = t.layout.Merged[:t.groupStart]
	for _, merged := range open {
		merged.LastRow = min(merged.LastRow, t.row-1)
		err = cmp.Or(err, t.layout.Merge(merged))
	}
	t.freeFrom, t.groupStart = nil, len(t.layout.Merged)
	return err
}

// boundary handles the tags whose start and end mean much the same.
func (t *table) boundary(tag atom.Atom) error {
	switch tag {
	case atom.Tr:
		return t.endRow()
	case atom.Thead, atom.Tbody, atom.Tfoot:
		return t.endGroup()
	case atom.P, atom.Div, atom.Li, atom.Hr, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		t.text.endLine()
	}
	return nil
}

// nest writes an inner table into the open cell, a line for each row.
func (t *table) nest(inner *table) error {
	if inner.grid.Len() == 0 {
		return nil
	}
	t.text.endLine()
	before := len(t.text.out)
	err := inner.grid.Rows(context.Background(), func(_ int, cells []cell.Cell) error {
		for _, c := range cells {
			t.text.write([]byte(c.Text + " "))
		}
		t.text.endLine()
		return nil
	})
	t.nested, t.nestedSize = inner, len(t.text.out)-before
	return err
}

// unwrapped gives the inner table if this one is only a frame around it.
func (t *table) unwrapped() *table {
	if t.nested != nil && t.grid.Len() == 1 && t.lastSize == t.nestedSize {
		return t.nested
	}
	return t
}

// flow gathers text as a browser lays it out: white space collapses, and is dropped at the edges.
type flow struct {
	out    []byte
	space  bool
	breaks int
}

func (f *flow) write(text []byte) {
	for _, c := range text {
		if c == ' ' || c >= '\t' && c <= '\r' {
			f.space = true
			continue
		}
		switch {
		case len(f.out) == 0:
		case f.breaks > 0:
			f.out = append(f.out, strings.Repeat("\n", f.breaks)...)
		case f.space:
			f.out = append(f.out, ' ')
		}
		f.out, f.space, f.breaks = append(f.out, c), false, 0
	}
}

func (f *flow) endLine() { f.breaks = max(f.breaks, 1) }

// take also trims no-break spaces, with which exports fill empty cells.
func (f *flow) take() string {
	text := strings.TrimSpace(string(f.out))
	*f = flow{out: f.out[:0]}
	return text
}
