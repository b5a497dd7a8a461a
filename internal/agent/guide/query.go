package guide

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/tool"
	"alcove/internal/workspace/text"
)

// wholeFileWords ask for nothing but a conversion.
var wholeFileWords = strings.Fields(`save export convert write put extract store turn csv csvs xlsx excel format sheet sheets tab result results rows workbook spreadsheet`)

// queryTable answers a request about a table with a call of query or chart, which does all the arithmetic.
func (g *Guide) queryTable(ctx context.Context, ask Ask) (*llm.Reply, error) {
	t := &g.table
	g.env.FollowEncodingAdvice(ctx, t.path)
	schemas, err := g.env.Tables(ctx, t.path)
	if t.schemas = schemas; err != nil {
		return g.reports(err.Error()), ctx.Err()
	}
	g.querying = true
	switch {
	case len(schemas) == 0:
		return g.reports(fmt.Sprintf(noRowsReply, t.path)), nil
	case t.save != "" && g.onlyWords(wholeFileWords, t.save+" "+tableNames(schemas)):
		if !g.followsQuery() {
			return g.convert(), nil
		}
		t.sql = g.queried.SQL
	case t.save != "":
	case g.wantsChart():
		g.chooseChart(ctx)
	case g.queried.SQL != "" && g.hintsGiven() != sheetapi.Hints{} && g.onlyWords(hintWords, ""):
		t.sql, t.chart, t.save = g.queried.SQL, g.queried.Kind, g.queried.Save
	case overviewCue.MatchString(g.request) && g.onlyWords(overviewWords, tableNames(schemas)):
		return g.reports(overviewOf(t.path, schemas)), nil
	}
	if t.sql != "" {
		return &llm.Reply{Calls: []llm.Call{g.tableCall(t.sql, t.save)}}, nil
	}
	return g.draftQuery(ctx, "", ask)
}

var (
	overviewWords = strings.Fields(`summarise summarize describe overview columns sheets tabs workbook spreadsheet contain`)
	hintWords     = strings.Fields(`day month first dates decimal comma commas point points`)
)

// onlyWords reports whether the request holds no more than the table's path, some words and those of a text.
func (g *Guide) onlyWords(vocabulary []string, more string) bool {
	return len(without(termsOf(g.request), g.table.path+" "+more+" "+strings.Join(vocabulary, " "))) == 0
}

func tableNames(schemas []sheetapi.Schema) (names string) {
	for _, schema := range schemas {
		names += schema.Table + " "
	}
	return names
}

// mentions reports whether the request, apart from the table's path, has every word of a name.
func (g *Guide) mentions(name string) bool {
	request := strings.ReplaceAll(strings.ToLower(g.request), strings.ToLower(path.Base(g.table.path)), "")
	if g.table.save != "" {
		request = strings.ReplaceAll(request, strings.ToLower(g.table.save), "")
	}
	wanted := termsOf(strings.ReplaceAll(name, "_", " "))
	return len(wanted) > 0 && len(without(wanted, request)) == 0
}

// sheetsMeant gives the sheets that the request names, or else all.
func (g *Guide) sheetsMeant() []sheetapi.Schema {
	if named := xslices.Filter(g.table.schemas, func(one sheetapi.Schema) bool { return g.mentions(one.Table) }); len(named) > 0 {
		return named
	}
	return g.table.schemas
}

// convert saves whole sheets, each in a file of its own.
func (g *Guide) convert() *llm.Reply {
	var reply llm.Reply
	sheets, ending := g.sheetsMeant(), path.Ext(g.table.save)
	taken := map[string]bool{}
	for i, sheet := range sheets {
		target := g.table.save
		if len(sheets) > 1 {
			stem := strings.TrimSuffix(target, ending) + "-" + strings.Join(wordPattern.FindAllString(sheet.Table, -1), "-")
			for taken[strings.ToLower(stem)] {
				stem += fmt.Sprint("-", i+1)
			}
			target, taken[strings.ToLower(stem)] = stem+ending, true
		}
		reply.Calls = append(reply.Calls, g.tableCall("SELECT * FROM "+quoted(sheet.Table), target))
	}
	return &reply
}

