package formula

import (
	"strconv"

	"alcove/internal/sheet/cell"
)

// Corner is a cell, counted from 0. A fixed row or column has a dollar sign, and stays when its formula is copied.
type Corner struct {
	Row, Column           int
	FixedRow, FixedColumn bool
}

// Shape is how a reference is spelled.
type Shape uint8

// The shapes are those of A1, A1:B2, A:B and 1:2.
const (
	OneCell Shape = iota
	Block
	WholeColumns
	WholeRows
)

// Ref is a reference within a sheet.
type Ref struct {
	First, Last Corner
	Shape       Shape
}

// ParseRef reads a reference that has no sheet.
func ParseRef(text string) (Ref, bool) {
	ref, size := refPrefix(text)
	return ref, size > 0 && size == len(text)
}

// RefOf is the plain reference to some cells.
func RefOf(cells cell.Range) Ref {
	ref := Ref{First: Corner{Row: cells.FirstRow, Column: cells.FirstColumn}, Last: Corner{Row: cells.LastRow, Column: cells.LastColumn}}
	if ref.First != ref.Last {
		ref.Shape = Block
	}
	return ref
}

func refPrefix(text string) (Ref, int) {
	first, shape, size := cornerPrefix(text)
	if size > 0 && size < len(text) && text[size] == ':' {
		last, lastShape, lastSize := cornerPrefix(text[size+1:])
		end := size + 1 + lastSize
		if lastSize > 0 && lastShape == shape && wordSize(text[end:]) == 0 && (end == len(text) || text[end] != '!' && text[end] != '(') {
			switch shape {
			case WholeColumns:
				last.Row, first.FixedRow, last.FixedRow = cell.MaxRows-1, true, true
			case WholeRows:
				last.Column, first.FixedColumn, last.FixedColumn = cell.MaxColumns-1, true, true
			}
			return Ref{first, last, max(shape, Block)}, end
		}
	}
	if shape != OneCell {
		return Ref{}, 0
	}
	return Ref{first, first, OneCell}, size
}

func cornerPrefix(text string) (at Corner, shape Shape, size int) {
	dollar := func(i int) bool { return i < len(text) && text[i] == '$' }
	i, column, row := 0, 0, 0
	if dollar(i) {
		i++
	}
	for ; i < len(text) && isLetter(text[i]) && column <= cell.MaxColumns; i++ {
		column = column*26 + int((text[i]|0x20)-'a') + 1
	}
	if column > 0 {
		size = i
	}
	if i = size; dollar(i) {
		i++
	}
	for ; i < len(text) && isDigit(text[i]) && row <= cell.MaxRows; i++ {
		row = row*10 + int(text[i]-'0')
	}
	at = Corner{max(row-1, 0), max(column-1, 0), dollar(size), dollar(0)}
	switch {
	case column > cell.MaxColumns || row > cell.MaxRows:
		return Corner{}, OneCell, 0
	case row == 0:
		return at, WholeColumns, size
	case column == 0:
		return at, WholeRows, i
	}
	return at, OneCell, i
}

func (r Ref) String() string {
	if r.Shape == OneCell {
		return r.spell(r.First)
	}
	return r.spell(r.First) + ":" + r.spell(r.Last)
}

func (r Ref) spell(at Corner) string {
	column, row := cell.ColumnName(at.Column), strconv.Itoa(at.Row+1)
	if at.FixedColumn {
		column = "$" + column
	}
	if at.FixedRow {
		row = "$" + row
	}
	switch r.Shape {
	case WholeColumns:
		return column
	case WholeRows:
		return row
	}
	return column + row
}

// Range gives the cells, whichever corner is named first.
func (r Ref) Range() cell.Range {
	return cell.Range{
		FirstRow: min(r.First.Row, r.Last.Row), FirstColumn: min(r.First.Column, r.Last.Column),
		LastRow: max(r.First.Row, r.Last.Row), LastColumn: max(r.First.Column, r.Last.Column),
	}
}

// Copied is the reference in a formula that was copied down and right. As in Excel's names and shared formulas, it wraps at a sheet's edges.
func (r Ref) Copied(down, right int) Ref {
	for _, at := range []*Corner{&r.First, &r.Last} {
		if !at.FixedRow {
			at.Row = (at.Row + down) & (cell.MaxRows - 1)
		}
		if !at.FixedColumn {
			at.Column = (at.Column + right) & (cell.MaxColumns - 1)
		}
	}
	return r
}

// Point makes a reference's token lead to other cells.
func (t *Token) Point(ref Ref) {
	if ref != t.Ref {
		t.Ref, t.Text = ref, ref.String()
	}
}

// Copy spells a formula for the cell so far down and right.
func Copy(text string, down, right int) (string, error) {
	tokens, err := Tokens(text)
	for i := range tokens {
		if tokens[i].Kind == Reference {
			tokens[i].Point(tokens[i].Ref.Copied(down, right))
		}
	}
	return Join(tokens), err
}
