package guide

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
)

const (
	// maxLabels is the most rows of a table that are all shown by their labels.
	maxLabels = 40
	// maxChangedRows is the most that one step changes, since each is a call of its own.
	maxChangedRows = 200

	tooLongToEdit = "That entry is too long for me. You can change it in the editor."
)

// changeRows has the model write an UPDATE, INSERT or DELETE. In that form, which it knows well, it picks the table, the
// rows and the kind of change far better than in questions of their own.
func (j *job) changeRows(ctx context.Context, s step, tables []page, terms look.Terms) error {
	tables = xslices.Filter(tables, func(p page) bool { // of two with one name, the model could not say which it means
		return p.path == tables[slices.IndexFunc(tables, func(other page) bool { return other.tableName() == p.tableName() })].path
	})
	closing := ""
	if s.kind == "edit" {
		closing = "Update the row that is there."
	}
	q := question{
		lesson: "rows", label: "Working on " + tables[0].path, files: xslices.Map(tables, func(p page) string { return p.path }),
		message: j.standing + j.around(s, j.today()+strings.Join(xslices.Map(tables, page.asTable), ""), closing), form: oneOf(shape{{Name: "SQL", End: ";"}}),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		change, known := readStatement(answers.Get("SQL"))
		if !known {
			return fault("Write one plain statement, which picks its rows with =.")
		}
		p := slices.MaxFunc(tables, func(a, b page) int {
			return cmp.Compare(look.Likeness(unquoted(change.table), a.tableName()), look.Likeness(unquoted(change.table), b.tableName()))
		})
		if change.verb == "INSERT" {
			return j.addRows(ctx, s, p, change.sets)
		}
		picked, err := p.rowsWhere(change.where, j.text)
		j.guessed = j.guessed || len(change.where) == 0 || p.share < nearlyBest
		switch {
		case err != nil:
			return err
		case len(picked) > maxChangedRows || p.cut && len(picked) > 1:
			return &halt{tooManyRows, code(p.path)}
		case change.verb == "UPDATE":
			return j.updateRows(ctx, s, picked, change.sets[0], terms)
		}
		if picked, err = j.settleRivals(ctx, s, picked, p.allRows(), terms); err != nil {
			return err
		}
		if slices.ContainsFunc(picked, func(e entry) bool { return e.broken[e.Line] }) {
			return &halt{tooLongToEdit, code(p.path)}
		}
		// A request that names a column may be for that cell alone.
		j.guessed = j.guessed || !s.removes() || terms.Own().Held(rowText(p.rows[p.header][1:])) > 0
		return j.stage(ctx, p.deleteCalls(picked)...)
	})
}

func (p page) tableName() string {
	name := strings.TrimSuffix(path.Base(p.path), path.Ext(p.path))
	if !strings.EqualFold(name, p.sheet) {
		name += " " + p.sheet
	}
	return strings.Join(wordInName.FindAllString(name, -1), "_")
}

// asTable shows the rows that fit. Those of a short table that do not are named, since the request may use other words.
func (p page) asTable() string {
	lines, shown := []string{"Table " + p.tableName(), strings.Join(p.columns(), " | ")}, map[int]bool{}
	for _, piece := range p.Pieces {
		if piece.Line > p.header && !shown[piece.Line] {
			lines, shown[piece.Line] = append(lines, rowText(p.rows[piece.Line])), true
		}
	}
	all := p.allRows()
	if len(shown) == 0 && len(all) > 0 {
		lines, shown[all[0].Line] = append(lines, all[0].Text), true
	}
	if len(shown) < len(all) {
		lines = append(lines, p.hintsAt(xslices.Filter(all, func(e entry) bool { return !shown[e.Line] }), len(all) <= maxLabels)...)
	}
	return strings.Join(lines, "\n") + "\n\n"
}

// hintsAt tells of the rows that are not shown: the labels of a short table's, and the categories that there are.
func (p page) hintsAt(hidden []entry, isShort bool) (lines []string) {
	columns, label := p.columns(), -1
	if isShort {
		label = p.labelColumn()
	}
	if label >= 0 {
		others := xslices.Filter(hidden, func(e entry) bool { return at(p.rows, e.Line, label) != "" })
		lines = append(lines, "Other rows have the "+columns[label]+" "+strings.Join(xslices.Map(others, func(e entry) string {
			return literal(brief(at(p.rows, e.Line, label), maxSampleBytes))
		}), ", "))
	}
	for column, name := range columns {
		if values := p.categories(column); len(values) > 1 {
			lines = append(lines, name+" can be "+strings.Join(xslices.Map(values, literal), ", "))
		}
	}
	return lines
}

func (p page) allRows() (rows []entry) {
	for line := p.header + 1; line < len(p.rows); line++ {
		if text := rowText(p.rows[line]); text != "" {
			rows = append(rows, entry{p, look.Piece{Line: line, Text: text}})
		}
	}
	return rows
}

