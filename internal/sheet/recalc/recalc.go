// Package recalc computes formulas: those that rest on changed cells, and those that store no reliable value. It has excelize
// compute functions of values. It resolves references, applies operators and computes the other functions itself, since excelize loses
// a value's type, takes one cell of an array, and is slow over ranges. The tests of xlsxedit show each against LibreOffice.
package recalc

import (
	"context"
	"math"

	"alcove/internal/sheet/cell"
)

// Address is a cell of a workbook, counted from 0.
type Address struct{ Sheet, Row, Column int }

// Area is a rectangle of one sheet.
type Area struct {
	Sheet int
	cell.Range
}

// Area is the cell alone.
func (a Address) Area() Area {
	return Area{a.Sheet, cell.Range{FirstRow: a.Row, FirstColumn: a.Column, LastRow: a.Row, LastColumn: a.Column}}
}

// Overlaps reports whether two areas share a cell.
func (a Area) Overlaps(b Area) bool {
	return a.Sheet == b.Sheet && a.FirstRow <= b.LastRow && b.FirstRow <= a.LastRow && a.FirstColumn <= b.LastColumn && b.FirstColumn <= a.LastColumn
}

// Each yields the cells, row by row.
func (a Area) Each(yield func(Address) bool) {
	for row := a.FirstRow; row <= a.LastRow; row++ {
		for column := a.FirstColumn; column <= a.LastColumn; column++ {
			if !yield(Address{a.Sheet, row, column}) {
				return
			}
		}
	}
}

// Size gives the numbers of rows and columns.
func (a Area) Size() (rows, columns int) {
	return a.LastRow - a.FirstRow + 1, a.LastColumn - a.FirstColumn + 1
}

// Cells are a workbook's stored values.
type Cells interface {
	// Stored is Unknown for a formula without a value that can be believed.
	Stored(at Address) Value
	// Height and Width reach to a sheet's last cell.
	Height(sheet int) int
	Width(sheet int) int
	Hidden(sheet, row int) (hidden, byFilter bool)
}

// Book is one version of a workbook.
type Book struct {
	Cells
	Sheets   []string
	Formulas []Formula
	Names    []Name
	Tables   []Table
	Date1904 bool
}

// Formula is spelled for the cell that lies Down rows above it and Right columns to its left, as a shared one is.
type Formula struct {
	At          Address
	Text        string
	Down, Right int
	// Fills is the cells that hold its results: its own, or all those of an array.
	Fills   Area
	IsArray bool
	// IsFixed is set for an array of the older kind, which keeps its size and never spills.
	IsFixed bool
	// Inputs are what a data table reads. It has no Text.
	Inputs []Area
}

// Name is a defined name. Its Sheet is -1 if it holds in the whole workbook.
type Name struct {
	Name, Text string
	Sheet      int
}

// Table has so many header and totals rows in its area.
type Table struct {
	Name string
	Area
	Headers, Totals int
	Columns         []string
}

// Edit is what was done to a workbook.
type Edit struct {
	// Set are the cells that were given a value or a formula.
	Set []Address
	// Removed lies in the workbook as it was, and Added in the workbook as it is.
	Removed, Added []Area
	// Was gives a cell's earlier place. It is nil if no rows moved.
	Was func(Address) Address
}

// Outcome is a formula's new value, which is Unknown if it could not be computed.
type Outcome struct {
	At       Address
	Value    Value
	Circular bool
}

// Result has the formulas whose values changed or may have, in the order of Book.Formulas.
type Result struct {
	Outcomes []Outcome
	before   *engine
}

// Before gives a value of the workbook as it was, and computes it if it was not stored.
func (r *Result) Before(at Address) Value {
	if n := r.before.nodes[at]; n != nil && r.before.isOpen(n) {
		r.before.solve(n)
	}
	return r.before.read(at)
}

// Run recomputes what an edit affects. A formula is trusted only if, in the workbook as it was, it gives its stored value.
func Run(ctx context.Context, before, after *Book, edit Edit) (*Result, error) {
	shared := newWork(ctx)
	e := newEngine(shared, after)
	e.before, e.was = newEngine(shared, before), edit.Was
	e.markDirty(edit)
	result := &Result{before: e.before}
	for _, n := range e.all {
		if n.dirty {
			e.solve(n)
		}
		if !n.dirty { // solving may find that nothing it reads has changed
			continue
		}
		for at := range n.Fills.Each {
			result.Outcomes = append(result.Outcomes, Outcome{at, n.valueAt(at), n.circular})
		}
	}
	return result, ctx.Err()
}

// judge decides what becomes of a dirty formula that has been evaluated.
func (e *engine) judge(n *node) {
	if n.typed {
		return
	}
	at := n.At
	if e.was != nil {
		at = e.was(at)
	}
	if old := e.before.nodes[at]; old != nil && n.isKnown() && !n.usesClock && !e.before.isOpen(old) {
		e.before.solve(old)
		same, sound := true, len(old.values) == len(n.values)
		for at := range old.Fills.Each {
			sound = sound && agree(old.valueAt(at), e.before.Stored(at), old.isRough)
		}
		for i := 0; sound && i < len(n.values); i++ {
			same = same && old.values[i] == n.values[i]
		}
		if n.dirty = !sound || !same; !sound {
			n.values = nil
		}
	}
	if !n.isKnown() && !n.forced {
		if changed := e.readsChange(n); len(e.missing) == 0 {
			n.dirty = changed
		}
	}
}

// agree allows for Google Sheets, which stores ten digits, and for a search for a rate that stopped early.
func agree(a, b Value, isRough bool) bool {
	margin := 1e-9 * max(math.Abs(a.Number), 1e-3)
	if isRough {
		margin *= 1000
	}
	return a.Kind == b.Kind && a.Kind != Unknown && a.Text == b.Text && math.Abs(a.Number-b.Number) <= margin
}

func (e *engine) readsChange(n *node) bool {
	for _, area := range n.reads {
		for at := range e.used(area).Each {
			if e.read(at); e.slot(at).changed || e.spent() {
				return true
			}
		}
	}
	return n.readsAnything
}
