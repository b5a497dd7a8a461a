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
			one.lines = append(one.lines, strings.TrimRight(strings.Join(xslices.Map(row, func(value string) string { return brief(value, maxCellBytes) }), " | "), " |"))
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
func (j *job) editCells(ctx context.Context, s step, name string, terms look.Terms) error {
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
	columns := g.columns()
	q := question{
		lesson: "cells", label: "Working on " + name, files: []string{name},
		message: j.standing + shown(name+", sheet "+g.name, excerpt) + j.today() + j.wish(s),
		form: editForm(s, name, excerpt, terms, func(rows []string) []shape {
			return []shape{{field("Row", rows...), field("Column", columns...), field("Value")}}
		}, slices.Concat(shape{field("Add below", excerpt.Texts()...)}, xslices.Map(columns, func(column string) llm.Field { return optional(field(column)) }))),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		if answers[0].Name == "Cannot" {
			return errElsewhere
		}
		answers, err := j.settleRivals(ctx, s, excerpt, answers)
		if err != nil {
			return err
		}
		changes := xslices.Filter(parts(answers, rowFields...), func(one llm.Answers) bool { return one[0].Name != "Cannot" })
		rowOf := func(change llm.Answers) int { return pieceOf(excerpt, change[0].Value).Line }
		slices.SortStableFunc(changes, func(a, b llm.Answers) int { return rowOf(b) - rowOf(a) }) // so that the rows keep their numbers
		var calls []llm.Call
		for _, change := range slices.CompactFunc(changes, func(a, b llm.Answers) bool { return a[0] == b[0] && a.Get("Column") == b.Get("Column") }) {
			pairs, err := g.change(rowOf(change), change)
			if err != nil {
				return err
			}
			calls = append(calls, call("cells", append([]string{"path", name, "sheet", g.name}, pairs...)...))
		}
		return j.stageChecked(ctx, s, calls...)
	})
}

// change gives the arguments of cells.
func (g grid) change(row int, change llm.Answers) ([]string, error) {
	switch change[0].Name {
	case "Delete":
		return []string{"at", cell.Name(row, 0), "delete", "1"}, nil
	case "Row":
		column, value := slices.Index(g.columns(), change.Get("Column")), strings.TrimSpace(change.Get("Value"))
		if formula := at(g.Page.Formulas, row, column); formula != "" && !strings.HasPrefix(value, "=") {
			return nil, fault(fmt.Sprintf("That cell is computed by %s. Change a cell that it is computed from.", formula))
		}
		if value == at(g.Page.Rows, row, column) {
			return nil, errNoChange
		}
		return []string{"at", cell.Name(row, column), "values", value}, nil
	}
	// A new row belongs above a total, which is a last row with a formula where the row above it has none.
	for row > g.header+1 && g.isTotal(row) {
		row--
	}
	var values []string
	for i, column := range g.columns() {
		value := strings.TrimSpace(change[1:].Get(column))
		if formula := at(g.Page.Formulas, row, i); formula != "" {
			value = "=" + cell.ShiftFormula(formula[1:], 1, 0)
		}
		values = append(values, value)
	}
	pairs := []string{"at", cell.Name(row+1, 0), "values", strings.Join(values, "\t")}
	if row+1 < g.Total {
		pairs = append(pairs, "insert", "1")
	}
	return pairs, nil
}

func (g grid) isTotal(row int) bool {
	for i := range g.Page.Rows[row] {
		if at(g.Page.Formulas, row, i) != "" && at(g.Page.Formulas, row-1, i) == "" {
			return true
		}
	}
	return g.lines[row] == ""
}
