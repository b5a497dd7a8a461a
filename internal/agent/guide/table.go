package guide

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/filetype"
)

const (
	// maxTables is how many the model chooses among, with so many sheets and columns of each.
	maxTables, maxSheets, maxHeadings = 8, 4, 9
)

type namedTable struct {
	sheetapi.Schema
	path, title string
	// named are its cells that the request speaks of.
	named []string
}

// isDated reports whether a table can tell of some months: it has dates, or the name of any month among its words.
func (t namedTable) isDated(months look.Terms) bool {
	return months.Held(t.title) > 0 || slices.ContainsFunc(t.Columns, func(column sheetapi.Column) bool {
		words := " " + column.Name + " " + strings.Join(column.Samples, " ")
		return column.Type == "date" || len(monthsIn(words)) > 0 || yearPattern.MatchString(words)
	})
}

// pickTable has the model pick one by its name and columns, since rows share few words with a question about their sum.
// It gives "" where the ranking is to decide.
func (j *job) pickTable(ctx context.Context, s *step, o overview) (string, error) {
	all := first(xslices.Filter(slices.Concat(o.Paths(), j.files), filetype.IsTable), maxChoices)
	// Last year's file or sheet is only offered to a request that names its year.
	isPast := func(name string, all []string) bool {
		return o.Terms.Held(yearPattern.FindString(name)) == 0 && slices.ContainsFunc(all, func(other string) bool {
			return look.IsEarlier(name, other) && withoutDigits(path.Base(name)) == withoutDigits(path.Base(other))
		})
	}
	var names []string
	for _, name := range all {
		if len(names) < maxTables && !slices.Contains(names, name) && !j.env.Withheld(name) && !o.IsSuperseded(name) && !isPast(name, all) {
			names = append(names, name)
		}
	}
	if len(names) == 0 || o.named || o.isClear() {
		return "", nil
	}
	slices.Sort(names)
	var tables []namedTable
	for _, name := range names {
		sheets, _ := j.ahead.Tables(ctx, name) // one that cannot be read is no answer
		sheetNames := xslices.Map(sheets, func(one sheetapi.Schema) string { return one.Sheet })
		current := xslices.Filter(sheets, func(one sheetapi.Schema) bool { return !isPast(one.Sheet, sheetNames) })
		for _, sheet := range current[:min(len(current), maxSheets)] {
			if tables = append(tables, namedTable{Schema: sheet, path: name, title: name}); len(sheets) > 1 {
				tables[len(tables)-1].title += ", sheet " + sheet.Sheet
			}
		}
	}
	if months := look.TermsOf(strings.Join(monthsIn(s.task), " ")); len(months) > 0 {
		if dated := xslices.Filter(tables, func(one namedTable) bool { return one.isDated(months) }); len(dated) > 0 {
			tables = dated
		}
	}
	tables = j.withNamedRows(ctx, tables, o.Terms.Own(), look.TermsOf(s.fullNames+strings.Join(o.Terms.Names().Missing(strings.Join(monthsIn(s.task), " ")), " ")))
	choices, lines := xslices.Map(tables, func(one namedTable) string { return one.title }), xslices.Map(tables, namedTable.String)
	offered := choices
	if len(o.Matches) > 0 || len(choices) == 0 {
		offered = append(slices.Clip(choices), none)
	}
	answers, err := j.answersTo(ctx, question{
		lesson: "table", label: "Finding the table", files: names,
		message: j.around(*s, "The tables and their columns:\n"+strings.Join(lines, ""), "Which table has the rows for this, if any?"), form: oneOf(shape{field("Table", offered...)}),
	})
	if at := slices.Index(choices, answers.Get("Table")); at >= 0 {
		s.sheet = tables[at].Sheet
		return tables[at].path, nil
	}
	if _, failed := errors.AsType[fault](err); failed {
		return "", nil
	}
	return "", err
}

// withNamedRows notes the cells that a request speaks of, and keeps the tables that have one of its names, if any has.
func (j *job) withNamedRows(ctx context.Context, tables []namedTable, words, names look.Terms) []namedTable {
	for i, one := range tables {
		rows, _ := j.ahead.QueryFile(ctx, one.path, sheetapi.Query{SQL: "SELECT * FROM " + quoted(one.Table), Count: maxScanned}) // one that fails has no rows
		cells := slices.Compact(slices.Sorted(slices.Values(slices.Concat(rows.Page.Rows...))))
		tables[i].named = xslices.Filter(cells, func(cell string) bool {
			return isNamed(cell, names) || !strings.ContainsAny(cell, " 0123456789") && isNamed(cell, words)
		})
	}
	inRows := func(one namedTable) bool { return names.Held(strings.Join(one.named, " ")) > 0 }
	if !slices.ContainsFunc(tables, inRows) {
		return tables
	}
	return xslices.Filter(tables, func(one namedTable) bool { return inRows(one) || names.Held(one.String()) > 0 })
}

func (t namedTable) String() string {
	line := t.title + ": " + strings.Join(first(namesOf(t.Schema), maxHeadings), ", ")
	if len(t.named) > 0 {
		line += " (has rows of " + strings.Join(first(t.named, 2), ", ") + ")"
	}
	return line + "\n"
}

func withoutDigits(name string) string { return digitRun.ReplaceAllString(name, "") }
