package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/sheet/sheetapi"
)

const (
	maxChartRows   = 5000
	maxChartSeries = 12
	maxPieSlices   = 50
	// chartFilesRoom is how many bytes of the text under a chart may name its files.
	chartFilesRoom = 2000
)

var chartTool = Tool{
	Name:        "chart",
	Aliases:     []string{"plot", "graph", "drawchart", "createchart"},
	Description: "Draw a query: labels or x, then numbers. save: .png, .svg.",
	Brief:       "draw a query",
	Params: []Param{
		optionalPathParam, sqlParam,
		{Name: "kind", Required: true, Enum: []string{"bar", "line", "pie", "scatter"}, Aliases: []string{"type", "charttype", "chart"}},
		titleParam, saveParam, datesParam, decimalParam, encodingParam, querySheetParam,
	},
	Example:     `{"path": "sales.xlsx", "sql": "select region, sum(amount) from data group by region", "kind": "bar"}`,
	Effect:      AsPlanned,
	Lenient:     true,
	Requires:    HasPage,
	Show:        showQuery("Chart", "chart"),
	HeadingFrom: 1,
	Planner:     planChart,
}

func planChart(ctx context.Context, env *Env, args Args) (Plan, error) {
	tables, err := env.findTables(ctx, args)
	if err != nil {
		return Plan{}, err
	}
	if args.String("save") != "" {
		return env.planSaveChart(ctx, tables, args)
	}
	return Plan{Title: "Chart " + tables.name(), Needs: env.needsToQuery(tables), Reads: tables.files, Apply: func(ctx context.Context) (Result, error) {
		return env.drawChart(ctx, tables, args, "The user now sees a "+args.String("kind")+" chart.")
	}}, nil
}

// drawChart runs a call's query, and gives a result with its figure.
func (e *Env) drawChart(ctx context.Context, tables queryTables, args Args, confirmation string) (Result, error) {
	kind := args.String("kind")
	reply, err := e.query(ctx, tables, args, sheetapi.Query{Count: maxChartRows, Plain: true, Coverage: true})
	if err != nil {
		return Result{}, err
	}
	if err := cmp.Or(checkShape(kind, reply), checkValues(kind, reply)); err != nil {
		return Result{}, fmt.Errorf("no chart was drawn: %w", err)
	}
	subject := strings.Join(reply.Columns[1:], ", ") + " by " + reply.Columns[0]
	figure := &Figure{Kind: "chart", Chart: kind, Title: cmp.Or(args.String("title"), subject), Path: tables.only(), SQL: args.String("sql")}
	result, err := figure.of(reply, confirmation, e.Budget)
	if err != nil {
		return Result{}, err
	}
	notes, err := figure.layOut(reply)
	if err != nil {
		return Result{}, fmt.Errorf("no chart was drawn: %w", err)
	}
	result.Text = strings.TrimSpace(result.Text + "\n" + noteLines(notes, e.Budget))
	figure.Note = strings.Join(slices.Concat([]string{"From " + cmp.Or(Some(tables.files, chartFilesRoom), "no file") + "."}, reply.Notes, notes), " ")
	return result, nil
}

// layOut gives a chart the rows that it draws, and says how they differ from the query's.
func (f *Figure) layOut(reply sheetapi.Result) (notes []string, err error) {
	switch f.Chart {
	case "bar", "line":
		f.Undated, notes, err = spreadOverTime(f.Chart, &reply)
		f.Rows = figureRows(reply.Page)
	case "scatter":
		blank := func(kinds string) bool { return kinds[0] == sheetapi.KindEmpty || strings.TrimSpace(kinds[1:]) == "" }
		if count := len(reply.Page.Kinds) - len(slices.DeleteFunc(slices.Clone(reply.Page.Kinds), blank)); count > 0 {
			notes = append(notes, "Not drawn, since a point needs two numbers: "+counted(count, "row")+".")
		}
	}
	return notes, err
}

func checkShape(kind string, reply sheetapi.Result) error {
	series, most := len(reply.Columns)-1, maxChartRows
	if kind == "pie" {
		most = maxPieSlices
	}
	switch {
	case series < 1:
		return errors.New("a chart takes a column of labels and then one of numbers, as in: select region, sum(amount) from data group by region")
	case kind == "pie" && series > 1:
		return errors.New("a pie takes just two columns, labels and numbers. Select fewer, or use kind bar")
	case series > maxChartSeries:
		return fmt.Errorf("the query gives %d series, and the limit is %d. Select fewer columns", series, maxChartSeries)
	case reply.Total == 0:
		return errors.New("the query gives no rows. Check its conditions with query")
	case reply.Total > most:
		return fmt.Errorf("the query gives %d rows, and a %s chart takes at most %d. Use group by, where or limit", reply.Total, kind, most)
	}
	return nil
}

// checkValues wants numbers in every series, and in the x of a scatter chart. Empty cells are gaps.
func checkValues(kind string, reply sheetapi.Result) error {
	for column, name := range reply.Columns {
		if column == 0 && kind != "scatter" {
			continue
		}
		numbers := 0
		for i, row := range reply.Page.Rows {
			switch value, is := row[column], reply.Page.Kinds[i][column]; {
			case is == sheetapi.KindEmpty:
			case !isNumber(is, value):
				return fmt.Errorf("column %.60q must hold numbers, but row %d has %.40q. %s", name, i+1, value, numbersAdvice(column))
			case kind == "pie" && strings.HasPrefix(value, "-"):
				return fmt.Errorf("a pie cannot show the negative value %s of %.40q. Use kind bar, or leave such rows out", value, row[0])
			default:
				numbers++
			}
		}
		if numbers == 0 {
			return fmt.Errorf("column %.60q is empty in every row. Select another", name)
		}
	}
	return nil
}

func numbersAdvice(column int) string {
	if column == 0 {
		return "For labels or dates, use kind bar or line"
	}
	return "Select one column of labels first and then only numbers, such as sum(...) or count(*) with group by"
}
