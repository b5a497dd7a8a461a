package journal

import (
	"context"
	"slices"
)

// FileChange is the net effect of one turn on one file.
type FileChange struct {
	Path          string
	Before, After Version
}

// Status is "added", "deleted" or "changed".
func (c FileChange) Status() string {
	switch {
	case !c.Before.IsFile():
		return "added"
	case !c.After.IsFile():
		return "deleted"
	}
	return "changed"
}

// Changes lists the files that a turn really changed, in the order in which it first touched them.
func (j *Journal) Changes(ctx context.Context, turnID string) ([]FileChange, error) {
	steps, err := j.steps(ctx, turnID)
	return netChanges(steps), err
}

func netChanges(steps []step) (changes []FileChange) {
	index := map[string]int{}
	for _, one := range steps {
		if !one.touchesFile() {
			continue
		}
		if _, known := index[one.Path]; !known {
			index[one.Path] = len(changes)
			changes = append(changes, FileChange{Path: one.Path, Before: one.Before})
		}
		changes[index[one.Path]].After = one.After
	}
	return slices.DeleteFunc(changes, func(c FileChange) bool { return c.Before.Hash == c.After.Hash })
}

// Contents gives a file's bytes before and after a turn.
func (j *Journal) Contents(ctx context.Context, turnID string, change FileChange) (before, after []byte, err error) {
	if before, err = j.content(ctx, turnID, change.Before); err == nil {
		after, err = j.content(ctx, turnID, change.After)
	}
	return before, after, err
}

// Standing says where a file is now: "applied", "undone", or "diverged" when it is neither version.
func (j *Journal) Standing(ctx context.Context, change FileChange) string {
	current, _, err := Inspect(ctx, j.files, change.Path)
	switch {
	case err == nil && current.Hash == change.After.Hash:
		return "applied"
	case err == nil && current.Hash == change.Before.Hash:
		return "undone"
	}
	return "diverged"
}
