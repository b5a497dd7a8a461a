package xlsxedit

import (
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/recalc"
	"alcove/internal/sheet/splice"
)

// maxComputed bounds the memory for the cells that formulas fill.
const maxComputed = 2_000_000

// A version is the sheets at one moment, as package recalc reads them.
type version struct {
	recalc.Book
	sheets []*worksheet
	widths map[int]int
	// calculated has the columns in which a formula stores more than a 0.
	calculated map[[2]int]bool
	filtered   [][]cell.Range
}

// outline is a version without its formulas, which is enough to tell what a reference means.
func (w *workbook) outline() *version {
	v := &version{Book: recalc.Book{Names: w.names(), Date1904: w.date1904}, widths: map[int]int{}, calculated: map[[2]int]bool{}}
	for _, s := range w.sheets {
		kept := *s
		kept.rows = slices.Clone(s.rows)
		v.sheets, v.Sheets = append(v.sheets, &kept), append(v.Sheets, s.name)
		filters := []splice.Element{s.frame.Child("autoFilter")}
		for _, t := range s.tables {
			v.Tables, filters = append(v.Tables, t.Table), append(filters, t.part.root.Child("autoFilter"))
		}
		var filtered []cell.Range
		for _, filter := range filters {
			if cells, ok := rangeIn(filter, "ref"); ok && filter.Child("filterColumn") != nil {
				filtered = append(filtered, cells)
			}
		}
		v.filtered = append(v.filtered, filtered)
	}
	v.Cells = v
	return v
}

// version stays as it is for as long as no row that has been edited is edited again.
func (w *workbook) version() (*version, error) {
	filled := 0
	for _, s := range w.sheets {
		for _, f := range s.formulas() {
			rows, columns := f.Fills.Size()
			if filled += rows * columns; filled > maxComputed {
				return nil, fmt.Errorf("%w: formulas fill more than %d million cells. Split the workbook", cell.ErrTooLarge, maxComputed/1_000_000)
			}
		}
	}
	v := w.outline()
	for _, s := range w.sheets {
		v.Formulas = slices.Grow(v.Formulas, len(s.formulas()))
		for _, f := range s.formulas() {
			v.Formulas = append(v.Formulas, f.Formula)
			if column := [2]int{s.index, f.At.Column}; w.distrusted && !v.calculated[column] {
				value := w.valueOf(s.cell(f.At.Row, f.At.Column))
				v.calculated[column] = value.Number != 0 || value.Text != ""
			}
		}
	}
	return v, w.pacer.Breathe(w.ctx)
}

func (v *version) cell(at recalc.Address) splice.Element {
	return v.sheets[at.Sheet].cell(at.Row, at.Column)
}

func (v *version) Stored(at recalc.Address) recalc.Value {
	s, c := v.sheets[at.Sheet], v.cell(at)
	value := s.valueOf(c)
	if s.distrusted && value.Number == 0 && value.Text == "" && !v.calculated[[2]int{at.Sheet, at.Column}] && c.Child("f") != nil {
		return unknown
	}
	return value
}

func (v *version) Height(sheet int) int {
	if rows := v.sheets[sheet].rows; len(rows) > 0 {
		return rows[len(rows)-1].number + 1
	}
	return 0
}

func (v *version) Width(sheet int) int {
	if _, known := v.widths[sheet]; !known {
		v.widths[sheet] = v.sheets[sheet].width()
	}
	return v.widths[sheet]
}

func (v *version) Hidden(sheet, number int) (hidden, byFilter bool) {
	r := v.sheets[sheet].row(number)
	hidden = r != nil && r.xml.Flag("hidden", false)
	return hidden, hidden && slices.ContainsFunc(v.filtered[sheet], func(cells cell.Range) bool { return overlap(cells, wholeRows(number, 1)) })
}

// afterCalcPr are the children of a workbook that follow calcPr.
var afterCalcPr = strings.Fields("oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst")

// recompute stores the new values of the formulas that rest on the edit. It drops those that it cannot compute.
func (j *job) recompute(after *version) error {
	result, err := recalc.Run(j.ctx, &j.before.Book, &after.Book, j.edit)
	if err != nil {
		return err
	}
	j.result = result
	settings := j.main.root.Child("calcPr")
	var dropped, circular cell.List
	for i := range result.Outcomes {
		outcome := &result.Outcomes[i]
		s, at := j.sheets[outcome.At.Sheet], outcome.At
		if !settings.Flag("fullPrecision", true) { // each result is then rounded to what its cell shows
			outcome.Value = unknown
		}
		if outcome.Circular && !settings.Flag("iterate", false) {
			circular.Add(s.place(at.Area().Range))
		} else if outcome.Value.Kind == recalc.Unknown {
			dropped.Add(s.place(at.Area().Range))
		}
		if c := s.cellOrNew(at.Row, at.Column); j.valueOf(c) != outcome.Value {
			listed := s.listed // a value leaves the formulas as they are
			s.put(at.Row, at.Column, withValue(c, outcome.Value, true))
			s.listed = listed
		}
	}
	if circular.Total > 0 {
		j.note("These formulas rest on their own results, and so have no value: %s.", circular)
	}
	if dropped.Total > 0 {
		j.note("These formulas could not be computed here, and have no value until a spreadsheet program opens and saves the file: %s.", dropped)
	}
	if dropped.Total+circular.Total > 0 {
		if settings == nil {
			settings = j.main.root.New("calcPr")
		}
		j.main.root = j.main.root.With(settings.Set("fullCalcOnLoad", "1"), afterCalcPr...)
	}
	return nil
}