// rowsWhere takes a value for a part of a cell where no row has just that. It then also passes over a date of the model's own.
func (p page) rowsWhere(where [][]condition, request string) ([]entry, error) {
	all := p.allRows()
	for _, inPart := range []bool{false, true} {
		met := map[int]bool{}
		for _, group := range where {
			rows := all
			for _, one := range group {
				column, err := p.columnNamed(one.column)
				if err != nil {
					return nil, err
				}
				if day := strings.Join(one.values, " "); inPart && len(group) > 1 && sortOf(day) == "date" && len(ungrounded(day, request)) == len(valuesIn(day)) {
					continue
				}
				pattern := one.pattern(inPart)
				rows = xslices.Filter(rows, func(e entry) bool { return pattern.MatchString(strings.TrimSpace(at(p.rows, e.Line, column))) })
			}
			for _, e := range rows {
				met[e.Line] = true
			}
		}
		if rows := xslices.Filter(all, func(e entry) bool { return len(where) == 0 || met[e.Line] }); len(rows) > 0 {
			return rows, nil
		}
	}
	return nil, fault("No row is like that. Pick it by the words that it has now.")
}

// pattern matches the cells that meet a condition, or with inPart those that have its value among their words.
func (c condition) pattern(inPart bool) *regexp.Regexp {
	values := strings.Join(xslices.Map(c.values, func(value string) string {
		quoted := regexp.QuoteMeta(strings.ToValidUTF8(value, ""))
		switch {
		case c.like:
			return strings.ReplaceAll(quoted, "%", ".*")
		case inPart && strings.ContainsFunc(value, unicode.IsLetter):
			return `(?:.*[^\pL\pN])?` + quoted + `(?:[^\pL\pN].*)?`
		case inPart && sortOf(value) == "amount": // with the cell's own mark, zeros and currency
			return `\p{Sc}? ?` + strings.Replace(quoted, `\.`, "[.,]", 1) + map[bool]string{true: "0?", false: "(?:[.,]00?)?"}[strings.Contains(value, ".")] + ` ?\p{Sc}?`
		}
		return quoted
	}), "|")
	return regexp.MustCompile("(?is)^(?:" + values + ")$")
}

// updateRows holds the rows against those that fit as well, and their new cells against the request.
func (j *job) updateRows(ctx context.Context, s step, meeting []entry, sets []setting, terms look.Terms) (err error) {
	rows := map[int][]string{}
	for _, e := range meeting {
		if rows[e.Line], err = j.updatedRow(s, e, sets); err != nil {
			return err
		}
	}
	picked := xslices.Filter(meeting, func(e entry) bool { return !slices.Equal(rows[e.Line], e.cells()) })
	switch {
	case len(picked) == 0 && j.hasStaged(meeting[0].path) && len(ungrounded(s.task, j.addedText())) == 0:
		return nil // an earlier step has seen to it
	case len(picked) == 0 && j.earlier != "": // the model has made the last change again
		return fault("That row has that already.")
	case len(picked) == 0:
		return j.unchanged(meeting[0].Text)
	}
	// The request may be about a row that has had the change already.
	own := terms.Own().Without(rowText(xslices.Map(changedColumns(picked[0].cells(), rows[picked[0].Line]), func(column int) string { return rows[picked[0].Line][column] })))
	j.guessed = j.guessed || slices.ContainsFunc(picked[0].allRows(), func(e entry) bool {
		return own.Held(e.Text) > own.Held(picked[0].Text) && own.Held(e.Text) == own.Held(e.Text+"\n"+picked[0].Text) && !slices.ContainsFunc(picked, e.is)
	})
	if picked, err = j.settleRivals(ctx, s, picked, picked[0].rowsOpenTo(rows[picked[0].Line]), terms); err != nil {
		return err
	}
	clear(rows)
	var change lineChange
	for _, e := range picked {
		if rows[e.Line], err = j.updatedRow(s, e, sets); err != nil {
			return err
		}
		// A row that keeps none of its words has been taken for another.
		words := look.TermsOf(digitRun.ReplaceAllString(e.Text, ""))
		j.guessed = j.guessed || len(words) > 0 && words.Held(rowText(rows[e.Line])) == 0
		change.old, change.updated = change.old+e.Text+"\n", change.updated+rowText(rows[e.Line])+"\n"
	}
	if err := j.checkGrounds(ctx, s, picked[0], change); err != nil {
		return err
	}
	return j.stage(ctx, picked[0].setCalls(rows)...)
}

// rowsOpenTo leaves out the rows that have been through this one's change: they have its new state, such as "paid",
// or a date where it has none.
func (e entry) rowsOpenTo(updated []string) []entry {
	rows, old := e.allRows(), e.cells()
	for _, column := range changedColumns(old, updated) {
		isState := len(e.categories(column)) > 0
		rows = xslices.Filter(rows, func(row entry) bool {
			own := at(e.rows, row.Line, column)
			return (!isState || own != updated[column]) && (old[column] != "" || sortOf(own) != "date")
		})
	}
	return rows
}

func changedColumns(old, updated []string) (columns []int) {
	for i := range updated {
		if old[i] != updated[i] {
			columns = append(columns, i)
		}
	}
	return columns
}
