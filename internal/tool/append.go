package tool

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/workspace/text"
)

// Small models that add a line with edit tend to drop the line that they anchor it to. This tool cannot.
var appendTool = Tool{
	Name:        "append",
	Aliases:     []string{"appendfile", "appendtofile"},
	Description: "Add new lines to a file: below the line given as after, or else at the end.",
	Brief:       "add new lines to a file, after an existing line or at the end",
	Params:      []Param{pathParam, {Name: "after"}, {Name: "text", Required: true, Aliases: []string{"content", "contents"}}},
	Example:     `{"path": "todo.md", "text": "- call the bank"}`,
	Guided:      Always,
	Private:     true,
	Show:        showAs("Append to", "pencil", "path"),
	Planner:     planAppend,
}

func planAppend(ctx context.Context, env *Env, args Args) (Plan, error) {
	if err := env.refuseGit(args.String("path")); err != nil {
		return Plan{}, err
	}
	file, err := env.openToEdit(ctx, args.String("path"), "", args.String("after"))
	if err != nil {
		return Plan{}, err
	}
	var edited text.Edited
	if after := args.String("after"); strings.TrimSpace(after) == "" {
		edited, err = file.Append(args.String("text"))
	} else {
		edited, err = file.InsertAfter(file.markers.Spell(after), args.String("text"))
	}
	if several, ok := errors.AsType[*text.AmbiguousError](err); ok {
		return Plan{}, fmt.Errorf("after matches %d lines of %s. Give the line above it too", several.Count, file.path)
	}
	if err != nil {
		return Plan{}, env.explainMiss(file, "after", err)
	}
	return env.planText(ctx, "Add to "+file.path, file, edited.Raw, func(updated textFile) Result {
		return env.reportEdit(file, updated, edited)
	})
}
