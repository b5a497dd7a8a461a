package xlsx

import (
	"fmt"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
)

// A formulaList gathers a sheet's formulas, to be shown or computed.
type formulaList struct {
	formulas []cell.Formula
	masters  map[string]cell.Formula // the first cells of shared formulas, by their si
	size     int
}

// formula reads the <f> that has just started.
func (w *walker) formula() (err error) {
	c, kind := &w.cell, string(w.Attribute("t"))
	f := cell.Formula{Range: cell.Range{FirstRow: c.row, FirstColumn: c.column, LastRow: c.row, LastColumn: c.column}}
	if f.Array = kind == "array" || kind == "dataTable"; f.Array {
		if covered, ok := rangeOf(w.Attribute("ref")); ok {
			f.LastRow, f.LastColumn = max(covered.LastRow, c.row), max(covered.LastColumn, c.column)
		}
		if w.recalculate && len(w.arrays) < cell.MaxColumns && (f.LastRow > c.row || f.LastColumn > c.column) {
			w.arrays = append(w.arrays, f.Range)
		}
	}
	if kind == "dataTable" {
		f.Text = fmt.Sprintf("TABLE(%s,%s)", w.Attribute("r1"), w.Attribute("r2"))
	}
	group := string(w.Attribute("si"))
	if w.source, err = w.appendText(w.source[:0]); err != nil || w.listed == nil {
		return err
	}
	if f.Text == "" {
		f.Text = string(unescape(w.source))
	}
	return w.listed.add(f, kind == "shared", group)
}

func (l *formulaList) add(f cell.Formula, isShared bool, group string) error {
	const formulaCost = 80
	if l.size += formulaCost + len(f.Text); l.size > cell.MaxText {
		return errMuchText
	}
	switch {
	case isShared && f.Text == "":
		master := l.masters[group]
		f.Text, f.Down, f.Right = master.Text, f.FirstRow-master.FirstRow, f.FirstColumn-master.FirstColumn
	case isShared && l.masters == nil:
		l.masters = map[string]cell.Formula{group: f}
	case isShared && len(l.masters) < maxModelCells:
		l.masters[group] = f
	}
	if f.Text != "" {
		l.formulas = append(l.formulas, f)
	}
	return nil
}

// rangeOf reads a reference such as A1:B2, within one sheet.
func rangeOf(reference []byte) (cell.Range, bool) {
	ref, ok := formula.ParseRef(string(reference))
	return ref.Range(), ok
}
