package guide

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/cell"
)

const tooManyRows = "That sheet is too long for me. You can change it in the grid."

var (
	// difference is a column that is raised, lowered or multiplied by a number.
	difference = lazyregexp.New(`^([^'\d-].*?) ?([-+*]) ?(\d+(?:\.\d+)?)$`)
	oneLiteral = lazyregexp.New(`(?i)^(?:'\.*'|"\.*"|-?\d+(?:\.\d+)?|NULL)$`)
)

// cells has one for each column.
func (e entry) cells() []string {
	return append(slices.Clone(e.rows[e.Line]), make([]string, e.width)...)[:e.width]
}

// updatedRow gives a row's cells with the new values.
func (j *job) updatedRow(s step, e entry, sets []setting) ([]string, error) {
	if e.broken[e.Line] {
		return nil, &halt{tooLongToEdit, code(e.path)}
	}
	cells := e.cells()
	for _, one := range sets {
		column, err := e.columnNamed(one.column)
		if err != nil {
			return nil, err
		}
		old := cells[column]
		if cells[column], err = j.newValue(e, column, one.value); err != nil {
			return nil, err
		}
		switch value := cells[column]; {
		case value == old:
		case len(old) > maxCellBytes || strings.Contains(old, "\n"): // the model has not seen it as it is
			return nil, &halt{tooLongToEdit, code(e.path)}
		case at(e.formulas, e.Line, column) != "":
			return nil, fault(one.column + " is worked out from other cells. Leave it.")
		case old != "" && value != "" && sortOf(old) != sortOf(value):
			return nil, fault(fmt.Sprintf("%s does not fit a column that has %s.", value, old))
		// What is to be added may take the place of a figure, but not of a name, nor in a log, whose rows have dates.
		case s.kind == "add" && old != "" && len(e.categories(column)) == 0 && (sortOf(old) == "words" || datePattern.MatchString(e.Text)):
			return nil, fault("That loses " + old + ". Insert a new row.")
		case value == "" && !s.removes():
			j.guessed = true
		}
	}
	return cells, nil
}

// newValue works out a cell, and spells it as the row's own is spelled.
func (j *job) newValue(e entry, column int, given string) (string, error) {
	old, value := at(e.rows, e.Line, column), plainValue(given)
	if number := numberPattern.FindString(masked(given)); number != "" && len(readingsOf(number)) > 1 && strings.Contains(j.text, number) {
		return "", &halt{"What should the new value be?", asText(number + " = " + withoutMarks.Replace(number) + "?")}
	}
	if parts := partsAt(given, difference); parts != nil {
		by, _ := strconv.ParseFloat(parts[2], 64) // the pattern has seen to that
		from, err := e.columnNamed(parts[0])
		if sum, known := changedBy(at(e.rows, e.Line, from), parts[1], by); known && err == nil {
			if parts[1] != "*" && digitRun.MatchString(j.text) && len(ungrounded(parts[2], j.text+j.earlier)) > 0 {
				return "", fault("Do not calculate. Set it to the task's own number.")
			}
			return sum, nil
		}
	}
	// A model's text must not be read as several cells, or as a formula that nobody asked for.
	if !oneLiteral.MatchString(masked(given)) || strings.Contains(value, "\t") || strings.HasPrefix(value, "[") || strings.HasPrefix(value, "=") && !strings.Contains(j.text, value) {
		return "", fault("Give one plain value: a number, or a text in quotes.")
	}
	categories := e.categories(column)
	if known := slices.IndexFunc(categories, func(one string) bool { return strings.EqualFold(one, value) }); known >= 0 {
		return categories[known], nil
	}
	if len(categories) > 1 && len(look.TermsOf(value).Missing(j.text+j.earlier)) > 0 {
		return "", fault(e.columns()[column] + " can be " + strings.Join(categories, ", ") + ".")
	}
	if e.sheet == "" && value == given && sortOf(old) == "amount" && strings.HasPrefix(decimals.FindString(old), ",") {
		value = strings.Replace(value, ".", ",", 1)
	}
	return value, nil
}

