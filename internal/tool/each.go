package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/policy"
	"alcove/internal/tool/each"
)

var eachTool = Tool{
	Name:        "each",
	Aliases:     []string{"foreach", "askeach", "askeachfile"},
	Description: "Ask every matching file one question. Gives a table with quotes.",
	Params: []Param{
		{Name: "glob", Required: true, Aliases: slices.Concat([]string{"path", "pattern", "files"}, pathAliases)},
		{Name: "ask", Required: true, Aliases: []string{"question", "prompt", "query"}},
		{Name: "columns", Description: "comma-separated", Aliases: []string{"fields"}},
		{Name: "save", Description: ".csv or .xlsx", IsPath: true},
		pageParam,
	},
	Example:     `{"glob": "contracts/*.pdf", "ask": "When does it end, and on what notice?", "columns": "end date, notice"}`,
	Effect:      AsPlanned,
	Private:     true,
	AsksModel:   true,
	Show:        showAs("Ask each file", "table", "ask"),
	HeadingFrom: 1,
	Planner:     planEach,
}

const (
	maxEachFiles   = 5000
	maxEachColumns = 12
	maxEachAsk     = 2000
	// A run on another machine is large, and so is asked about, past either of these.
	largeRunFiles  = 20
	largeRunTokens = 50_000
	// tokensAround is what the instructions and the reply add to a file's text.
	tokensAround = 400
)

func planEach(ctx context.Context, env *Env, args Args) (Plan, error) {
	if env.NewRun == nil {
		return Plan{}, errors.New("each needs a model, and there is none here. Use search with ranked")
	}
	ask, columns := strings.TrimSpace(args.String("ask")), columnNames(args.String("columns"))
	if ask == "" || len(ask)+len(args.String("columns")) > maxEachAsk || len(columns) > maxEachColumns {
		return Plan{}, fmt.Errorf("ask takes a question of at most %d characters, and columns at most %d names", maxEachAsk, maxEachColumns)
	}
	var target textFile
	var format string
	var err error
	if args.String("save") != "" {
		if target, format, err = env.saveTarget(ctx, args.String("save")); err != nil {
			return Plan{}, err
		}
	}
	paths, leftOut, err := env.filesToAsk(ctx, args.String("glob"), target.path)
	if err != nil {
		return Plan{}, err
	}
	run, err := env.NewRun(ctx)
	if err != nil {
		return Plan{}, err
	}
	run.Ask, run.Columns, run.Open = env.Masks.Text(ask), columns, env.textToAsk(allScans)
	plan := Plan{Title: fmt.Sprintf("Ask %s: %s", counted(len(paths), "file"), ask), Apply: func(ctx context.Context) (Result, error) {
		table, err := run.Table(ctx, paths)
		result := Result{Table: &table}
		env.Sources = append(env.Sources, paths...)
		if err != nil {
			return result, fmt.Errorf("%w after %d of %d files. The same call goes on from there", err, len(table.Rows), len(paths))
		}
		if result.Text = env.showTable(table, args) + leftOut; target.path != "" {
			result.Then = func(ctx context.Context) (Plan, error) { return env.planSaveTable(ctx, table, target, format) }
		}
		return result, nil
	}}
	if run.Model.Host != "" {
		plan.Needs = env.needsOfLargeRun(ctx, run, paths)
	}
	return plan, ctx.Err()
}

// columnNames takes a JSON list too.
func columnNames(typed string) (names []string) {
	var listed []string
	if json.Unmarshal([]byte(typed), &listed) != nil {
		listed = strings.FieldsFunc(typed, func(r rune) bool { return strings.ContainsRune(",;|\t\n，、", r) })
	}
	for _, name := range listed {
		if name = strings.Join(strings.Fields(name), " "); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// needsOfLargeRun states the most that a run will send. A scan that has yet to be recognised counts as a full page.
func (e *Env) needsOfLargeRun(ctx context.Context, run *each.Run, paths []string) []policy.Need {
	const bytesPerToken, tokensPerScan = 4, 800
	files, tokens, open := 0, 0, e.textToAsk(nil)
	for _, path := range paths {
		if text, err := open(ctx, path); ctx.Err() == nil && (err != nil || run.Recall(ctx, path, text.Text) == nil) {
			files, tokens = files+1, tokens+len(text.Lines)/bytesPerToken+len(text.Scans)*tokensPerScan+tokensAround
		}
	}
	if files <= largeRunFiles && tokens <= largeRunTokens {
		return nil
	}
	size := fmt.Sprintf("%s, about %d thousand tokens, to %s", counted(files, "file"), (tokens+999)/1000, run.Model.Host)
	return []policy.Need{{Scope: policy.LargeRun, Target: size}}
}

func (e *Env) showTable(table each.Table, args Args) string {
	summary := table.Summary()
	pages := table.Pages(max(e.Budget-len(summary)-omissionsRoom-framingRoom, 1))
	page := min(cmp.Or(max(args.Int("page"), 0), 1), len(pages))
	shown := summary + "\n" + pages[page-1]
	if len(pages) > 1 {
		shown += fmt.Sprintf("\nThis is page %d of %d. The user sees the whole table. For another, repeat the call with page.", page, len(pages))
	}
	return shown
}
