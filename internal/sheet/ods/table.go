package ods

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strconv"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sparse"
)

// table is a sheet's rows that have values. A row that the file repeats is kept once.
type table struct {
	runs         []run
	layout       cell.Layout
	uncalculated cell.List
	formulas     []cell.Formula // as the file spells them
}

// A run's cells are packed as their kind, their format, how often they repeat, the length of their text, and that text.
type run struct {
	first, count int
	packed       string
}

func pack(packed []byte, value cell.Cell, times int) []byte {
	packed = binary.AppendUvarint(append(packed, byte(value.Kind)), uint64(value.Code))
	packed = binary.AppendUvarint(packed, uint64(times)) //nolint:gosec // Counts are positive.
	return append(binary.AppendUvarint(packed, uint64(len(value.Text))), value.Text...)
}

func unpack(cells []cell.Cell, packed string) []cell.Cell {
	number := func() int {
		value, size := binary.Uvarint([]byte(packed[:min(len(packed), binary.MaxVarintLen32)]))
		packed = packed[size:]
		return int(value) //nolint:gosec // It was an int.
	}
	for packed != "" {
		kind, code, times, length := number(), number(), number(), number()
		for range times {
			cells = append(cells, cell.Cell{Kind: cell.Kind(kind), Code: cell.Code(code), Text: packed[:length]}) //nolint:gosec // So they were packed.
		}
		packed = packed[length:]
	}
	return cells
}

// cost is what a workbook takes to keep, and what it comes to with its repeats spelled out.
type cost struct{ held, cells, copies, text int }

const (
	maxHeld = 200 << 20
	// maxCopies bounds the values that are there only by repetition, since a few bytes can stand for any number of them.
	maxCopies = 4 << 20
)

var (
	errHeld    = fmt.Errorf("%w: its values and styles take more than %d MB; split it", cell.ErrTooLarge, maxHeld>>20)
	errRepeats = fmt.Errorf("%w: it repeats values more than 4 million times, or comes to more than %d million cells or %d MB of text; "+
		"delete stray values or split it", cell.ErrTooLarge, 2*cell.MaxCells/1_000_000, cell.MaxText>>20)
)

func (r *reader) hold(size int) {
	if r.cost.held += size; r.cost.held > maxHeld {
		r.fail(errHeld)
	}
}

// count reads a number of rows, columns or digits. One that is past every limit is as good as any other such.
func (r *reader) count(name string, fallback int) int {
	written := r.Attribute(name)
	if written == nil {
		return fallback
	}
	value, err := strconv.ParseUint(string(written), 10, 63)
	if err != nil {
		r.fail(fmt.Errorf("%.30q is not a count", written))
	}
	return int(min(value, 2*cell.MaxRows))
}

// tableReader is in the middle of a sheet.
type tableReader struct {
	*reader
	*table
	row, width int
	// columns has the style that each column gives to cells without one.
	columns []columnRun
}

type columnRun struct {
	end   int
	style string
}

func (r *reader) readTable() {
	const tableCost = 4096
	t := tableReader{reader: r, table: &table{}}
	name := cmp.Or(r.attr("name"), fmt.Sprint("Sheet", len(r.sheets)+1))
	r.hold(tableCost + len(name))
	r.sheets, r.tables = append(r.sheets, cell.Sheet{Name: name, Hidden: r.styles.hidden[r.attr("style-name")]}), append(r.tables, t.table)
	if t.group(); r.err != nil && r.ctx.Err() == nil {
		r.err = fmt.Errorf("sheet %.60q: %w", name, r.err)
	}
}

func (t *tableReader) group() {
	for name := range t.children {
		switch string(name) {
		case "table-row":
			t.readRow()
		case "table-column":
			next := columnRun{t.count("number-columns-repeated", 1), t.attr("default-cell-style-name")}
			if last := len(t.columns) - 1; last >= 0 {
				next.end += t.columns[last].end
			}
			t.hold(32 + len(next.style))
			t.columns = append(t.columns, next)
		case "table-rows", "table-header-rows", "table-row-group", "table-columns", "table-header-columns", "table-column-group":
			t.group()
		}
	}
}

