package guide

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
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
	// maxSeries is the most sheets that a chart can show side by side.
	maxSeries = 12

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
	sheet := g.stackOf(g.sheetToChart())
	// A part of a name does not do: "sales" is not "Sales tax", and what it does mean is for the model to say.
	names := slices.Concat([]string{tableNames(t.schemas), periodWords}, columnsOf(sheet.Schema, "date"), g.namedAmong(namesOf(sheet.Schema)))
	switch {
	case t.chart != "" && g.queried.Path == t.path && len(g.named) == 0 && g.onlyWords(chartWords, ""):
		t.sql = g.queried.SQL
	case !g.onlyWords(chartWords, strings.Join(names, " ")):
	case t.chart == scatter:
		if numbers := g.measures(sheet.Schema); len(numbers) > 1 {
			// In "weight against height" the first is up the side.
			request := strings.ToLower(g.request)
			if at := strings.Index(request, strings.ToLower(numbers[1])); at >= 0 && at < strings.Index(request, strings.ToLower(numbers[0])) {
				numbers[0], numbers[1] = numbers[1], numbers[0]
			}
			t.sql = sheet.query(quoted(numbers[1]) + ", " + quoted(numbers[0]))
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
func (g *Guide) sheetToChart() (chosen sheetapi.Schema) {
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

func columnsOf(sheet sheetapi.Schema, types ...string) (names []string) {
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

// namedAmong gives the names that the request has. "Sales tax" does not name Sales as well.
func (g *Guide) namedAmong(names []string) (named []string) {
	spoken := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", " ")) }
	for _, name := range names {
		rest := spoken(g.request)
		for _, longer := range names {
			if len(longer) > len(name) && len(without(termsOf(spoken(name)), spoken(longer))) == 0 {
				rest = strings.ReplaceAll(rest, spoken(longer), " ")
			}
		}
		if g.mentions(name) && len(without(termsOf(spoken(name)), rest)) == 0 {
			named = append(named, name)
		}
	}
	return named
}

// kindOf gives the place in measureNames of what a column holds, which is the last word of its name without any
// unit in brackets: "Net sales" are sales, and "Sales tax" is a tax. Plain says that the name has no other word.
func kindOf(name string) (place int, plain bool) {
	name, _, _ = strings.Cut(name, "(")
	parts := append([]string{""}, partPattern.FindAllString(name, -1)...)
	head := strings.ToLower(parts[len(parts)-1])
	if place = slices.IndexFunc(measureNames, func(word string) bool { return strings.HasPrefix(head, word) }); place < 0 {
		return len(measureNames), false
	}
	return place, len(parts) == 2
}

// measures gives the columns that are worth adding up: those that the request names first, then those named like money.
func (g *Guide) measures(sheet sheetapi.Schema) []string {
	numbers := slices.DeleteFunc(columnsOf(sheet, "integer", "decimal"), isLabel)
	named := slices.DeleteFunc(g.namedAmong(namesOf(sheet)), func(name string) bool { return !slices.Contains(numbers, name) })
	others := slices.DeleteFunc(numbers, func(name string) bool { return slices.Contains(named, name) })
	slices.SortStableFunc(others, func(a, b string) int {
		first, _ := kindOf(a)
		second, _ := kindOf(b)
		return cmp.Compare(first, second)
	})
	return append(named, others...)
}

// measuresToDraw gives those that the request names, or else the main one. Unless the likeliest has a plain name,
// that is the largest of its peers, since a tax or a discount is smaller than what it is a part of.
func (g *Guide) measuresToDraw(ctx context.Context, all stack) []string {
	measures, named := g.measures(all.Schema), g.namedAmong(namesOf(all.Schema))
	if asked := xslices.Filter(measures, func(name string) bool { return slices.Contains(named, name) }); len(asked) > 0 || len(measures) == 0 {
		return asked
	}
	place, plain := kindOf(measures[0])
	peers := slices.DeleteFunc(measures, func(name string) bool {
		own, _ := kindOf(name)
		return own == len(measureNames) && place < own
	})
	if plain || len(peers) == 1 {
		return peers[:1]
	}
	totals := g.probe(ctx, len(peers), all.query(strings.Join(xslices.Map(peers, func(name string) string {
		return "CAST(abs(total(" + quoted(name) + ")) AS INTEGER)"
	}), ", ")))
	return []string{peers[slices.Index(totals, slices.Max(totals))]}
}

// groupedChart adds up a measure, or else counts rows, for each period or label.
func (g *Guide) groupedChart(ctx context.Context, all stack) {
	t, sheet := &g.table, all.Schema
	dates := columnsOf(sheet, "date")
	labels := append(columnsOf(sheet, "text"), slices.DeleteFunc(columnsOf(sheet, "integer"), func(name string) bool { return !isLabel(name) })...)
	named := slices.DeleteFunc(g.namedAmong(namesOf(sheet)), func(name string) bool { return !slices.Contains(labels, name) && !slices.Contains(dates, name) })
	period := strings.ToLower(strings.Join(append(periodCue.FindStringSubmatch(g.request), "")[1:], ""))
	var group string
	switch {
	case len(named) > 1, len(named) == 1 && period != "" && len(dates) > 0 && !slices.Contains(dates, named[0]) && !strings.EqualFold(named[0], period):
		return
	case len(named) == 1:
		group = named[0]
	case len(dates) > 0 && (period != "" || t.chart != pie || len(labels) == 0):
		group = dates[0]
	case all.several() && (len(labels) == 0 || period == "year"):
		group = sheetColumn
	default:
		group = g.fewestLabels(ctx, labels, all)
	}
	if group == "" {
		return
	}
	values := g.seriesOf(ctx, all, group)
	label, order := quoted(group), "2 DESC"
	switch {
	case group == sheetColumn:
		label, order = label+" AS Sheet", "1"
	case slices.Contains(dates, group):
		label, order, t.chart = g.periodOf(ctx, label, period, all), "1", cmp.Or(t.chart, curve)
	case isLabel(group) && slices.Contains(columnsOf(sheet, "integer"), group) && all.several():
		order = "1"
	case isLabel(group) && all.several():
		order = "min(" + placeColumn + ")"
	case isLabel(group):
		order = "min(rowid)" // months and years are in their order already
	}
	t.sql = all.define("SELECT " + label + ", " + strings.Join(values, ", ") + " FROM " + quoted(all.Table) + " GROUP BY 1 ORDER BY " + order)
}

// seriesOf gives the sums to select. Sheets that are not parts of one list stand side by side where they can.
func (g *Guide) seriesOf(ctx context.Context, all stack, group string) []string {
	measures := g.measuresToDraw(ctx, all)
	if g.table.chart == pie {
		measures = measures[:min(len(measures), 1)]
	}
	sums, names := xslices.Map(measures, func(name string) string { return "sum(" + quoted(name) + ")" }), measures
	if len(measures) == 0 {
		sums, names = []string{"count(*)"}, []string{"Rows"}
	}
	apart := all.several() && group != sheetColumn && g.table.chart != pie && len(sums)*len(all.sheets) <= maxSeries && !g.consecutive(ctx, all)
	var series []string
	for i, sum := range sums {
		if !apart {
			series = append(series, sum+" AS "+quoted(names[i]))
			continue
		}
		for _, sheet := range all.sheets {
			series = append(series, sum+" FILTER (WHERE "+sheetColumn+" = "+literal(sheet)+") AS "+quoted(names[i]+" ("+sheet+")"))
		}
	}
	return series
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
func (g *Guide) fewestLabels(ctx context.Context, labels []string, all stack) (chosen string) {
	counts := xslices.Map(labels, func(name string) string { return "count(DISTINCT " + quoted(name) + ")" })
	fewest := 0
	for i, count := range g.probe(ctx, len(labels)+1, all.query(strings.Join(append(counts, "count(*)"), ", ")))[:len(labels)] {
		if chosen == "" || count > 1 && (fewest < 2 || count < fewest && (fewest > maxGroups || count*2 <= fewest)) {
			chosen, fewest = labels[i], count
		}
	}
	return chosen
}

// dayOf is a cell's date, or NULL for one that holds words such as "not known yet".
func dayOf(column string) string {
	day := "substr(" + column + ", 1, 10)"
	return "CASE WHEN " + day + " GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]' THEN " + day + " END"
}

func (g *Guide) periodOf(ctx context.Context, column, period string, all stack) string {
	day := dayOf(column)
	found := g.probe(ctx, 2, all.query("CAST(julianday(max("+day+")) - julianday(min("+day+")) AS INTEGER), count("+column+") - count("+day+")"))
	days, undated := found[0], found[1]
	if undated > 0 {
		column = day
	}
	if period == "" || period == "time" {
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
