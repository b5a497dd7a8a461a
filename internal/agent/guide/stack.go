package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
)

// The name of the table that several sheets make together, and of the columns that it adds.
const (
	stackName   = "all_sheets"
	sheetColumn = "from_sheet"
	placeColumn = "from_row"
)

// stack is one sheet, or several that hold the same kind of rows, as one table.
type stack struct {
	sheetapi.Schema
	sheets []string
}

func (s stack) several() bool { return len(s.sheets) > 1 }

// stackOf joins a sheet with the others like it among those that the request means, such as one for each year.
func (g *Guide) stackOf(sheet sheetapi.Schema) stack {
	all := stack{Schema: sheet}
	for _, other := range g.sheetsMeant() {
		if other.Table == sheet.Table || (!other.Hidden || g.mentions(other.Table)) && g.alike(sheet, other) {
			all.sheets = append(all.sheets, other.Table)
			all.Columns = xslices.Filter(all.Columns, func(column sheetapi.Column) bool { return hasColumn(other, column.Name) })
		}
	}
	if all.several() {
		all.Table = stackName
	}
	return all
}

// clauseFor makes the table with only the columns that a query may use, since the result names them as covered.
func (s stack) clauseFor(sql string) string {
	sql = strings.ReplaceAll(strings.ToLower(sql), "(*)", "")
	var columns string
	if strings.Contains(sql, placeColumn) {
		columns = ", row_number() OVER () AS " + placeColumn
	}
	for _, name := range namesOf(s.Schema) {
		if strings.Contains(sql, "*") || strings.Contains(sql, strings.ToLower(name)) || strings.Contains(sql, strings.ToLower(quoted(name))) {
			columns += ", " + quoted(name)
		}
	}
	selects := xslices.Map(s.sheets, func(name string) string {
		return "SELECT " + literal(name) + " AS " + sheetColumn + columns + " FROM " + quoted(name)
	})
	return "WITH " + stackName + " AS (" + strings.Join(selects, " UNION ALL ") + ") "
}

func (s stack) query(values string) string {
	return s.define("SELECT " + values + " FROM " + quoted(s.Table))
}

// alike is true of sheets with the same columns. Dated records may gain or lose one over the years, as long as
// they keep the date, the measure and what the request names.
func (g *Guide) alike(sheet, other sheetapi.Schema) bool {
	lacks := func(name string) bool { return !hasColumn(other, name) }
	names, dates, measures := namesOf(sheet), columnsOf(sheet, "date"), g.measures(sheet)
	if len(names) == len(other.Columns) && !slices.ContainsFunc(names, lacks) {
		return true
	}
	shared := slices.DeleteFunc(slices.Clone(names), lacks)
	return len(dates) > 0 && len(measures) > 0 && len(shared) >= min(len(names), len(other.Columns)) &&
		!slices.ContainsFunc(append(g.namedAmong(names), dates[0], measures[0]), lacks)
}

func namesOf(sheet sheetapi.Schema) []string {
	return xslices.Map(sheet.Columns, func(column sheetapi.Column) string { return column.Name })
}

func hasColumn(sheet sheetapi.Schema, name string) bool {
	return slices.ContainsFunc(sheet.Columns, func(column sheetapi.Column) bool { return strings.EqualFold(column.Name, name) })
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// consecutive reports whether the sheets follow one another in time, and so are parts of one list. Sheets that cover
// the same time may be a budget and the actual figures, which must not be added up.
func (g *Guide) consecutive(ctx context.Context, all stack) bool {
	dates := columnsOf(all.Schema, "date")
	if !all.several() || len(dates) == 0 {
		return false
	}
	day := dayOf(quoted(dates[0]))
	spans := "WITH spans AS (SELECT " + sheetColumn + " AS name, min(" + day + ") AS since, max(" + day + ") AS until FROM " + stackName + " GROUP BY 1) "
	overlaps := "SELECT count(*) = 0 FROM spans a, spans b WHERE a.name < b.name AND a.since <= b.until AND b.since <= a.until"
	return g.probe(ctx, 1, all.define(spans+overlaps))[0] == 1
}

// partedList gives the list that the workbook has split over its sheets by time, if there is one.
func (g *Guide) partedList(ctx context.Context) (all stack, found bool) {
	all = g.stackOf(g.sheetToChart())
	return all, g.consecutive(ctx, all)
}

// asOneTable gives the tables that a model is shown: the stack in the place of its sheets.
func (s stack) asOneTable(schemas []sheetapi.Schema) []sheetapi.Schema {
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
