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
)

// report lists the changed cells as people read them.
func (j *job) report() {
	s, c := j.target, &j.changed
	j.secrets.findAfter(j)
	for _, gone := range j.edit.Removed {
		old := j.before.sheets[s.index]
		for _, r := range old.rowsIn(gone.Range) {
			for _, one := range r.all() {
				if !isBlank(one.xml) {
					j.list(func() sheetapi.CellChange {
						return j.describe(old, r.number, one.column, j.content(old, r.number, one.column), "")
					})
				}
			}
		}
	}
	if j.listsRows {
		j.listRows()
	}
	typed := map[recalc.Address]bool{}
	for _, at := range j.edit.Set {
		typed[at] = true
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

func (j *job) listRows() {
	for _, r := range j.target.rowsIn(wholeRows(0, listedRows)) {
		texts := make([]string, max(r.width(), 1))
		for _, c := range r.all() {
			texts[c.column] = j.secrets.hide(j.textOf(c.xml))
		}
		cells := oneCell(r.number, 0)
		cells.LastColumn = len(texts) - 1
		shown, _ := text.Clip(strings.Join(texts, " | "), shownLength)
		j.changed.Cells = append(j.changed.Cells, sheetapi.CellChange{Place: j.target.place(cells), After: shown})
	}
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

// label names a cell by the first text of its row and by its column's heading.
func (j *job) label(s *worksheet, row, column int) string {
	const titleRows = 10
	var words []string
	add := func(c rowCell) {
		word, _ := text.Clip(strings.Join(strings.Fields(j.secrets.hide(j.textOf(c.xml))), " "), labelLength)
		words = append(words, word)
	}
	isText := func(c rowCell) bool { return j.valueOf(c.xml).Kind == recalc.Text && !isBlank(c.xml) }
	if cells := s.row(row).all(); slices.ContainsFunc(cells, func(c rowCell) bool { return c.column < column && isText(c) }) {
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
