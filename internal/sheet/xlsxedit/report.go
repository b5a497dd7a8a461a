package xlsxedit

import (
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/formula"
	"alcove/internal/sheet/recalc"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/text"
)

const (
	// So many cells that were set or deleted are listed, and so many of those that follow.
	listedCells, listedResults = 120, 60
	listedRows                 = 20
	shownLength, labelLength   = 300, 40
	notComputed                = "not computed"
	deleted                    = "deleted"
)

// report lists the changed cells as people read them.
func (j *job) report() {
	s, c := j.target, &j.changed
	j.secrets.findAfter(j)
	for _, gone := range j.edit.Removed {
		old := j.before.sheets[s.index]
		j.listRows(old, old.rowsIn(gone.Range), func(place, content string) sheetapi.CellChange {
			return sheetapi.CellChange{Place: place, Before: content, After: deleted}
		})
	}
	if j.isNew {
		j.listRows(s, s.rows, func(place, content string) sheetapi.CellChange {
			return sheetapi.CellChange{Place: place, After: content}
		})
	}
	typed := map[recalc.Address]bool{}
	for _, at := range j.edit.Set {
		if typed[at] = true; j.isNew {
			continue
		}
		j.list(func() sheetapi.CellChange {
			before := ""
			if j.move.count == 0 {
				before = j.content(j.before.sheets[s.index], at.Row, at.Column)
			}
			return j.describe(s, at.Row, at.Column, before, j.content(s, at.Row, at.Column))
		})
	}
	if j.result != nil {
		j.listResults(slices.DeleteFunc(j.result.Outcomes, func(outcome recalc.Outcome) bool { return typed[outcome.At] }))
	}
	for i, note := range c.Notes {
		c.Notes[i] = j.secrets.hide(note)
	}
	c.DropsSecret, c.ReadsSecret = j.secrets.dropped, j.secrets.read
}

func (j *job) list(change func() sheetapi.CellChange) {
	if len(j.changed.Cells) < listedCells {
		j.changed.Cells = append(j.changed.Cells, change())
	} else {
		j.changed.More++
	}
}

// listRows lists whole rows. A long one takes several entries, so that no formula is cut off.
func (j *job) listRows(s *worksheet, rows []*row, change func(place, content string) sheetapi.CellChange) {
	for _, r := range rows {
		cells := slices.DeleteFunc(slices.Clone(r.all()), func(c rowCell) bool { return isBlank(c.xml) })
		for len(cells) > 0 && len(j.changed.Cells) < j.rowsListed() {
			part, line := oneCell(r.number, cells[0].column), j.content(s, r.number, cells[0].column)
			for cells = cells[1:]; len(cells) > 0; cells = cells[1:] {
				next := strings.Repeat(" |", cells[0].column-part.LastColumn) + " " + j.content(s, r.number, cells[0].column)
				if len(line)+len(next) > shownLength {
					break
				}
				line, part.LastColumn = line+next, cells[0].column
			}
			line, _ = text.Clip(line, shownLength)
			j.changed.Cells = append(j.changed.Cells, change(s.place(part), line))
		}
		j.changed.More += len(cells)
	}
}

func (j *job) rowsListed() int {
	if j.holdsData {
		return listedRows
	}
	return listedCells
}

// listResults takes the first and the last of many, since totals tend to come last.
func (j *job) listResults(outcomes []recalc.Outcome) {
	if more := len(outcomes) - listedResults; more > 0 {
		outcomes, j.changed.More = slices.Delete(outcomes, listedResults/2, listedResults/2+more), j.changed.More+more
	}
	for _, outcome := range outcomes {
		s, at, was := j.sheets[outcome.At.Sheet], outcome.At, outcome.At
		if j.edit.Was != nil {
			was = j.edit.Was(at)
		}
		style := s.cell(at.Row, at.Column).Int("s", 0)
		before, after := j.secrets.hide(j.spelled(j.result.Before(was), style)), j.secrets.hide(j.spelled(outcome.Value, style))
		if outcome.Value.Kind == recalc.Unknown {
			after = notComputed
		}
		if change := j.describe(s, at.Row, at.Column, before, after); before != after {
			change.Follows = true
			j.changed.Cells = append(j.changed.Cells, change)
		}
	}
}

// content is a cell's value, after its formula if it has one. A text that would pass for something else is in quotation marks.
func (j *job) content(s *worksheet, row, column int) string {
	c := s.cell(row, column)
	value, plain := j.valueOf(c), j.textOf(c)
	shown := j.secrets.hide(plain)
	if shown != plain {
		return shown
	}
	if value.Kind == recalc.Text && (isFormula(plain) || isBool(plain) || plainDigits.MatchString(plain) || strings.TrimSpace(plain) != plain) {
		shown = `"` + shown + `"`
	}
	f := s.formulaAt(row, column)
	if f == nil {
		return shown
	}
	if value.Kind == recalc.Unknown {
		shown = notComputed
	}
	return j.secrets.hide(formula.Shown(f.own())) + " → " + shown
}

func (j *job) describe(s *worksheet, row, column int, before, after string) sheetapi.CellChange {
	change := sheetapi.CellChange{Place: s.place(oneCell(row, column)), Label: j.label(s, row, column)}
	change.Before, _ = text.Clip(before, shownLength)
	change.After, _ = text.Clip(after, shownLength)
	return change
}

// holdsHeadings knows a table's, and a first row of three texts or more. Two may be a label and its value.
func (j *job) holdsHeadings(s *worksheet, row int) bool {
	texts := 0
	for _, c := range s.row(row).all() {
		if !isBlank(c.xml) && j.valueOf(c.xml).Kind == recalc.Text {
			texts++
		}
	}
	return row == 0 && texts > 2 || slices.ContainsFunc(s.tables, func(t *table) bool { return t.Headers > 0 && t.FirstRow == row })
}

// label names a cell by the first text of its row and by its column's heading.
func (j *job) label(s *worksheet, row, column int) string {
	const titleRows = 10
	var words []string
	add := func(c rowCell) {
		word, _ := text.Clip(strings.Join(strings.Fields(j.secrets.hide(j.textOf(c.xml))), " "), labelLength)
		words = append(words, word)
	}
	isText := func(c rowCell) bool { return j.valueOf(c.xml).Kind == recalc.Text && !isBlank(c.xml) }
	if cells := s.row(row).all(); !j.holdsHeadings(s, row) && slices.ContainsFunc(cells, func(c rowCell) bool { return c.column < column && isText(c) }) {
		add(cells[slices.IndexFunc(cells, isText)])
	}
	for _, r := range s.rowsIn(cell.Range{LastRow: min(row, titleRows) - 1}) {
		filled := slices.DeleteFunc(slices.Clone(r.all()), func(c rowCell) bool { return isBlank(c.xml) })
		if len(filled) < 2 {
			continue
		}
		if at, found := r.find(column); found && isText(r.cells[at]) && !slices.ContainsFunc(filled, func(c rowCell) bool { return !isText(c) }) {
			add(r.cells[at])
		}
		break
	}
	return strings.Join(words, ", ")
}
