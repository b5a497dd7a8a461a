package tool

import (
	"context"

	"alcove/internal/automation"
	"alcove/internal/llm"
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
		return env.planAutomation(ctx, automation.Order{
			Kind: automation.Watch, Source: args.String("source"), Destination: args.String("destination"),
			Pattern: args.String("pattern"), Prompt: args.String("prompt"),
		})
	},
}