// hints keeps what the user has already said of this table, so that it is not asked again.
func (g *Guide) hints() sheetapi.Hints {
	hints := g.hintsGiven()
	if g.queried.Path == g.table.path {
		hints.Dates, hints.Decimal = cmp.Or(hints.Dates, g.queried.Dates), cmp.Or(hints.Decimal, g.queried.Decimal)
	}
	return hints
}

func (g *Guide) hintsGiven() (hints sheetapi.Hints) {
	for _, hint := range [][3]string{{"day first", "dmy"}, {"month first", "mdy"}, {"decimal comma", "", "comma"}, {"decimal point", "", "point"}} {
		if strings.Contains(strings.ToLower(g.request), hint[0]) {
			hints.Dates, hints.Decimal = cmp.Or(hints.Dates, hint[1]), cmp.Or(hints.Decimal, hint[2])
		}
	}
	return hints
}

// draws is false without a page, where a chart can only be saved.
func (g *Guide) draws() bool {
	chart, _ := g.tools.Lookup(chartTool)
	return g.table.chart != "" && chart.Requires == tool.HasPage
}

func (g *Guide) tableCall(sql, save string) llm.Call {
	name, kind := queryTool, ""
	if g.draws() {
		name, kind = chartTool, g.table.chart
	}
	hints := g.hints()
	return callWith(name, "path", g.table.path, "sql", sql, "kind", kind, "save", save, "dates", hints.Dates, "decimal", hints.Decimal)
}

// callWith is call without the arguments that are empty.
func callWith(name string, pairs ...string) llm.Call {
	var given []string
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			given = append(given, pairs[i], pairs[i+1])
		}
	}
	return call(name, given...)
}

// followQuery answers from a call's result, or has the query corrected.
func (g *Guide) followQuery(ctx context.Context, since []transcript.Entry, ask Ask) (*llm.Reply, error) {
	t, result := &g.table, since[len(since)-1]
	switch {
	case g.refused:
		return g.reports(refusedReply), nil
	// Another query would only step round a column that can be read in two ways.
	case !result.OK && strings.Contains(result.Text, " is ambiguous: "):
		doubt, _, _ := strings.Cut(firstLine(result.Text), " Ask the user")
		return g.reports(doubt + "\n\n" + doubtReply), nil
	case t.asked == 0 && (failures(since) > 0 || t.save != ""):
		return g.reports(outcomes(since)), nil
	case !result.OK && t.asked < maxQueryDrafts:
		return g.draftQuery(ctx, result.Text, ask)
	case !result.OK:
		return g.reports(fmt.Sprintf(noQueryReply, t.path, "\n\n"+text.Fenced(result.Text))), nil
	case t.save != "":
		return g.reports(outcomes(since[len(since)-1:])), nil
	}
	rows, err := g.rowsOf(ctx, t.sql)
	switch {
	case err != nil:
		return g.reports(err.Error()), ctx.Err()
	case isEmpty(rows) && t.asked == 1:
		return g.draftQuery(ctx, noRowsFault, ask)
	case g.draws():
		return g.reports(fmt.Sprintf(chartReply, t.chart, escaped(strings.Join(rows.Columns[1:], ", ")), escaped(rows.Columns[0]), t.path) + notesOf(rows)), nil
	case t.chart != "":
		return g.reports(noChartReply + "\n\n" + figures(t.path, rows)), nil
	}
	return g.reports(figures(t.path, rows)), nil
}

// rowsOf gives the cells themselves, of which a tool's result holds only the text.
func (g *Guide) rowsOf(ctx context.Context, sql string) (sheetapi.Result, error) {
	return g.env.QueryFile(ctx, g.table.path, sheetapi.Query{SQL: sql, Count: maxShownRows, Coverage: !g.draws(), Hints: g.hints()})
}

// outcomes passes on what the calls said, without the rows that a saved result shows the model.
func outcomes(entries []transcript.Entry) string {
	var said []string
	for _, entry := range entries {
		if entry.Kind != transcript.Result {
			continue
		}
		outcome := firstLine(entry.Text)
		if end := strings.LastIndex(outcome, ". "); entry.OK && end > 0 {
			outcome = outcome[:end+1]
		}
		said = append(said, escaped(outcome))
	}
	return strings.Join(said, "\n\n")
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
