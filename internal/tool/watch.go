package tool

import (
	"context"

	"alcove/internal/automation"
	"alcove/internal/policy"
	"alcove/internal/workspace"
)

var watchTool = Tool{
	Name:        "watch",
	Aliases:     []string{"watchfolder", "watchdirectory", "monitor"},
	Description: "Watch a folder: workbooks become CSV in destination, other files are copied. Or run prompt on each. pattern: like *.xlsx",
	Brief:       "keep turning a folder's workbooks into CSV",
	Params: []Param{
		{Name: "source", Required: true, Aliases: []string{"path", "from", "src", "folder", "dir", "directory", "input"}},
		{Name: "destination", Aliases: []string{"to", "dest", "dst", "target", "output"}},
		{Name: "pattern", Aliases: []string{"glob", "filter", "include"}},
		{Name: "prompt"},
		{Name: "script", Description: "file or skill to run on each", Advanced: true, Advised: true, Aliases: []string{"skill", "scriptpath"}},
	},
	Example:  `{"source": "inbox", "destination": "outbox"}`,
	Effect:   AsPlanned,
	Scopes:   []policy.Scope{policy.Automations},
	Lenient:  true,
	Requires: HasAutomations,
	Show:     showAs("Watch", "eye", "source"),
	Planner: func(ctx context.Context, env *Env, args Args) (Plan, error) {
		plan, err := env.planAutomation(ctx, automation.Order{
			Kind: automation.Watch, Source: args.String("source"), Destination: args.String("destination"),
			Pattern: args.String("pattern"), Prompt: args.String("prompt"), Script: args.String("script"),
		})
		source, _ := workspace.CleanIn(env.Files, args.String("source"))
		if start := plan.Apply; err == nil && workspace.HidesNames(env.Files, source) {
			plan.Apply = func(ctx context.Context) (Result, error) {
				result, err := start(ctx)
				result.Text += "\n" + workspace.HiddenNote
				return result, err
			}
		}
		return plan, err
	},
}
