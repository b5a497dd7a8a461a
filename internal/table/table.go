// Package table turns a sheet, as people keep them, into a typed table that gives the same answers as a clean file.
// What it leaves out or interprets, it says in notes; what it cannot decide, it leaves as a column's doubt.
package table

import (
	"context"
	"fmt"

	"alcove/internal/pace"
	"alcove/internal/sheet/cell"
)

// Hints settle the columns that the file leaves ambiguous. They never override what a column's own values show.
type Hints struct {
	Dates   string // "dmy", "mdy" or empty
	Decimal string // ",", "." or empty
}

// Check refuses a hint that is misspelt.
func (h Hints) Check() error {
	if h.Dates != "" && h.Dates != dateReadings[0] && h.Dates != dateReadings[1] {
		return fmt.Errorf(`dates is %q; give "dmy" for day first or "mdy" for month first`, h.Dates)
	}
	if h.Decimal != "" && h.Decimal != numberReadings[0] && h.Decimal != numberReadings[1] {
		return fmt.Errorf(`decimal is %q; give "." or ","`, h.Decimal)
	}
	return nil
}

// Type is what a column or a value holds. The empty type is NULL.
type Type string

// The types.
const (
	Integer Type = "integer"
	Decimal Type = "decimal"
	Date    Type = "date"
	Boolean Type = "boolean"
	Text    Type = "text"
)

// Value is one cell. Integers, decimals and booleans (1 or 0) are in Number; text and ISO dates are in Text.
type Value struct {
	Type   Type
	Number float64
	Text   string
}

// Column describes one column.
type Column struct {
	Name    string
	Type    Type
	Samples []string // the first few different values, as a query sees them
	Notes   []string // for whoever uses the column
	Doubt   string   // if set, the column must not be used; a sentence with a value and the hint that settles it
	Unicode bool     // some of its text is not ASCII
	Timed   bool     // some of its dates have a time of day

	index   int // in the sheet
	reading int // which of two readings its ambiguous values get
}

// Schema describes one table. A sheet with no values has no columns.
type Schema struct {
	Table   string // the name in SQL, unquoted
	Sheet   string
	Hidden  bool
	Data    bool // the table is also called data
	Rows    int
	Columns []Column
	Notes   []string // about rows; see also each column's Notes and Doubt
}

// Table is a sheet's typed rows.
type Table struct {
	Schema
	rows []row
}

// Read reads one sheet.
func Read(ctx context.Context, source cell.Source, sheet int, hints Hints) (*Table, error) {
	if err := hints.Check(); err != nil {
		return nil, err
	}
	rows, width, notes, err := readRows(ctx, source, sheet)
	if err != nil {
		return nil, err
	}
	about := source.Sheets()[sheet]
	t := &Table{Schema: Schema{Table: Names(source)[sheet], Sheet: about.Name, Hidden: about.Hidden, Notes: notes}, rows: rows}
	if len(rows) == 0 {
		return t, nil
	}
	header := t.trim(width)
	typing := typing{header: header, width: width, hints: hints}
	if delimited, ok := source.(interface{ Separator() rune }); ok {
		typing.commaSeparated = delimited.Separator() == ','
	}
	if err := t.settle(ctx, typing); err != nil {
		return nil, err
	}
	t.Rows = len(t.rows)
	return t, nil
}

// Each visits the rows in order, with a value for each column. The slice is reused.
func (t *Table) Each(ctx context.Context, visit func(values []Value) error) error {
	values := make([]Value, len(t.Columns))
	return eachRow(ctx, t.rows, func(_ row, cells []cell.Cell) error {
		for i := range t.Columns {
			values[i] = t.Columns[i].value(cells)
		}
		return visit(values)
	})
}

// Describe gives a schema for every sheet, in order, holding one sheet in memory at a time.
func Describe(ctx context.Context, source cell.Source, hints Hints) ([]Schema, error) {
	schemas := make([]Schema, len(source.Sheets()))
	for sheet := range schemas {
		t, err := Read(ctx, source, sheet, hints)
		if err != nil {
			return nil, err
		}
		schemas[sheet] = t.Schema
	}
	MarkData(source, schemas)
	return schemas, nil
}

func eachRow(ctx context.Context, rows []row, visit func(r row, cells []cell.Cell) error) error {
	var pacer pace.Pacer
	var cells []cell.Cell
	for i, r := range rows {
		if i%256 == 0 {
			if err := pacer.Breathe(ctx); err != nil {
				return err
			}
		}
		cells = r.unpack(cells)
		if err := visit(r, cells); err != nil {
			return err
		}
	}
	return nil
}
