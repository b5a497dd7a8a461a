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
	Params:      []Param{pathParam, {Name: "after"}, {Name: "text", Required: true, Aliases: []string{"content", "contents"}}, trackedParam, commentParam},
	Example:     `{"path": "todo.md", "text": "- call the bank"}`,
	Private:     true,
	Show:        showAs("Append to", "pencil", "path"),
	Revises:     true,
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
	if file.word != nil {
		return env.appendToWord(ctx, file, args)
	}
	if err := refuseWordOptions(file, args); err != nil {
		return Plan{}, err
	}
	var edited text.Edited
	if after := args.String("after"); strings.TrimSpace(after) == "" {
		edited, err = file.Append(args.String("text"))
	} else {
		edited, err = file.InsertAfter(file.markers.Spell(after), args.String("text"))
	}
	if err != nil {
		return Plan{}, env.explainAnchor(file, err)
	}
	return env.planText(ctx, "Add to "+file.path, file, edited.Raw, func(updated textFile) Result {
		return env.reportEdit(file, updated, edited)
	})
}

func (e *Env) explainAnchor(file textFile, err error) error {
	if several, ok := errors.AsType[*text.AmbiguousError](err); ok {
		return fmt.Errorf("after matches %d lines of %s. Give the line above it too", several.Count, file.path)
	}
	return e.explainMiss(file, "after", err)
}
