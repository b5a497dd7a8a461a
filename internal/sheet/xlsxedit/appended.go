package xlsxedit

import (
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
	"alcove/internal/sheet/splice"
)

// growRules has the conditional formats and the checks of a list reach over the rows that were appended to it.
func (j *job) growRules() {
	j.target.setFrame(j.target.frame.MapAll(func(e splice.Element) splice.Element {
		if !e.Is("conditionalFormatting") && !e.Is("dataValidation") || e.Attr("sqref") == "" {
			return e
		}
		ranges := strings.Fields(e.Attr("sqref"))
		for i, text := range ranges {
			ref, ok := formula.ParseRef(text)
			cells := ref.Range()
			for at, found := slices.BinarySearch(j.appended, cells.LastRow+1); found && at < len(j.appended) && j.appended[at] == cells.LastRow+1; at++ {
				cells.LastRow++
			}
			if ok && cells != ref.Range() && ref.First.Row != ref.Last.Row {
				ranges[i] = spell(cells)
			}
		}
		return e.Set("sqref", strings.Join(ranges, " "))
	}))
}

// noteLeftOut names the formulas whose ranges end right above the appended rows, since their results look complete.
func (j *job) noteLeftOut(b block) {
	var short cell.List
	lastRow := j.appended[0] - 1
	for _, at := range j.edit.Set { // a table may have filled further columns
		b.Range = hull(b.Range, at.Area().Range)
	}
	for _, s := range j.sheets {
		for _, f := range s.formulas() {
			if f.Down != 0 || !strings.Contains(f.Text, fmt.Sprint(lastRow+1)) || s == j.target && f.At.Row >= lastRow && f.At.Row <= b.LastRow {
				continue
			}
			tokens, _ := formula.Tokens(f.own())
			if slices.ContainsFunc(tokens, func(token formula.Token) bool {
				cells := token.Ref.Range()
				return token.Kind == formula.Reference && j.target.isNamedBy(&token, s) && cells.FirstRow < lastRow && cells.LastRow == lastRow &&
					cells.FirstColumn <= b.LastColumn && b.FirstColumn <= cells.LastColumn
			}) {
				short.Add(s.place(f.At.Area().Range))
			}
		}
	}
	if short.Total > 0 {
		j.note("These formulas read only as far as row %d, and so leave out what was added below it: %s.", lastRow+1, short)
	}
}

// noteUnfilled names the cells of the first appended row that stay empty below a formula.
func (j *job) noteUnfilled() {
	var empty cell.List
	s, number := j.target, j.appended[0]
	for _, above := range s.row(number - 1).all() {
		f := s.formulaAt(number-1, above.column)
		if f == nil || !isBlank(s.cell(number, above.column)) {
			continue
		}
		if _, isTotal := totalledBy(f.own(), number-1, above.column); !isTotal {
			empty.Add(cell.Name(number, above.column))
		}
	}
	if empty.Total > 0 {
		j.note("These cells are empty, while the row above has formulas there: %s.", empty)
	}
}
