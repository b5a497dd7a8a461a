package xlsx

import (
	"bytes"
	"fmt"

	"alcove/internal/sheet/cell"
)

// A formulaList gathers a sheet's formulas to be shown.
type formulaList struct {
	formulas []cell.Formula
	size     int
}

// listFormula reads the <f> that has just started.
func (w *walker) listFormula() (formula, error) {
	if w.listed == nil {
		return w.formula()
	}
	c, kind := &w.cell, string(w.Attribute("t"))
	listed := cell.Formula{Range: cell.Range{FirstRow: c.row, FirstColumn: c.column, LastRow: c.row, LastColumn: c.column}}
	if listed.Array = kind == "array" || kind == "dataTable"; listed.Array {
		if covered, ok := rangeOf(w.Attribute("ref")); ok {
			listed.LastRow, listed.LastColumn = max(covered.last.row, c.row), max(covered.last.column, c.column)
		}
	}
	if kind == "dataTable" {
		listed.Text = fmt.Sprintf("TABLE(%s,%s)", w.Attribute("r1"), w.Attribute("r2"))
	}
	found, err := w.formula()
	switch {
	case kind == "array":
		listed.Text = string(w.source)
	case !listed.Array:
		listed.Text, listed.Down, listed.Right = found.text, c.row-found.row, c.column-found.column
	}
	if bytes.Contains(w.source, []byte("_x00")) {
		listed.Text = string(unescape([]byte(listed.Text)))
	}
	const formulaCost = 80
	if w.listed.size += formulaCost + len(w.source); w.listed.size > cell.MaxText {
		return found, errMuchText
	}
	if listed.Text != "" {
		w.listed.formulas = append(w.listed.formulas, listed)
	}
	return found, err
}