func (t *tableReader) readRow() {
	times, rowStyle, visibility := max(t.count("number-rows-repeated", 1), 1), t.attr("default-cell-style-name"), t.attr("visibility")
	t.packed = t.packed[:0]
	column, end, columns := 0, 0, t.columns
	for name := range t.children {
		covered := string(name) == "covered-table-cell"
		if !covered && string(name) != "table-cell" {
			continue
		}
		across := max(t.count("number-columns-repeated", 1), 1)
		if !covered {
			for len(columns) > 0 && columns[0].end <= column {
				columns = columns[1:]
			}
			style := rowStyle
			if len(columns) > 0 {
				style = cmp.Or(style, columns[0].style)
			}
			if value := t.readCell(style, column, times); value.Text != "" {
				t.put(value, column-end, across, times)
				end = column + across
			}
		}
		column += across
	}
	if end > 0 {
		t.keep(end, times, visibility == "collapse" || visibility == "filter")
	}
	t.row += times
}

// readCell notes a cell's merging and gives its value. Empty merged cells in repeated rows mean nothing.
func (t *tableReader) readCell(style string, column, times int) cell.Cell {
	const rangeCost = 64
	down, across := t.count("number-rows-spanned", 1), t.count("number-columns-spanned", 1)
	t.keepFormula(column, times)
	value := t.value(style)
	if value == cell.Uncalculated {
		t.uncalculated.Add(cell.Name(t.row, column))
	}
	if down*across > 1 && (times == 1 || value.Text != "") && t.row < cell.MaxRows && column < cell.MaxColumns {
		t.hold(rangeCost * times)
		for row := t.row; row < t.row+times && t.err == nil; row++ {
			t.fail(t.layout.Merge(cell.Range{
				FirstRow: row, FirstColumn: column, LastRow: min(row+down, cell.MaxRows) - 1, LastColumn: min(column+across, cell.MaxColumns) - 1,
			}))
		}
	}
	return value
}

func (t *tableReader) keepFormula(column, times int) {
	const formulaCost = 80
	text := t.Attribute("formula")
	if text == nil || t.row >= cell.MaxRows || column >= cell.MaxColumns {
		return
	}
	down, across := t.count("number-matrix-rows-spanned", 0), t.count("number-matrix-columns-spanned", 0)
	f := cell.Formula{Text: string(text), Array: down > 0, Range: cell.Range{
		FirstRow: t.row, LastRow: min(t.row+max(down, times), cell.MaxRows) - 1,
		FirstColumn: column, LastColumn: min(column+max(across, t.count("number-columns-repeated", 1), 1), cell.MaxColumns) - 1,
	}}
	t.hold(formulaCost + len(text))
	t.formulas = append(t.formulas, f)
}

// put adds a value that comes after a gap of empty cells, and is repeated across and down.
func (t *tableReader) put(value cell.Cell, gap, across, down int) {
	before := len(t.packed)
	if gap > 0 {
		t.packed = pack(t.packed, cell.Cell{}, gap)
	}
	t.packed = pack(t.packed, value, across)
	t.hold(len(t.packed) - before)
	if t.cost.copies += across*down - 1; t.cost.copies > maxCopies {
		t.fail(errRepeats)
	} else if t.cost.text += across * down * len(value.Text); t.cost.text > cell.MaxText {
		t.fail(errRepeats)
	}
}

func (t *tableReader) keep(width, times int, hidden bool) {
	const runCost = 48
	t.width = max(t.width, width)
	if t.fail(sparse.CheckSize(t.row+times, t.width)); t.err != nil {
		return
	}
	if t.cost.cells += width * times; t.cost.cells > 2*cell.MaxCells {
		t.fail(errRepeats)
	}
	t.hold(runCost)
	t.runs = append(t.runs, run{t.row, times, string(t.packed)})
	for row := t.row; hidden && row < t.row+times; row++ {
		t.layout.Hide(row)
	}
}
