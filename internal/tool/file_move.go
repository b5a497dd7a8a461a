package tool

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// move applies a job whose action is move.
func (j *fileJob) move(ctx context.Context) (result Result, err error) {
	if err := j.checkShown(ctx); err != nil {
		return Result{}, err
	}
	var moved int
	if workspace.Fold(j.to) == workspace.Fold(j.from) && j.exists(ctx, j.to) {
		moved, err = j.respell(ctx)
	} else {
		moved, err = j.relocate(ctx, j.from, j.to)
	}
	if err != nil && moved == 0 {
		return Result{}, fmt.Errorf("nothing was moved: %w", err)
	}
	for _, diff := range j.diffs {
		if err == nil || j.exists(ctx, diff.Path) {
			result.Diffs = append(result.Diffs, j.env.Redacted(diff))
		}
	}
	if err != nil {
		return result, fmt.Errorf("stopped part-way, with %d of %d files moved to %s: %w", moved, len(j.files), j.to, err)
	}
	result.Text = j.report(ctx).Text
	return result, nil
}

// checkShown refuses a move whose file is no longer what the user approved by its content.
func (j *fileJob) checkShown(ctx context.Context) error {
	for _, shown := range j.shown {
		if now, _, err := journal.Inspect(ctx, j.env.Files, shown.Path); err != nil || now.Hash != shown.Before.Hash {
			return fmt.Errorf("nothing was changed: %s: %w", shown.Path, journal.ErrChanged)
		}
	}
	return nil
}

func (j *fileJob) exists(ctx context.Context, name string) bool {
	return workspace.Exists(context.WithoutCancel(ctx), j.env.Files, name)
}

// between is a third name for the job's source.
func (j *fileJob) between() string {
	return path.Join(path.Dir(j.from), "renaming-"+j.env.Turn+"-"+path.Base(j.from))
}

// respell goes by a third name, on a disk that takes the new name for the old one.
func (j *fileJob) respell(ctx context.Context) (moved int, err error) {
	ctx = context.WithoutCancel(ctx)
	between := j.between()
	if moved, err = j.relocate(ctx, j.from, between); err == nil && j.exists(ctx, j.to) {
		err = fmt.Errorf("%s holds entries that Alcove cannot move, so it was not renamed", j.from)
	} else if err == nil {
		if _, err = j.relocate(ctx, between, j.to); err == nil {
			return moved, nil
		}
	}
	if !j.exists(ctx, between) {
		return 0, err
	}
	if _, stuck := j.relocate(ctx, between, j.from); stuck != nil {
		return moved, fmt.Errorf("%w; some of it is now at %s, and undo brings it back", err, between)
	}
	return 0, err
}

// relocate moves the job's entries, which now lie at from, and counts the files moved. A directory goes whole
// where the back end can do that, and otherwise file by file.
func (j *fileJob) relocate(ctx context.Context, from, to string) (moved int, err error) {
	apply := func(changes ...journal.Change) (int, error) { return j.env.Journal.Apply(ctx, j.env.Turn, changes) }
	if len(j.dirs) == 0 {
		return apply(journal.Change{Path: to, From: from})
	}
	whole := journal.Change{Path: to, From: from, After: journal.Directory(0)}
	for _, file := range j.files {
		whole.Holds = append(whole.Holds, strings.TrimPrefix(file, j.from+"/"))
	}
	if _, err := apply(whole); err == nil {
		return len(j.files), nil
	} else if !errors.Is(err, workspace.ErrCannotRename) {
		return 0, err
	}
	steps := j.stepByStep(ctx, from, to)
	made, err := apply(steps...)
	creations := len(steps) - len(j.files) - len(j.dirs)
	return min(max(made-creations, 0), len(j.files)), err
}

// stepByStep makes the new directories, moves each file, and removes the old directories.
func (j *fileJob) stepByStep(ctx context.Context, from, to string) []journal.Change {
	var moves, creations, removals []journal.Change
	for _, file := range j.files {
		below := strings.TrimPrefix(file, j.from)
		moves = append(moves, journal.Change{Path: to + below, From: from + below})
	}
	for _, dir := range j.dirs {
		below := strings.TrimPrefix(dir.Path, j.from)
		removals = append(removals, journal.Change{Path: from + below, Before: dir.Before})
		if to != j.from || !j.exists(ctx, to+below) { // on the way back, some are still there
			creations = append(creations, journal.Change{Path: to + below, After: dir.Before})
		}
	}
	slices.Reverse(creations)
	return slices.Concat(creations, moves, removals)
}
