package sheetservice

import (
	"cmp"
	"slices"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/service"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/sheet/shown"
)

// page gives those of the rows that the sheet has.
func (g *grid) page(request sheetapi.Range) sheetapi.Rows {
	rows := g.slice(request.Start, request.Count)
	reply := sheetapi.Rows{Page: service.PageOf(rows, g.width), Total: len(g.packed)}
	reply.HeadingRow, reply.Headings = g.headings()
	reply.Formulas = sheetapi.FormulaCount{Known: g.knowsFormulas, Total: len(g.formulas)}
	if next := g.firstFormulaFrom(request.Start); next < len(g.formulas) {
		reply.Formulas.NextRow = g.formulas[next].FirstRow + 1
	}
	if request.Details {
		reply.Page.Shown, reply.Page.Formulas = g.shown(rows), g.formulasOf(request.Start, len(rows))
	}
	return reply
}

// headings gives the fullest of the first rows, from 1, if it is all words. It may be a table's header, and is in any
// case a way to tell which letter a column has.
func (g *grid) headings() (number int, texts []string) {
	const searched = 30
	var fullest []cell.Cell
	most := 0
	for i, row := range g.slice(0, searched) {
		if filled := len(slices.DeleteFunc(slices.Clone(row), func(c cell.Cell) bool { return c.Text == "" })); filled > most {
			number, fullest, most = i+1, row, filled
		}
	}
	for _, one := range fullest {
		if one.Kind > cell.Text {
			return 0, nil
		}
		texts = append(texts, one.Text)
	}
	return number, texts
}

// A table of details stays nil, and so does each of its rows, until something is put there.
func (g *grid) put(table [][]string, height, row, column int, text string) [][]string {
	if table == nil {
		table = make([][]string, height)
	}
	if table[row] == nil {
		table[row] = make([]string, g.width)
	}
	table[row][column] = text
	return table
}

func (g *grid) shown(rows [][]cell.Cell) (table [][]string) {
	for i, row := range rows {
		for j, one := range row {
			if text := shown.Text(one); text != one.Text {
				table = g.put(table, len(rows), i, j, cmp.Or(text, " "))
			}
		}
	}
	return table
}

func (g *grid) firstFormulaFrom(row int) int {
	at, _ := slices.BinarySearchFunc(g.formulas, row, func(f cell.Formula, row int) int { return f.FirstRow - row })
	return at
}

func (g *grid) formulasOf(start, count int) (table [][]string) {
	for _, f := range g.formulas[:g.firstFormulaFrom(start+count)] {
		if f.LastRow < start {
			continue
		}
		text := f.String()
		for row := max(f.FirstRow, start); row <= min(f.LastRow, start+count-1); row++ {
			for column := f.FirstColumn; column <= min(f.LastColumn, g.width-1); column++ {
				table = g.put(table, count, row-start, column, text)
			}
		}
	}
	return table
}
