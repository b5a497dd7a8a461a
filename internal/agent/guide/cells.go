package guide

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
)

// maxGridRows bounds the rows of a sheet among which one is looked for.
const maxGridRows = 20_000

// rowFields start a change to a row, so no column can have their names.
var rowFields = []string{"Row", "Add below", "Delete", "Cannot"}

// grid is a sheet, with a line of text for each row.
type grid struct {
	sheetapi.Rows
	name   string
	lines  []string
	header int
}

// gridsOf gives a workbook's visible sheets that hold something.
func (j *job) gridsOf(ctx context.Context, name string) (grids []grid, err error) {
	sheets, err := j.ahead.Sheets(ctx, name)
	for i := 0; err == nil && i < len(sheets); i++ {
		one := grid{name: sheets[i].Sheet}
		if one.Rows, err = j.ahead.SheetRows(ctx, name, i, maxGridRows); sheets[i].Hidden || one.Total == 0 {
			continue
		}
		most := 0
		for n, row := range one.Page.Rows {
			one.lines = append(one.lines, rowText(row))
			if named := len(xslices.Filter(row, func(value string) bool { return slices.Contains(namesOf(sheets[i]), strings.TrimSpace(value)) })); named > most {
				one.header, most = n, named
			}
		}
		grids = append(grids, one)
	}
	if err != nil {
		return nil, unreadable(ctx, err)
	}
	return grids, nil
}

// columns names each column by its heading, or else by its letter.
func (g grid) columns() (names []string) {
	for i := range len(slices.MaxFunc(g.Page.Rows, func(a, b []string) int { return len(a) - len(b) })) {
		name := brief(strings.ReplaceAll(at(g.Page.Rows, g.header, i), ":", " "), maxSampleBytes)
		if name == "" || slices.Contains(names, name) || slices.Contains(rowFields, name) {
			name = strings.TrimSpace(name + " " + cell.ColumnName(i))
		}
		names = append(names, name)
	}
	return names
}

func at(table [][]string, row, column int) string {
	if row < len(table) && column < len(table[row]) {
		return table[row][column]
	}
	return ""
}

// editCells has the model pick a row and a column. Alcove works out the address.
func (j *job) editCells(ctx context.Context, s step, name string) error {
	terms := j.terms(s)
	grids, err := j.gridsOf(ctx, name)
	if err != nil || len(grids) == 0 {
		return cmp.Or(err, errElsewhere)
	}
	fit := func(g grid) float64 { return terms.Fit(g.name) + terms.Fit(g.name+"\n"+strings.Join(g.lines, "\n")) }
	g := slices.MaxFunc(grids, func(a, b grid) int { return int(1000 * (fit(a) - fit(b))) })
	if g.Total > maxGridRows {
		return &halt{"That sheet is too long for me. You can change it in the grid.", code(name)}
	}
	excerpt := look.Choose(g.lines, look.Focus{Terms: terms, Room: editBytes, Pinned: []int{g.header}, End: true})
	if len(excerpt.Pieces) == 0 {
		return errElsewhere
	}
	columns := g.columns()
	q := question{
		lesson: "cells", label: "Working on " + name, files: []string{name},
		message: j.standing + shown(name+", sheet "+g.name, excerpt) + j.today() + j.wish(s),
		form: j.editForm(s, name, excerpt, shape{field("Row"), field("Column", columns...), field("Value")},
			slices.Concat(shape{field("Add below")}, xslices.Map(columns, func(column string) llm.Field { return field(column) }))),
	}
	return j.fillOnLines(ctx, q, excerpt, func(answers llm.Answers) error {
		picked, err := j.pickedLines(ctx, s, name, excerpt, parts(answers, rowFields...))
		if err != nil {
			return err
		}
		rowOf := func(one llm.Answers) int { return pieceOf(excerpt, one[0].Value).Line }
		slices.SortStableFunc(picked, func(a, b llm.Answers) int { return rowOf(b) - rowOf(a) }) // so that the rows keep their numbers
		var calls []llm.Call
		var changes []lineChange
		for _, one := range picked {
			pairs, change, err := g.change(rowOf(one), one)
			if err != nil {
				return j.unchanged(err, one[0].Value)
			}
			calls, changes = append(calls, call("cells", append([]string{"path", name, "sheet", g.name}, pairs...)...)), append(changes, change)
		}
		if err := j.checkGrounds(ctx, s, g.name+" "+name, excerpt, changes); err != nil {
			return err
		}
		return j.stage(ctx, calls...)
	})
}

// change gives the arguments of cells, and the row before and after.
func (g grid) change(row int, answers llm.Answers) (pairs []string, _ lineChange, err error) {
	switch answers[0].Name {
	case "Delete":
		return []string{"at", cell.Name(row, 0), "delete", "1"}, lineChange{old: g.lines[row]}, nil
	case "Row":
		column, value := slices.Index(g.columns(), answers.Get("Column")), strings.TrimSpace(answers.Get("Value"))
		if formula := at(g.Page.Formulas, row, column); formula != "" && !strings.HasPrefix(value, "=") {
			err = fault(fmt.Sprintf("That cell is computed by %s. Change a cell that it is computed from.", formula))
		} else if value == at(g.Page.Rows, row, column) {
			err = errNoChange
		}
		cells := append(slices.Clone(g.Page.Rows[row]), make([]string, column+1)...)
		cells[column] = value
		return []string{"at", cell.Name(row, column), "values", value}, lineChange{g.lines[row], rowText(cells)}, err
	}
	// A new row belongs above a total, which is a last row with a formula where the row above it has none.
	for row > g.header+1 && g.isTotal(row) {
		row--
	}
	var values, typed []string
	for i, column := range g.columns() {
		value := strings.TrimSpace(answers[1:].Get(column))
		if formula := at(g.Page.Formulas, row, i); formula != "" {
			value = "=" + cell.ShiftFormula(formula[1:], 1, 0)
		} else if value == none {
			value = ""
		} else {
			typed = append(typed, value)
		}
		values = append(values, value)
	}
	if pairs = []string{"at", cell.Name(row+1, 0), "values", strings.Join(values, "\t")}; row+1 < g.Total {
		pairs = append(pairs, "insert", "1")
	}
	return pairs, lineChange{updated: rowText(typed)}, nil
}

func rowText(cells []string) string {
	return strings.TrimRight(strings.Join(xslices.Map(cells, func(value string) string { return brief(value, maxCellBytes) }), " | "), " |")
}

func (g grid) isTotal(row int) bool {
	for i := range g.Page.Rows[row] {
		if at(g.Page.Formulas, row, i) != "" && at(g.Page.Formulas, row-1, i) == "" {
			return true
		}
	}
	return g.lines[row] == ""
}
