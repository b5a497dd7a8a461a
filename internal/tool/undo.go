package tool

import (
	"context"
	"errors"
	"fmt"

	"alcove/internal/policy"
	"alcove/internal/workspace/journal"
)

// maxUndoDiffs is how many files of an undo are shown with their lines.
const maxUndoDiffs = 50

// A guided model's user can say "undo that". Other models put the old text back with the usual tools.
var undoTool = Tool{
	Name:        "undo",
	Description: "Take back the changes of an earlier turn.",
	Params:      []Param{{Name: "turn", Required: true}},
	Example:     `{"turn": "t1"}`,
	Effect:      AsPlanned,
	Scopes:      []policy.Scope{policy.Change},
	Requires:    HasGuidance,
	Private:     true,
	Show:        func(Args) Display { return Display{Verb: "Undo", Icon: "pencil"} },
	Planner:     planUndo,
}

func planUndo(ctx context.Context, env *Env, args Args) (Plan, error) {
	past, err := env.Journal.Describe(ctx, args.String("turn"))
	if err != nil || len(past.Changes) == 0 {
		return Plan{}, errors.Join(err, errors.New("that turn has no change to undo"))
	}
	var diffs []Diff
	for i, standing := range env.Journal.Standings(ctx, past.Changes) {
		change := past.Changes[i]
		if standing == "diverged" {
			return Plan{}, fmt.Errorf("%s has changed since, so nothing was undone", change.Path)
		}
		back := journal.FileChange{Path: change.Path, Before: change.After, After: change.Before}
		diff := Diff{Path: change.Path, Status: back.Status()}
		if i < maxUndoDiffs && change.MovedFrom+change.MovedTo == "" {
			if before, after, err := env.Journal.Contents(ctx, past.Turn, change); err == nil {
				diff = env.Redacted(env.ReadableDiff(ctx, back, after, before))
			}
		}
		diffs = append(diffs, diff)
	}
	return Plan{Title: "Undo the changes to " + counted(len(diffs), "file"), Diffs: diffs, Apply: func(ctx context.Context) (Result, error) {
		outcome, err := env.Journal.Undo(ctx, journal.Selection{Turn: past.Turn})
		if err == nil && len(outcome.Left) > 0 {
			err = fmt.Errorf("%s was left alone: %s", outcome.Left[0].Path, outcome.Left[0].Why)
		}
		return Result{Text: "Undid the changes to " + Some(outcome.Restored, env.Budget/2) + ".", Diffs: diffs}, err
	}}, nil
}
