package sheetapi

import (
	"encoding/binary"
	"iter"
	"slices"

	"alcove/internal/module"
	"alcove/internal/privacy/mask"
	"alcove/internal/sheet/cell"
)

var (
	// SetCells sets cells of a workbook, after inserting or deleting rows if it is asked to.
	SetCells = module.Func[Change[CellEdit], Changed]{Module: SheetModule, Name: "cells"}
	// AddSheet adds a sheet of values to a workbook. It refuses a name that is taken.
	AddSheet = module.Func[Change[NewSheet], Changed]{Module: SheetModule, Name: "addSheet"}
)

// Change is a workbook and what is to be done to it. Without Raw, a new workbook is made.
type Change[Edit any] struct {
	Name string
	Raw  []byte
	// Masks and Revealed are those of a File.
	Masks    *mask.Set
	Revealed bool
	Edit     Edit
}

// CellEdit has Values as a person would type them, starting at the cell At. If At is a range, a single value fills it.
// Rows come or go at the row of At.
type CellEdit struct {
	Sheet, At      string
	Values         [][]string
	Insert, Delete int
}

// NewSheet has headings in its first row.
type NewSheet struct {
	Name string
	Rows TypedRows
}

// Changed is a workbook after a change. All but Body is masked.
type Changed struct {
	// Body is empty if the cells had those values already.
	Body []byte
	// Done says what was done, as in "Set 2 cells in the sheet "Plan"".
	Done string
	// Cells are the first of those that were set, deleted or recomputed, in that order. More counts the rest.
	Cells []CellChange
	More  int
	Notes []string
	// DropsSecret is set if a masked value would be lost or unmasked, and ReadsSecret if a new formula would read one.
	DropsSecret, ReadsSecret bool
}

// CellChange is one cell, such as Plan!B2. Before or After is empty where it has no value.
type CellChange struct {
	Place  string `json:"place"`
	Label  string `json:"label,omitempty"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Follows marks a formula that was recomputed.
	Follows bool `json:"follows,omitempty"`
}

// TypedRows are values that keep their kinds, packed because JSON is slow on wasm. The zero value has no rows.
type TypedRows struct {
	Packed []byte
	Codes  []string
}

// TypedValue is a cell with its number format, which may be empty. Text is never a formula.
type TypedValue struct {
	Kind       cell.Kind
	Text, Code string
}

// Add appends a row.
func (t *TypedRows) Add(row []TypedValue) {
	t.Packed = binary.AppendUvarint(t.Packed, uint64(len(row)))
	for _, value := range row {
		code := slices.Index(t.Codes, value.Code)
		if code < 0 {
			code, t.Codes = len(t.Codes), append(t.Codes, value.Code)
		}
		t.Packed = binary.AppendUvarint(append(t.Packed, byte(value.Kind)), uint64(code))
		t.Packed = append(binary.AppendUvarint(t.Packed, uint64(len(value.Text))), value.Text...)
	}
}

// All yields the rows. Their slice is reused.
func (t *TypedRows) All() iter.Seq[[]TypedValue] {
	return func(yield func([]TypedValue) bool) {
		rest := t.Packed
		next := func() uint64 {
			number, size := binary.Uvarint(rest)
			rest = rest[size:]
			return number
		}
		for row := []TypedValue(nil); len(rest) > 0; row = row[:0] {
			for range next() {
				kind, code, size := next(), next(), next()
				row, rest = append(row, TypedValue{cell.Kind(kind), string(rest[:size]), t.Codes[code]}), rest[size:]
			}
			if !yield(row) {
				return
			}
		}
	}
}
