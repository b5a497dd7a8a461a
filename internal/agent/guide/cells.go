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
)

// maxCellEdits is how many cells of one row a step may change.
const maxCellEdits = 3

const tooLongToEdit = "That entry is too long for me. You can change it in the editor."

// changeRow shows the model one row as a list of its cells, and has it name those to change. Alcove works out the addresses.
func (j *job) changeRow(ctx context.Context, s step, e entry) error {
	if e.broken[e.Line] {
		return &halt{tooLongToEdit, code(e.path)}
	}
	if s.removes() {
		// A request that names a column may be for that cell alone.
		j.guessed = j.guessed || len(e.rows[e.header]) > 1 && j.terms(s).Own().Held(rowText(e.rows[e.header][1:])) > 0
		return j.deleteRow(ctx, e)
	}
	columns := e.columns()
	cells := append(slices.Clone(e.rows[e.Line]), make([]string, len(columns))...)[:len(columns)]
	var typed []string
	message := "A row of " + e.title() + ":\n"
	for i, column := range columns {
		if at(e.formulas, e.Line, i) != "" {
			continue
		}
		typed, message = append(typed, column), message+column+": "+brief(cells[i], maxCellBytes)
		if others := slices.DeleteFunc(e.categories(i), func(value string) bool { return value == cells[i] }); len(others) > 0 {
			message += " (other rows have: " + strings.Join(others, ", ") + ")"
		}
		message += "\n"
	}
	if len(typed) == 0 {
		return errElsewhere
	}
	setting := xslices.Map([]string{"Set to", "Raise by", "Lower by"}, func(how string) shape { return shape{field("Column", typed...), field(how)} })
	q := question{
		lesson: "cells", label: "Working on " + e.path, files: []string{e.path}, message: j.standing + j.around(s, message+j.today(), "Which cell changes, and how?"),
		form: llm.Form{{Shapes: append(setting, shape{field("Cannot")})}, {Shapes: setting, Most: maxCellEdits - 1, Optional: true}},
	}
	return j.fill(ctx, q, func(answers llm.Answers) (err error) {
		if answers[0].Name == "Cannot" {
			return j.unchanged(e.Text)
		}
		updated := slices.Clone(cells)
		for one := range slices.Chunk(answers, 2) {
			column := slices.Index(columns, one[0].Value)
			if len(cells[column]) > maxCellBytes || strings.Contains(cells[column], "\n") { // the model has not seen it as it is
				return &halt{tooLongToEdit, code(e.path)}
			}
			// What is to be added may take the place of a figure, but not of a name.
			if s.kind == "add" && cells[column] != "" && sortOf(cells[column]) == "words" && len(e.categories(column)) == 0 {
				return j.addRow(ctx, s, e.page)
			}
			updated[column], err = e.newValue(column, cells[column], one[1])
			if err = cmp.Or(j.checkPlain(one[1].Value), err); err != nil {
				return err
			}
		}
		return j.stageRow(ctx, s, e, cells, updated)
	})
}

// stageRow checks the new cells of a row against the request and the rows that fit as well.
func (j *job) stageRow(ctx context.Context, s step, e entry, cells, updated []string) error {
	if rivals := xslices.Filter(e.rivals, func(rival entry) bool { return !rival.hasHad(cells, updated) }); len(rivals) > 0 {
		return askWhichEntry(append([]entry{e}, rivals...))
	}
	// Another row's value may be the one that is out of date.
	j.guessed = j.guessed || len(e.rivals) > 0 && slices.Contains(cells, "")
	if slices.Equal(updated, cells) {
		return j.unchanged(e.Text)
	}
	if err := j.checkGrounds(ctx, s, e, lineChange{rowText(cells), rowText(updated)}); err != nil {
		return err
	}
	// A row that keeps none of its words has been taken for another.
	words := look.TermsOf(digitRun.ReplaceAllString(rowText(cells), ""))
	j.guessed = j.guessed || len(words) > 0 && words.Held(rowText(updated)) == 0
	return j.stage(ctx, e.setCalls(cells, updated)...)
}

// hasHad reports whether a row has been through the change of another: it has the new value, or any where that has a gap.
func (e entry) hasHad(cells, updated []string) bool {
	for i, value := range updated {
		if own := at(e.rows, e.Line, i); value != cells[i] && (own == value && len(e.categories(i)) > 0 || own != "" && cells[i] == "") {
			return true
		}
	}
	return false
}

