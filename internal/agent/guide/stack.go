package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
)

// The name of the table that several sheets make together, and of the column that it adds.
const (
	stackName   = "all_sheets"
	sheetColumn = "from_sheet"
)

// stack is a list that a workbook has split over its sheets by time, as one table. It may have no sheets.
type stack struct {
	sheetapi.Schema
	sheets []string
}

func (s stack) several() bool { return len(s.sheets) > 1 }

// stackOf finds the sheets that have the same columns and follow one another in time, unless the step names one.
// Sheets that cover the same time may be a budget and the actual figures, which must not be added up.
func (j *job) stackOf(ctx context.Context, name string, schemas []sheetapi.Schema, s step) stack {
	terms := look.TermsOf(j.words(s))
	for _, sheet := range schemas {
		all := stack{Schema: sheet}
		for _, other := range schemas {
			if !other.Hidden && slices.Equal(namesOf(other), namesOf(sheet)) {
				all.sheets = append(all.sheets, other.Table)
			}
		}
		named := xslices.Filter(all.sheets, func(one string) bool { return terms.Fit(one) > 0 })
		date := slices.IndexFunc(sheet.Columns, func(column sheetapi.Column) bool { return column.Type == "date" })
		if all.Table = stackName; !all.several() || date < 0 || len(named) == 1 {
			continue
		}
		day := "as_date(" + quoted(sheet.Columns[date].Name) + ")"
		spans := "WITH spans AS (SELECT " + sheetColumn + " AS name, min(" + day + ") AS since, max(" + day + ") AS until FROM " + stackName + " GROUP BY 1) "
		overlaps := "SELECT 1 FROM spans a, spans b WHERE a.name < b.name AND a.since <= b.until AND b.since <= a.until"
		if rows, err := j.rowsOf(ctx, tableCall{Path: name, SQL: all.define(spans + overlaps)}); err == nil && rows.Total == 0 {
			return all
		}
	}
	return stack{}
}

func namesOf(sheet sheetapi.Schema) []string {
	return xslices.Map(sheet.Columns, func(column sheetapi.Column) string { return column.Name })
}

// clauseFor makes the table with only the columns that a query may use, since the result names them as covered.
func (s stack) clauseFor(sql string) string {
	sql = strings.ReplaceAll(strings.ToLower(sql), "(*)", "")
	columns := []string{sheetColumn}
	for _, name := range namesOf(s.Schema) {
		if strings.Contains(sql, "*") || strings.Contains(sql, strings.ToLower(name)) || strings.Contains(sql, strings.ToLower(quoted(name))) {
			columns = append(columns, quoted(name))
		}
	}
	selects := xslices.Map(s.sheets, func(name string) string {
		return "SELECT " + literal(name) + " AS " + strings.Join(columns, ", ") + " FROM " + quoted(name)
	})
	return "WITH " + stackName + " AS (" + strings.Join(selects, " UNION ALL ") + ") "
}

// asOneTable gives the tables that a model is shown: the stack in the place of its sheets.
func (s stack) asOneTable(schemas []sheetapi.Schema) []sheetapi.Schema {
	if !s.several() {
		return schemas
	}
	whole := s.Schema
	whole.Columns = append(slices.Clone(s.Columns), sheetapi.Column{Name: sheetColumn, Type: "text", Samples: s.sheets})
	others := slices.DeleteFunc(slices.Clone(schemas), func(one sheetapi.Schema) bool { return slices.Contains(s.sheets, one.Table) })
	return append([]sheetapi.Schema{whole}, others...)
}

// define puts the stack's clause ahead of a query that was written for asOneTable.
func (s stack) define(sql string) string {
	if !s.several() || !strings.Contains(strings.ToLower(sql), stackName) {
		return sql
	}
	if words := strings.Fields(sql); strings.EqualFold(words[0], "with") {
		rest := strings.TrimSpace(sql[len(words[0]):])
		if len(words) > 1 && strings.EqualFold(words[1], "recursive") {
			rest = rest[len(words[1]):] // SQLite does not need the word
		}
		return s.clauseFor(sql) + ", " + rest
	}
	return s.clauseFor(sql) + sql
}

// undefine undoes define.
func (s stack) undefine(sql string) string {
	if !s.several() || !strings.HasPrefix(sql, "WITH "+stackName) {
		return sql
	}
	if _, rest, found := strings.Cut(sql, quoted(s.sheets[len(s.sheets)-1])+") "); found {
		sql = rest
	}
	if rest, more := strings.CutPrefix(sql, ", "); more {
		return "WITH " + rest
	}
	return sql
}
