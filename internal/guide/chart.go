package guide

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/tabular"
)

const (
	bar     = "bar"
	curve   = "line"
	pie     = "pie"
	scatter = "scatter"

	// maxGroups is the most bars of a chart that Alcove chooses.
	maxGroups = 30
	// maxDays is the longest stretch that is drawn day by day.
	maxDays = 62

	periodWords = "day month year daily monthly yearly"
)

var (
	chartWords = strings.Fields(`visualise visualize visualisation visualization plot chart graph draw show see bar bars line pie scatter column ` +
		`data sheet workbook spreadsheet over time per against vs versus total sum`)
	periodCue = words(`(?:(?:by|per|each) (day|month|year)\b|(dai|month|year)ly\b|over (time)\b)`)
	// labelName is a column of numbers that mean nothing when added up.
	labelName    = words(`(?:id|no|nr|num|number|code|year|month|week|day|quarter|zip|postcode|phone|sku|index)$|^#`)
	measureNames = []string{"revenue", "sales", "amount", "total", "value", "profit", "cost", "spen", "salary", "quantity", "qty", "units", "count"}
)

// chooseChart settles the chart's kind. Where the request names no more than columns, it writes the query too.
func (g *Guide) chooseChart(ctx context.Context) {
	t := &g.table
	for _, kind := range []string{bar, curve, pie, scatter} {
		if g.mentions(kind) {
			t.chart = kind
		}
	}
	sheet := g.sheetToChart()
	names := tableNames(t.schemas) + periodWords
	switch {
	case t.chart != "" && g.queried.Path == t.path && len(g.named) == 0 && g.onlyWords(chartWords, ""):
		t.sql = g.queried.SQL
	case !g.onlyWords(chartWords, names+" "+strings.Join(columnsOf(sheet, "integer", "decimal", "date", "text"), " ")):
	case t.chart == scatter:
		if numbers := g.measures(sheet); len(numbers) > 1 {
			// In "weight against height" the first is up the side.
			request := strings.ToLower(g.request)
			if at := strings.Index(request, strings.ToLower(numbers[1])); at >= 0 && at < strings.Index(request, strings.ToLower(numbers[0])) {
				numbers[0], numbers[1] = numbers[1], numbers[0]
			}
			t.sql = "SELECT " + quoted(numbers[1]) + ", " + quoted(numbers[0]) + " FROM " + quoted(sheet.Table)
		}
	default:
		g.groupedChart(ctx, sheet)
	}
	if periodCue.MatchString(g.request) {
		t.chart = cmp.Or(t.chart, curve)
	}
	t.chart = cmp.Or(t.chart, bar)
}

// sheetToChart is the first sheet with a column that the request names, or else with numbers.
func (g *Guide) sheetToChart() (chosen tabular.Schema) {
	best := -1
	for _, sheet := range g.sheetsMeant() {
		score := min(len(g.measures(sheet)), 1)
		for _, column := range sheet.Columns {
			if g.mentions(column.Name) {
				score += 2
			}
		}
		if sheet.Hidden {
			score = 0
		}
		if score > best {
			chosen, best = sheet, score
		}
	}
	return chosen
}

func columnsOf(sheet tabular.Schema, types ...string) (names []string) {
	for _, column := range sheet.Columns {
		if slices.Contains(types, column.Type) {
			names = append(names, column.Name)
		}
	}
	return names
}

func isLabel(name string) bool {
	return labelName.MatchString(strings.Trim(strings.ReplaceAll(name, "_", " "), ". ")) || strings.HasSuffix(name, "Id") || strings.HasSuffix(name, "ID")
}

// measures gives the columns that are worth adding up: those that the request names first, then those named like money.
func (g *Guide) measures(sheet tabular.Schema) (ranked []string) {
	numbers := slices.DeleteFunc(columnsOf(sheet, "integer", "decimal"), isLabel)
	take := func(fits func(name string) bool) {
		for _, name := range numbers {
			if fits(name) && !slices.Contains(ranked, name) {
				ranked = append(ranked, name)
			}
		}
	}
	take(g.mentions)
	for _, word := range append(measureNames, "") {
		take(func(name string) bool { return strings.Contains(strings.ToLower(name), word) })
	}
	return ranked
}