// newValue works out a cell, and stops a value of another sort than the old one.
func (e entry) newValue(column int, old string, given llm.Answer) (string, error) {
	value, categories := strings.TrimSpace(given.Value), e.categories(column)
	if given.Name == "Set to" {
		if known := slices.IndexFunc(categories, func(one string) bool { return strings.EqualFold(one, value) }); known >= 0 {
			return categories[known], nil
		}
		if old != "" && sortOf(old) != sortOf(value) {
			return "", fault(fmt.Sprintf("%s does not fit a column that has %s.", value, old))
		}
		return value, nil
	}
	if sum, known := changedBy(old, value, given.Name == "Lower by"); known {
		return sum, nil
	}
	return "", fault("Give the new value, after Set to.")
}

// checkPlain keeps a model's text from being read as several cells, or as a formula that nobody asked for.
func (j *job) checkPlain(value string) error {
	if value = strings.TrimSpace(value); strings.Contains(value, "\t") || strings.HasPrefix(value, "[") || strings.HasPrefix(value, "=") && !strings.Contains(j.text, value) {
		return fault("Give one plain value.")
	}
	return nil
}

// setCalls turns a row's cells into the updated ones.
func (e entry) setCalls(cells, updated []string) (calls []llm.Call) {
	fields := fieldsOf(e.Lines[e.Line], e.separator)
	for i, value := range updated {
		switch {
		case value == cells[i]:
		case e.sheet != "":
			calls = append(calls, call("cells", "path", e.path, "sheet", e.sheet, "at", cell.Name(e.Line, i), "values", value))
		default:
			fields = append(fields, make([]string, max(i+1-len(fields), 0))...)
			fields[i] = e.asField(value, fields[i])
		}
	}
	if e.sheet != "" {
		return calls
	}
	return []llm.Call{e.replacing(e.Line, strings.Join(fields, e.separator))}
}

// asField quotes a value if it must, or if the field that it is modelled on is quoted.
func (g *grid) asField(value, like string) string {
	if strings.ContainsAny(value, g.separator+`"`) || strings.HasPrefix(like, `"`) {
		return quoted(value)
	}
	return indentOf(like) + value
}

func (j *job) deleteRow(ctx context.Context, e entry) error {
	if e.sheet == "" {
		return j.stage(ctx, e.replacing(e.Line))
	}
	return j.stage(ctx, call("cells", "path", e.path, "sheet", e.sheet, "at", cell.Name(e.Line, 0), "delete", "1"))
}

// addRow has the model fill in the columns. The new row gets the formulas of the one above it.
func (j *job) addRow(ctx context.Context, s step, p page) error {
	if p.cut {
		return &halt{"That sheet is too long for me. You can change it in the grid.", code(p.path)}
	}
	last, columns := p.lastEntry(), p.columns()
	above := [][]string{fieldsOf(p.Lines[last], p.separator)}
	q := question{
		lesson: "row", label: "Working on " + p.path, files: []string{p.path}, message: j.standing + p.String() + j.today() + j.wish(s),
		form: oneOf(xslices.Map(columns, func(column string) llm.Field { return field(column) })),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		var values, typed []string
		for i, one := range answers {
			value := strings.TrimSpace(one.Value)
			if formula := at(p.formulas, last, i); formula != "" {
				value = "=" + cell.ShiftFormula(formula[1:], 1, 0)
			} else if err := j.checkPlain(value); err != nil {
				return err
			} else if value == none {
				value = ""
			} else {
				typed = append(typed, value)
			}
			if p.sheet == "" {
				value = p.asField(value, at(above, 0, i))
			}
			values = append(values, value)
		}
		if err := j.checkGrounds(ctx, s, entry{page: p}, lineChange{updated: rowText(typed)}); err != nil {
			return err
		}
		// A request that fills only a part of a row may be about one that is there under another name.
		j.guessed = j.guessed || !datePattern.MatchString(p.Lines[last]) && (slices.Contains(values, "") || slices.Contains(typed, "0"))
		if p.sheet == "" {
			return j.stage(ctx, p.replacing(last, p.Lines[last], strings.Join(values, p.separator)))
		}
		pairs := []string{"path", p.path, "sheet", p.sheet, "at", cell.Name(last+1, 0), "values", strings.Join(values, "\t")}
		if last+1 < len(p.rows) {
			pairs = append(pairs, "insert", "1")
		}
		return j.stage(ctx, call("cells", pairs...))
	})
}
