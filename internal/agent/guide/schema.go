package guide

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
)

const (
	maxSampleBytes = 40
	// A column with up to maxListedValues different values is shown with all of them, and another with a few.
	maxListedValues = 10
	fewValues       = 3
	// maxScanned bounds the values of a column among which those of the request are looked for.
	maxScanned = 2000
	// maxSampled is the most columns of a table that are all shown with values.
	maxSampled = 30
)

// describeTables puts the tables as a model has most often seen them, with the real spellings of the values that it may need.
func (j *job) describeTables(ctx context.Context, name string, all stack, schemas []sheetapi.Schema, s step) (described string) {
	terms := look.TermsOf(j.words(s) + " " + s.synonyms)
	for _, schema := range schemas {
		lines := []string{"CREATE TABLE " + quoted(schema.Table) + " ("}
		for _, column := range schema.Columns {
			switch {
			case len(schema.Columns) > maxSampled && terms.Fit(column.Name) == 0:
				column.Samples = nil
			case column.Type == "text":
				sql := all.define("SELECT DISTINCT " + quoted(column.Name) + " FROM " + quoted(schema.Table) + " WHERE " + quoted(column.Name) + " <> ''")
				if rows, err := j.ahead.QueryFile(ctx, name, sheetapi.Query{SQL: sql, Count: maxScanned}); err == nil {
					column.Samples = xslices.Map(rows.Page.Rows, func(row []string) string { return append(row, "")[0] })
				}
			}
			lines = append(lines, columnText(column, terms))
		}
		one := strings.Join(lines, "\n") + "\n"
		if described == "" || terms.Fit(schema.Table) > 0 || len(described)+len(one) < j.env.Budget/3 {
			described += one + ");\n"
		}
	}
	return described
}

func columnText(column sheetapi.Column, terms look.Terms) string {
	kind, remark, quote := "TEXT", "like ", "'"
	values := xslices.Filter(column.Samples, func(one string) bool { return len(one) <= maxSampleBytes && !strings.Contains(one, "\n") })
	switch {
	case column.Type == "date":
		return quoted(column.Name) + " DATE, -- YYYY-MM-DD, like '" + append(values, "")[0] + "'"
	case column.Type != "text":
		kind, quote, values = "NUMERIC", "", values[:min(len(values), 1)]
	case len(column.Samples) <= maxListedValues && len(values) == len(column.Samples):
		remark = "one of "
	default:
		slices.SortStableFunc(values, func(a, b string) int { return cmp.Compare(terms.Fit(b), terms.Fit(a)) })
		values = values[:min(len(values), fewValues)]
	}
	if len(values) == 0 {
		return quoted(column.Name) + " " + kind + ","
	}
	return quoted(column.Name) + " " + kind + ", -- " + remark + quote + strings.Join(values, quote+", "+quote) + quote
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
