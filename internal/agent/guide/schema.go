package guide

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
)

const (
	maxSampleBytes = 40
	// maxListedValues is the most different values that a column of categories is shown with.
	maxListedValues = 10
	fewValues       = 4
	// maxScanned bounds the rows, and the values of a column, among which those of the request are looked for.
	maxScanned = 2000
	// maxSampled is the most columns of a table that are all shown with their values.
	maxSampled = 30
)

// A mention is the categories of a column that the request names.
type mention struct {
	column string
	values []string
}

func (m mention) String() string {
	return "The task may be only about " + sqlName(m.column) + " IN (" + strings.Join(xslices.Map(m.values, literal), ", ") + ")."
}

// A description is what the model is told of some tables.
type description struct {
	text     string
	mentions []mention
	// namesRow is set if the step has a word of a column whose values all differ.
	namesRow bool
	// states are the values of the columns that have only two, such as 'paid' and 'open'.
	states []string
}

// describeTables gives each table's columns, and the real spellings of the values that may be needed.
// A model that sees every value of a column, or a sample row, filters by them.
func (j *job) describeTables(ctx context.Context, name string, all stack, schemas []sheetapi.Schema, s step) (d description) {
	terms := j.terms(s).Written()
	rowsOf := func(sql string) sheetapi.Result {
		rows, _ := j.ahead.QueryFile(ctx, name, sheetapi.Query{SQL: all.define(sql), Count: maxScanned}) // the query that follows will tell
		return rows
	}
	for _, schema := range schemas {
		lines := []string{"Table " + sqlName(schema.Table) + ": " + strings.Join(xslices.Map(schema.Columns, columnText), ", ")}
		total := rowsOf("SELECT 1 FROM " + quoted(schema.Table)).Total
		for _, column := range schema.Columns {
			if column.Type != "text" || len(schema.Columns) > maxSampled && terms.Fit(column.Name) == 0 {
				continue
			}
			values := xslices.Map(rowsOf("SELECT DISTINCT "+quoted(column.Name)+" FROM "+quoted(schema.Table)+" WHERE "+quoted(column.Name)+" <> ''").Page.Rows, rowText)
			named := xslices.Filter(values, func(value string) bool { return isNamed(value, terms) })
			most := slices.Max(append(xslices.Map(named, terms.Fit), 0))
			named = xslices.Filter(named, func(value string) bool { return terms.Fit(value) >= most })
			if d.namesRow = d.namesRow || len(named) > 0 && len(values) == total; len(values) == 2 {
				d.states = append(d.states, values...)
			}
			if len(named) > 0 && len(values) > fewValues {
				lines = append(lines, sqlName(column.Name)+" has "+strings.Join(xslices.Map(first(named, fewValues), literal), ", "))
			} else if len(values) > 0 && len(values) <= maxListedValues && (5*len(values) <= 3*total || len(named) > 0) {
				lines = append(lines, sqlName(column.Name)+" can be "+strings.Join(xslices.Map(values, literal), ", "))
			}
			if len(named) > 0 && len(named) <= fewValues && len(named) < len(values) && len(values) < total && look.TermsOf(j.text+" "+s.fullNames).Held(named[0]) > 0 {
				d.mentions = append(d.mentions, mention{column.Name, named})
			}
		}
		if one := strings.Join(lines, "\n") + "\n"; d.text == "" || terms.Fit(schema.Table) > 0 || len(d.text)+len(one) < j.env.Budget/3 {
			d.text += one
		}
	}
	return d
}

var anyYear = lazyregexp.New(`(?:19|20)\d\d`)

// isNamed reports whether some terms speak of a cell. A year in it does not count.
func isNamed(cell string, terms look.Terms) bool {
	return len(cell) <= maxSampleBytes && terms.Held(anyYear.ReplaceAllString(cell, " ")) > 0
}

func columnText(column sheetapi.Column) string {
	return sqlName(column.Name) + " " + cmp.Or(map[string]string{"text": "TEXT", "date": "DATE"}[column.Type], "NUMERIC")
}

var (
	plainName     = lazyregexp.New(`^[\pL_][\pL\pN_]*$`)
	wordInName    = lazyregexp.New(`[\pL\pN]+`)
	numberAsTable = lazyregexp.New(`(?i)\b(FROM|JOIN) (\d+)\b`)
	keyword       = lazyregexp.New(`(?i)^(?:add|all|as|case|check|default|from|group|in|index|is|limit|on|order|references|set|table|to|transaction|values|when|where)$`)
)

// sqlName has quotes only where they are needed, since each costs the model a token.
func sqlName(name string) string {
	if plainName.MatchString(name) && !keyword.MatchString(name) {
		return name
	}
	return quoted(name)
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// respelled mends the names that a model has written without their spaces or quotes.
func respelled(sql string, schemas []sheetapi.Schema) string {
	sql = numberAsTable.ReplaceAllString(sql, `$1 "$2"`)
	for _, schema := range schemas {
		for _, name := range append(namesOf(schema), schema.Table) {
			if words := wordInName.FindAllString(name, -1); len(words) > 1 && !plainName.MatchString(name) && !strings.Contains(sql, quoted(name)) {
				loose := regexp.MustCompile(`(?i)(^|[^\pL\pN_'])"?` + strings.Join(words, `[_ .-]?`) + `"?([^\pL\pN_']|$)`)
				sql = loose.ReplaceAllString(sql, "${1}"+strings.ReplaceAll(quoted(name), "$", "$$")+"${2}")
			}
		}
	}
	return sql
}
