package xlsx

import (
	"bytes"
	"fmt"
	"slices"

	"alcove/internal/document/xmlscan"
	"alcove/internal/sheet/cell"
)

// A storage is a cell's t attribute.
type storage uint8

const (
	numeric storage = iota
	shared
	inline
	boolean
	failure
	isoDate
)

var storages = map[string]storage{
	"": numeric, "n": numeric, "s": shared, "inlineStr": inline, "str": inline, "b": boolean, "e": failure, "d": isoDate,
}

// stored is a cell as the file has it.
type stored struct {
	row, column, style int
	kind               storage
	value              []byte
	unsure             bool // it holds a formula's result, which is missing or may be stale
}

// A walker visits the cells of a sheet that have a value or a formula.
type walker struct {
	*scanner
	visit   func(*stored) error
	cell    stored // also the place, for errors
	layout  cell.Layout
	scratch []byte
	source  []byte
	// recalculate is set if the workbook disowns its stored results.
	recalculate bool
	arrays      []cell.Range         // of the array formulas that reach this row, whose other cells hold results too
	listed      *formulaList         // nil unless the formulas are to be shown or computed
	filter      func(*scanner) error // reads the sheet's <autoFilter>, if it is set
}

func (w *walker) sheet() error {
	if name := string(w.Name); name != "worksheet" && name != "macrosheet" {
		return fmt.Errorf("<%.40s> is not a worksheet", name)
	}
	return w.children(func() error {
		switch string(w.Name) {
		case "sheetData":
			return w.children(w.row)
		case "mergeCells":
			return w.each("mergeCell", w.merge)
		case "autoFilter":
			if w.filter != nil {
				return w.filter(w.scanner)
			}
		}
		return w.skip()
	})
}

func (w *walker) merge() error {
	merged, ok := rangeOf(w.Attribute("ref"))
	if !ok {
		return fmt.Errorf("%.30q is not a range of merged cells", w.Attribute("ref"))
	}
	if err := w.layout.Merge(merged); err != nil {
		return err
	}
	return w.skip()
}

// rowAttributes gives the row's number as it is written, or nil.
func (w *walker) rowAttributes() (label []byte, hidden bool) {
	for _, a := range w.Attributes {
		switch string(xmlscan.Local(a.Name)) {
		case "r":
			if !bytes.HasPrefix(a.Name, []byte("xmlns:")) {
				label = a.Value
			}
		case "hidden":
			hidden = hidden || isTrue(a.Value)
		case "ht":
			hidden = hidden || len(a.Value) > 0 && len(bytes.Trim(a.Value, "0.")) == 0
		}
	}
	return label, hidden
}

func isTrue(value []byte) bool { return string(value) == "1" || bytes.EqualFold(value, []byte("true")) }

func (w *walker) row() error {
	if string(w.Name) != "row" {
		return fmt.Errorf("<%.40s> stands among the rows", w.Name)
	}
	c := &w.cell
	c.row, c.column = c.row+1, -1
	label, hidden := w.rowAttributes()
	numbered := label != nil
	if numbered {
		number, ok := whole(label)
		if !ok || number < 1 || number > cell.MaxRows {
			return fmt.Errorf("%.20q is not a row number", label)
		}
		c.row = number - 1
	}
	for ; ; numbered = true {
		row := c.row
		if !w.quickCell(c) {
			if more, err := w.nextCell(); !more || err != nil {
				return err
			}
		}
		if numbered && c.row != row {
			return fmt.Errorf("the cell stands in row %d", row+1)
		}
		if len(w.arrays) > 0 && !c.unsure {
			c.unsure = w.inArray()
		}
		if len(c.value) > 0 || c.unsure {
			if hidden {
				w.layout.Hide(c.row)
				hidden = false
			}
			if err := w.visit(c); err != nil {
				return err
			}
		}
	}
}

