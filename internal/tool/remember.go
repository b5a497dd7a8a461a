package tool

import (
	"context"

	"alcove/internal/llm"
	"alcove/internal/tool/notes"
)

var rememberTool = Tool{
	ToolSpec: llm.ToolSpec{
		Name:        "remember",
		Description: "Keep a short note for later conversations about this project. Changes no file.",
		Params:      []llm.Param{{Name: "note", Type: llm.String, Required: true}},
	},
	Brief:   "for later chats",
	Example: `{"note": "The user writes dates as day.month.year."}`,
	plan: func(_ context.Context, env *Env, args Args) (Plan, error) {
		return Plan{Apply: func(ctx context.Context) (Result, error) {
			return Result{Text: "Remembered."}, env.Notes.Save(ctx, notes.Note{Text: env.Masks.Text(args.String("note"))})
		}}, nil
	},
}