// setCalls gives some lines new cells. The other fields of a CSV file keep their spelling.
func (p page) setCalls(rows map[int][]string) (calls []llm.Call) {
	lines := slices.Clone(p.Lines)
	for _, line := range slices.Sorted(maps.Keys(rows)) {
		for _, i := range changedColumns(entry{p, look.Piece{Line: line}}.cells(), rows[line]) {
			if p.sheet != "" {
				calls = append(calls, call("cells", "path", p.path, "sheet", p.sheet, "at", cell.Name(line, i), "values", rows[line][i]))
				continue
			}
			fields := fieldsOf(lines[line], p.separator)
			fields = append(fields, make([]string, max(i+1-len(fields), 0))...)
			fields[i] = p.asField(rows[line][i], fields[i])
			lines[line] = strings.Join(fields, p.separator)
		}
	}
	if p.sheet != "" {
		return calls
	}
	return []llm.Call{editCall(p.path, p.Lines, lines)}
}

// asField quotes a value if it must, or if the field that it is modelled on is quoted.
func (g *grid) asField(value, like string) string {
	if strings.ContainsAny(value, g.separator+`"`) || strings.HasPrefix(like, `"`) {
		return quoted(value)
	}
	return indentOf(like) + value
}

// deleteCalls goes from the bottom up, so that the rows keep their numbers.
func (p page) deleteCalls(rows []entry) (calls []llm.Call) {
	lines := slices.Clone(p.Lines)
	for _, line := range slices.Backward(slices.Sorted(slices.Values(xslices.Map(rows, func(e entry) int { return e.Line })))) {
		lines = slices.Delete(lines, line, line+1)
		calls = append(calls, call("cells", "path", p.path, "sheet", p.sheet, "at", cell.Name(line, 0), "delete", "1"))
	}
	if p.sheet != "" {
		return calls
	}
	return []llm.Call{editCall(p.path, p.Lines, lines)}
}

// addRows puts them below the last entry, whose formulas they get.
func (j *job) addRows(ctx context.Context, s step, p page, rows [][]setting) error {
	if p.cut {
		return &halt{tooManyRows, code(p.path)}
	}
	last := p.lastEntry()
	var lines, typed []string
	for n, sets := range rows {
		values, err := j.newRow(entry{p, look.Piece{Line: last}}, sets)
		if err != nil {
			return err
		}
		for i := range values {
			if formula := at(p.formulas, last, i); formula != "" {
				values[i] = "=" + cell.ShiftFormula(formula[1:], n+1, 0)
				continue
			}
			if typed = append(typed, values[i]); p.sheet == "" {
				values[i] = p.asField(values[i], at([][]string{fieldsOf(p.Lines[last], p.separator)}, 0, i))
			}
		}
		lines = append(lines, strings.Join(values, p.separator))
	}
	if err := j.checkGrounds(ctx, s, entry{page: p}, lineChange{updated: rowText(typed)}); err != nil {
		return err
	}
	j.guessed = j.guessed || s.kind != "add" || p.mayHave(typed)
	if p.sheet == "" {
		return j.stage(ctx, p.replacing(last, append([]string{p.Lines[last]}, lines...)...))
	}
	pairs := []string{"path", p.path, "sheet", p.sheet, "at", cell.Name(last+1, 0), "values", strings.Join(lines, "\n")}
	if last+1 < len(p.rows) {
		pairs = append(pairs, "insert", strconv.Itoa(len(lines)))
	}
	return j.stage(ctx, call("cells", pairs...))
}

func (j *job) newRow(above entry, sets []setting) (values []string, err error) {
	values = make([]string, above.width)
	for column, one := range sets {
		if one.column != "" || len(sets) != above.width {
			if column, err = above.columnNamed(one.column); err != nil {
				return nil, err
			}
		}
		if at(above.formulas, above.Line, column) == "" {
			if values[column], err = j.newValue(above, column, one.value); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}

// mayHave reports whether a new row may be one that is there already: it has that one's label, or is filled only in part.
// A log, whose rows have dates, takes any.
func (p page) mayHave(cells []string) bool {
	label := p.labelColumn()
	filled := len(xslices.Filter(cells, func(value string) bool { return value != "" && value != "0" }))
	return !datePattern.MatchString(p.Lines[p.lastEntry()]) && (3*filled <= 2*len(cells) || label >= 0 && slices.ContainsFunc(p.allRows(), func(e entry) bool {
		return slices.Contains(cells, at(p.rows, e.Line, label)) && at(p.rows, e.Line, label) != "" && e.Text != rowText(cells)
	}))
}
