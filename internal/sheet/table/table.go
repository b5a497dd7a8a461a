// Package table turns a sheet, as people keep them, into a typed table that gives the same answers as a clean file.
// A type is a view for comparing and adding: every cell keeps its text. What the package leaves out or interprets, it
// says in notes; what it cannot decide, it leaves as a doubt.
package table

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"alcove/internal/platform/pace"
	"alcove/internal/sheet/cell"
)

// Hints settle the columns that the file leaves ambiguous. They never override what a column's own values show.
type Hints struct {
	Dates   string // "dmy" or "mdy", "past" or "future" for two-digit years, one of each, or empty
	Decimal string // ",", "." or empty
}

const past, future = "past", "future"

// dates gives the hint's order of day and month, as a reading or -1, and its century.
func (h Hints) dates() (reading int, century string, ok bool) {
	reading, ok = -1, true
	for word := range strings.FieldsSeq(strings.ReplaceAll(h.Dates, ",", " ")) {
		if word == past || word == future {
			century = word
		} else if reading = slices.Index(dateReadings[:], word); reading < 0 {
			ok = false
		}
	}
	return reading, century, ok
}

// Check refuses a hint that is misspelt.
func (h Hints) Check() error {
	if _, _, ok := h.dates(); !ok {
		return fmt.Errorf(`dates is %q; give "dmy" for day first or "mdy" for month first, and for two-digit years add "past" or "future"`, h.Dates)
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
	Time    Type = "time" // a duration or a time of day
	Boolean Type = "boolean"
	Text    Type = "text"
)

// Order is how a column's texts compare.
type Order uint8

// The orders. Text is compared without case unless its order says otherwise.
const (
	CaseBlind Order = iota
	Exact           // its codes differ by case
	ByNumber        // it holds numbers whose spelling matters, or that have many words among them
	ByVersion       // 1.10 comes after 1.9
	ByMonth         // it holds the names of months, with or without a year
)

// Value is one cell. Integers, decimals and booleans (1 or 0) are in Number; text, ISO dates and times are in Text.
type Value struct {
	Type    Type
	Code    cell.Code // the cell's number format
	Number  float64
	Text    string
	Written string // what the file says, where String may spell it otherwise
}

// Column describes one column.
type Column struct {
	Name    string
	Type    Type
	Order   Order
	Samples []string // the first few different values, as a query compares them
	Notes   []string // for whoever uses the column
	Doubt   string   // if set, the column can only be shown; a sentence with a value and the hint that settles it
	NoSums  string   // if set, why its amounts cannot be added or compared as they stand
	Decimal string   // the decimal mark of its numbers, if that is known

	Blanks   bool    // some cells have no value
	Odd      bool    // some cells are text among its numbers, dates or times
	Unicode  bool    // some of its text is not ASCII
	Amounts  bool    // it is text only because it spells a number in two ways
	Percents bool    // its numbers are percentages
	Greatest float64 // of its numbers
	Timed    bool    // some of its dates have a time of day
	Zoned    bool    // some of those have an offset from UTC
	Compact  bool    // its dates are written as 20260105
	Short    bool    // its times have two parts

	index           int // in the sheet
	reading         int // which of two readings its ambiguous values get
	lastYear        int // the latest that two digits stand for
	creditsSubtract bool
	seen            *profile
	mixed           bool // in a stack, the files have different readings
	exact           bool // in a part of a stack, its order was Exact
	full            bool // nearly every row has a value in it
	oddCells        []string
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
	// Doubt, if set, says why the rows can only be shown. With a DoubtedLabel, only adding them all up is in doubt.
	Doubt, DoubtedLabel string
}

// Table is a sheet's typed rows.
type Table struct {
	Schema
	Others []*Table // the other tables of the same sheet

	rows, aside []row
	described   bool // its last columns are those that All adds
	reading     reading
	parts       []stackPart // of a stack, which has no rows of its own
}

// reading is what the tables of one sheet share.
type reading struct {
	width     int
	separator rune // of a text file
	hints     Hints
	year      int
	records   bool // see cell.Layout
}

// Read reads one sheet.
func Read(ctx context.Context, source cell.Source, sheet int, hints Hints) (*Table, error) {
	return ReadAs(ctx, source, sheet, hints, Names(source))
}

// ReadAs is Read with other names for the sheets' tables than Names gives.
func ReadAs(ctx context.Context, source cell.Source, sheet int, hints Hints, names []string) (*Table, error) {
	return readInYear(ctx, source, sheet, hints, names, time.Now().Year())
}

func readInYear(ctx context.Context, source cell.Source, sheet int, hints Hints, names []string, year int) (*Table, error) {
	if err := hints.Check(); err != nil {
		return nil, err
	}
	rows, width, notes, err := readRows(ctx, source, sheet)
	if err != nil {
		return nil, err
	}
	r := reading{width: width, hints: hints, year: year, records: cell.LayoutOf(source, sheet).Records}
	if delimited, ok := source.(interface{ Separator() rune }); ok {
		r.separator = delimited.Separator()
	}
	about := source.Sheets()[sheet]
	first := &Table{Schema: Schema{Table: names[sheet], Sheet: about.Name, Hidden: about.Hidden, Notes: notes}, rows: rows}
	if len(rows) == 0 {
		return first, nil
	}
	waiting, err := first.find(ctx, r, true)
	var further tally
	for ; len(waiting) > 0 && err == nil; waiting = waiting[1:] {
		name := first.Table + "_" + strconv.Itoa(len(first.Others)+2)
		for slices.ContainsFunc(names, func(own string) bool { return strings.EqualFold(own, name) }) {
			name += "_2"
		}
		t, line := &Table{Schema: Schema{Table: name, Sheet: about.Name, Hidden: about.Hidden}, rows: waiting[0]}, waiting[0][0].line
		var more [][]row
		more, err = t.find(ctx, r, len(first.Others) < maxStacked)
		first.Others, waiting = append(first.Others, t), append(waiting, more...)
		further.add(func() string { return fmt.Sprintf("%s from row %d (%s)", Quote(name), line, t.columnNames()) })
	}
	further.note(&first.Notes, "Other tables in this sheet, which are not part of this one")
	return first, err
}

// find makes a table of t.rows, and gives those that belong to other tables.
func (t *Table) find(ctx context.Context, r reading, stacking bool) (others [][]row, err error) {
	if r.records {
		header := t.rows[0].unpack(nil)
		t.rows = t.rows[1:]
		t.Columns, err = typing{reading: r, header: header}.columns(ctx, t.rows)
	} else {
		var header []cell.Cell
		header, others = t.trim(r, stacking)
		err = t.settle(ctx, typing{reading: r, header: header})
	}
	if err != nil {
		return nil, err
	}
	t.Rows, t.reading = len(t.rows), r
	t.sample()
	var hidden tally
	for _, r := range t.rows {
		if r.hidden {
			hidden.addRow(r)
		}
	}
	all := Quote(t.Table + AllSuffix)
	if len(t.aside) > 0 {
		t.Notes = append(t.Notes, "The table "+all+" also has the rows that were left out below the header, and row_kind says which they are.")
	}
	if hidden.count > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("Included, though hidden or filtered out in the sheet: %s. For the visible rows alone, query %s where row_kind = 'data' and not row_hidden.",
			hidden.String(), all))
	}
	return others, nil
}

