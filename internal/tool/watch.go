package tool

import (
	"context"

	"alcove/internal/automation"
	"alcove/internal/llm"
	"alcove/internal/workspace"
)

var watchTool = Tool{
	ToolSpec: llm.ToolSpec{
		Name:        "watch",
		Description: "Watch a folder: workbooks become CSV in destination, other files are copied. Or run prompt on each. pattern: like *.xlsx",
		Params: []llm.Param{
			{Name: "source", Type: llm.String, Required: true},
			{Name: "destination", Type: llm.String},
			{Name: "pattern", Type: llm.String},
			{Name: "prompt", Type: llm.String},
		},
	},
	Brief:   "keep turning a folder's workbooks into CSV",
	Example: `{"source": "inbox", "destination": "outbox"}`,
	plan: func(ctx context.Context, env *Env, args Args) (Plan, error) {
		plan, err := env.planAutomation(ctx, automation.Order{
			Kind: automation.Watch, Source: args.String("source"), Destination: args.String("destination"),
			Pattern: args.String("pattern"), Prompt: args.String("prompt"),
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
