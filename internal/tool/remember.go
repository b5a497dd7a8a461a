package tool

import (
	"context"

	"alcove/internal/tool/notes"
)

var rememberTool = Tool{
	Name:        "remember",
	Description: "Keep a short note for later conversations about this project. Changes no file.",
	Brief:       "for later chats",
	Params:      []Param{{Name: "note", Required: true, Aliases: []string{"text", "content", "fact"}}},
	Example:     `{"note": "The user writes dates as day.month.year."}`,
	Effect:      AsPlanned,
	Lenient:     true,
	Private:     true,
	Show:        showAs("Remember", "bookmark", "note"),
	Planner: func(_ context.Context, env *Env, args Args) (Plan, error) {
		return Plan{Apply: func(ctx context.Context) (Result, error) {
			return Result{Text: "Remembered."}, env.Notes.Save(ctx, notes.Note{Text: env.Masks.Text(args.String("note"))})
		}}, nil
	},
}