func (w *walker) nextCell() (bool, error) {
	for {
		if more, err := w.child(); !more {
			return false, err
		}
		switch string(w.Name) {
		case "c":
			if err := w.cellAttributes(); err != nil {
				return false, err
			}
			return true, w.cellContent()
		case "extLst":
			if err := w.skip(); err != nil {
				return false, err
			}
		default:
			return false, fmt.Errorf("<%.40s> stands among the cells", w.Name)
		}
	}
}

func (w *walker) cellAttributes() error {
	c := &w.cell
	c.column, c.style, c.kind = c.column+1, 0, numeric
	for _, a := range w.Attributes {
		ok := true
		switch string(a.Name) {
		case "r":
			row, column, size := referencePrefix(a.Value)
			if size == 0 || size < len(a.Value) {
				c.column = -1 // so that the error names only the row
				return fmt.Errorf("%.20q is not a cell reference", a.Value)
			}
			c.row, c.column = row, column
		case "s":
			c.style, ok = whole(a.Value)
		case "t":
			c.kind, ok = storages[string(a.Value)]
		}
		if !ok && len(a.Value) > 0 {
			return fmt.Errorf("the cell has %s=%.20q", a.Name, a.Value)
		}
	}
	if c.column >= cell.MaxColumns || c.row >= cell.MaxRows {
		return fmt.Errorf("%w: a sheet ends at XFD%d", cell.ErrTooLarge, cell.MaxRows)
	}
	return nil
}

func (w *walker) cellContent() error {
	c := &w.cell
	var hasFormula, hasValue, rich bool
	w.scratch = w.scratch[:0]
	err := w.children(func() (err error) {
		switch name := string(w.Name); {
		case name == "v" && !rich:
			hasValue = true
			w.scratch, err = w.appendText(w.scratch[:0])
		case name == "is":
			c.kind, hasValue, rich = inline, true, true
			w.scratch, err = w.appendRich(w.scratch[:0])
		case name == "f":
			hasFormula = true
			err = w.formula()
		default:
			err = w.skip()
		}
		return err
	})
	c.value = w.scratch
	if c.kind != inline {
		c.value = bytes.TrimSpace(c.value)
	}
	// Only a formula that gives text can have stored an empty value.
	c.unsure = hasFormula && (w.recalculate || len(c.value) == 0 && (!hasValue || c.kind != inline))
	return err
}

func (w *walker) inArray() bool {
	c := &w.cell
	w.arrays = slices.DeleteFunc(w.arrays, func(a cell.Range) bool { return a.LastRow < c.row })
	return slices.ContainsFunc(w.arrays, func(a cell.Range) bool { return a.FirstColumn <= c.column && c.column <= a.LastColumn })
}

// place says how far the walker has come.
func (w *walker) place() string {
	switch {
	case w.cell.row < 0:
		return "before the first row"
	case w.cell.column < 0:
		return fmt.Sprint("near row ", w.cell.row+1)
	}
	return "near " + cell.Name(w.cell.row, w.cell.column)
}

const maxDigits = 9

func whole(digits []byte) (n int, ok bool) {
	if len(digits) > 0 && cap(digits) >= wordSize {
		if word := wordAt(digits, 0); runOf(word, '0', '9') >= len(digits) {
			return numberOf(word, len(digits)), true
		}
	}
	for _, c := range digits {
		if c-'0' > 9 {
			return 0, false
		}
		n = n*10 + int(c-'0')
	}
	return n, len(digits) > 0 && len(digits) <= maxDigits
}

// referencePrefix reads a reference such as B7 from the start of in. Its size is 0 if there is none.
func referencePrefix(in []byte) (row, column, size int) {
	for ; size < len(in) && size < 3 && (in[size]|0x20)-'a' < 26; size++ {
		column = column*26 + int((in[size]|0x20)-'a') + 1
	}
	for ; size < len(in) && row <= cell.MaxRows && in[size]-'0' <= 9; size++ {
		row = row*10 + int(in[size]-'0')
	}
	if row < 1 || row > cell.MaxRows || column < 1 || column > cell.MaxColumns {
		return 0, 0, 0
	}
	return row - 1, column - 1, size
}
