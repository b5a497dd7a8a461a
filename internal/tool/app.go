package tool

import (
	"cmp"
	"context"
	"errors"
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
	Guided:      WhenCued,
	Show:        showAs("Make an app", "play", "title"),
	HeadingFrom: 1,
	Planner:     planApp,
}

func planApp(ctx context.Context, env *Env, args Args) (plan Plan, err error) {
	figure := &Figure{Kind: "app", Title: cmp.Or(args.String("title"), "App"), HTML: args.String("html")}
	switch {
	case strings.TrimSpace(figure.HTML) == "" || len(figure.HTML) > maxAppBytes:
		return Plan{}, fmt.Errorf("html must hold a page of at most %d KB. Pass data by path and sql, not in the page", maxAppBytes>>10)
	case args.String("path") != "":
		if figure.Path, _, err = env.locate(ctx, args.String("path")); err != nil {
			return Plan{}, err
		}
		figure.SQL = cmp.Or(args.String("sql"), "select * from data")
		args["sql"], plan.Needs = figure.SQL, env.needsToShow(figure.Path)
	case args.String("sql") != "":
		return Plan{}, errors.New("path is missing: sql needs a workbook or CSV file to run on")
	}
	plan.Title = fmt.Sprintf("Show the page %.80q", figure.Title)
	plan.Apply = func(ctx context.Context) (Result, error) {
		var reply sheetapi.Result
		if figure.Path != "" {
			if reply, err = env.query(ctx, figure.Path, args, sheetapi.Query{Count: maxAppRows, Plain: true}); err != nil {
				return Result{}, err
			}
		}
		if reply.Total > maxAppRows {
			return Result{}, fmt.Errorf("the query gives %d rows, and a page takes at most %d. Use group by, where or limit", reply.Total, maxAppRows)
		}
		return figure.of(reply, "The user now sees the page.", env.Budget)
	}
	return plan, nil
}