func (t *Table) columnNames() string {
	var names []string
	for _, c := range t.Columns[:min(len(t.Columns), 6)] {
		names = append(names, Quote(c.Name))
	}
	return strings.Join(names, ", ")
}

// All gives the table with the rows that it leaves out, and three more columns that describe each row.
func (t *Table) All() *Table {
	all := &Table{Schema: Schema{Table: t.Table + AllSuffix, Sheet: t.Sheet, Hidden: t.Hidden}, rows: slices.Concat(t.rows, t.aside), described: true, reading: t.reading}
	slices.SortFunc(all.rows, func(a, b row) int { return a.line - b.line })
	all.Rows = len(all.rows)
	all.Columns = append(slices.Clone(t.Columns), Column{Name: "row_number", Type: Integer}, Column{Name: "row_kind", Type: Text}, Column{Name: "row_hidden", Type: Boolean})
	var names []string
	for _, c := range all.Columns {
		names = append(names, c.Name)
	}
	for i, name := range distinct(names) {
		c := &all.Columns[i]
		if c.Name = name; i < len(t.Columns) && len(t.aside) > 0 {
			c.Blanks, c.Odd, c.Unicode = true, c.Type != Text, c.Type == Text
		}
	}
	return all
}

// Each visits the rows in order, with a value for each column. The slice is reused.
func (t *Table) Each(ctx context.Context, visit func(values []Value) error) error {
	if t.parts != nil {
		return t.eachStacked(ctx, visit)
	}
	values, own := make([]Value, len(t.Columns)), len(t.Columns)
	if t.described {
		own -= 3
	}
	return eachRow(ctx, t.rows, func(r row, cells []cell.Cell) error {
		for i := range own {
			raw := cellAt(cells, t.Columns[i].index)
			values[i] = t.Columns[i].value(raw)
			values[i].Code = raw.Code
		}
		if t.described {
			values[own], values[own+1], values[own+2] = Value{Type: Integer, Number: float64(r.line)}, Value{Type: Text, Text: rowKinds[r.kind]}, Value{Type: Boolean}
			if r.hidden {
				values[own+2].Number = 1
			}
		}
		return visit(values)
	})
}

// Size is about how many bytes the rows' text takes.
func (t *Table) Size() (size int) {
	for _, r := range t.rows {
		size += len(r.packed)
	}
	for _, part := range t.parts {
		size += part.Size() + part.Rows*len(part.label())
	}
	return size
}

// Summaries counts the rows that the table leaves out as totals, averages or balances.
func (t *Table) Summaries() int {
	return len(slices.DeleteFunc(slices.Clone(t.aside), func(r row) bool { return r.kind != summaryRow }))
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
