package tool

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"alcove/internal/policy"
	"alcove/internal/sheet/sheetapi"
)

const (
	maxAppBytes = 512 << 10
	maxAppRows  = sheetapi.MaxPageRows
)

var appTool = Tool{
	Name:        "app",
	Description: "Show a page. It has no network; the result of sql is in window.rows (objects) and window.columns.",
	Brief:       "show a page; no network; data in window.rows",
	Params:      []Param{{Name: "html", Required: true}, optionalPathParam, {Name: "sql", Aliases: sqlParam.Aliases}, titleParam, encodingParam},
	Example:     `{"html": "<script>document.write(window.rows.length)</script>", "path": "sales.xlsx", "sql": "select * from data"}`,
	Effect:      AsPlanned,
	Scopes:      []policy.Scope{policy.Apps},
	Lenient:     true,
	Requires:    HasPage,
	Show:        showAs("Make an app", "play", "title"),
	HeadingFrom: 1,
	Planner:     planApp,
}

func planApp(ctx context.Context, env *Env, args Args) (plan Plan, err error) {
	figure := &Figure{Kind: "app", Title: cmp.Or(args.String("title"), "App"), HTML: args.String("html")}
	if strings.TrimSpace(figure.HTML) == "" || len(figure.HTML) > maxAppBytes {
		return Plan{}, fmt.Errorf("html must hold a page of at most %d KB. Pass data by sql, not in the page", maxAppBytes>>10)
	}
	if figure.SQL = args.String("sql"); figure.SQL == "" && args.String("path") != "" {
		figure.SQL = "select * from data"
	}
	args["sql"] = figure.SQL
	tables, err := env.findTables(ctx, args)
	if err != nil {
		return Plan{}, err
	}
	figure.Path, plan.Needs, plan.Reads = tables.only(), env.needsToQuery(tables), tables.files
	plan.Title = fmt.Sprintf("Show the page %.80q", figure.Title)
	plan.Apply = func(ctx context.Context) (Result, error) {
		var reply sheetapi.Result
		if figure.SQL != "" {
			if reply, err = env.query(ctx, tables, args, sheetapi.Query{Count: maxAppRows, Plain: true}); err != nil {
				return Result{}, err
			}
		}
		if reply.Total > maxAppRows {
			return Result{}, fmt.Errorf("the query gives %d rows, and a page takes at most %d. Use group by, where or limit", reply.Total, maxAppRows)
		}
		result, err := figure.of(reply, "The user now sees the page.", env.Budget)
		if err == nil {
			result.Text += env.tryApp(ctx, *figure)
		}
		return result, cmp.Or(err, ctx.Err())
	}
	return plan, nil
}
