package tool

import (
	"context"
	"fmt"
	"strings"

	"alcove/internal/policy"
	"alcove/internal/sheet/sheetapi"
)

// queryRows is the most rows that a query shows, however large the budget.
const queryRows = 200

var queryTool = Tool{
	Name:        "query",
	Aliases:     []string{"sql", "runsql", "sqlquery", "runquery"},
	Description: "SQLite, for all arithmetic. Tables: 'a.csv', 'b.xlsx#Sheet', 'm/*.json'; or path's sheets, the first is data. save: x.csv, b.xlsx#New.",
	Brief:       "SQL on a spreadsheet",
	Params: []Param{
		optionalPathParam, sqlParam,
		saveParam, datesParam, decimalParam, encodingParam, querySheetParam,
	},
	Example:     `{"sql": "select region, sum(amount) from 'sales.xlsx' group by region"}`,
	Effect:      AsPlanned,
	Lenient:     true,
	Show:        showQuery("Query", "table"),
	HeadingFrom: 1,
	Planner:     planQuery,
}

func planQuery(ctx context.Context, env *Env, args Args) (Plan, error) {
	tables, err := env.findTables(ctx, args)
	if err != nil {
		return Plan{}, err
	}
	if args.String("save") != "" {
		return env.planSave(ctx, tables, args)
	}
	return Plan{Title: "Query " + tables.name(), Needs: env.needsToQuery(tables), Reads: tables.files, Apply: func(ctx context.Context) (Result, error) {
		reply, err := env.query(ctx, tables, args, sheetapi.Query{Count: queryRows})
		if err != nil {
			return Result{}, err
		}
		shown, count := showResult(reply, env.Budget)
		if count < reply.Total {
			shown += fmt.Sprintf("\nFor the next rows, skip these %d with limit and offset. Or group them, or give save a .csv path for all.", count)
		}
		return Result{Text: shown}, nil
	}}, nil
}

// needsToShow is what showing a file's content takes, beyond leave to read the folder.
func (e *Env) needsToShow(path string) []policy.Need {
	if e.Withheld(path) {
		return []policy.Need{secretNeed(path)}
	}
	return nil
}

// showResult spells a result within the budget, with its true total, and says how many rows that shows.
func showResult(reply sheetapi.Result, budget int) (shown string, count int) {
	notes := noteLines(reply.Notes, budget/3)
	header, cut := rowLines([][]string{reply.Columns}, budget/2)
	lines, clipped := rowLines(reply.Page.Rows, budget-len(notes)-len(header[0])-pageFraming)
	shown = counted(reply.Total, "row")
	if len(lines) < reply.Total {
		shown = fmt.Sprintf("The first %d of %s", len(lines), shown)
	}
	shown += ":\n" + strings.Join(append(header, lines...), "\n") + "\n"
	if cut || clipped {
		shown += clippedRows
	}
	return strings.TrimSuffix(shown+notes, "\n"), len(lines)
}