// groupedChart adds up a measure, or else counts rows, for each period or label.
func (g *Guide) groupedChart(ctx context.Context, sheet tabular.Schema) {
	t, from := &g.table, " FROM "+quoted(sheet.Table)
	measures := g.measures(sheet)
	dates := columnsOf(sheet, "date")
	labels := append(columnsOf(sheet, "text"), slices.DeleteFunc(columnsOf(sheet, "integer"), func(name string) bool { return !isLabel(name) })...)
	named := slices.DeleteFunc(slices.Concat(labels, dates), func(name string) bool { return !g.mentions(name) })
	period := strings.ToLower(strings.Join(append(periodCue.FindStringSubmatch(g.request), "")[1:], ""))
	var group string
	switch {
	case len(named) > 1, len(named) == 1 && period != "" && len(dates) > 0 && !slices.Contains(dates, named[0]) && !strings.EqualFold(named[0], period):
		return
	case len(named) == 1:
		group = named[0]
	case len(dates) > 0 && (period != "" || t.chart != pie || len(labels) == 0):
		group = dates[0]
	default:
		group = g.fewestLabels(ctx, labels, from)
	}
	if group == "" {
		return
	}
	values := ", count(*) AS Rows"
	for i, name := range measures {
		if sum := ", sum(" + quoted(name) + ") AS " + quoted(name); i == 0 {
			values = sum
		} else if g.mentions(name) && t.chart != pie {
			values += sum
		}
	}
	label, order := quoted(group), "2 DESC"
	switch {
	case slices.Contains(dates, group):
		label, order, t.chart = g.periodOf(ctx, label, period, from), "1", cmp.Or(t.chart, curve)
		from += " WHERE " + quoted(group) + " IS NOT NULL"
	case isLabel(group):
		order = "min(rowid)" // months and years are in their order already
	}
	t.sql = "SELECT " + label + values + from + " GROUP BY 1 ORDER BY " + order
}

// probe gives the one row of Alcove's own query as numbers. If it fails, the chart's query will say why.
func (g *Guide) probe(ctx context.Context, count int, sql string) []int {
	numbers := make([]int, count)
	if rows, err := g.rowsOf(ctx, sql); err == nil && len(rows.Page.Rows) == 1 {
		for i, cell := range rows.Page.Rows[0] {
			numbers[i], _ = strconv.Atoi(cell)
		}
	}
	return numbers
}

// fewestLabels gives the first column with a handful of different values, or else the one with the fewest.
func (g *Guide) fewestLabels(ctx context.Context, labels []string, from string) (chosen string) {
	counts := mapped(labels, func(name string) string { return "count(DISTINCT " + quoted(name) + ")" })
	fewest := 0
	for i, count := range g.probe(ctx, len(labels)+1, "SELECT "+strings.Join(append(counts, "count(*)"), ", ")+from)[:len(labels)] {
		if chosen == "" || count > 1 && (fewest < 2 || count < fewest && (fewest > maxGroups || count*2 <= fewest)) {
			chosen, fewest = labels[i], count
		}
	}
	return chosen
}

func (g *Guide) periodOf(ctx context.Context, column, period, from string) string {
	if period == "" || period == "time" {
		days := g.probe(ctx, 1, "SELECT CAST(julianday(max("+column+")) - julianday(min("+column+")) AS INTEGER)"+from)[0]
		if period = "month"; days <= maxDays {
			period = "day"
		}
	}
	switch period {
	case "year":
		return "substr(" + column + ", 1, 4) AS Year"
	case "month":
		return "substr(" + column + ", 1, 7) AS Month"
	}
	return "substr(" + column + ", 1, 10) AS Day"
}
