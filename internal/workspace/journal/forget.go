package journal

import (
	"context"
	"slices"
)

// Forget drops the changes to paths that match, with their copies of files. What a turn did to other
// paths can still be undone.
func (j *Journal) Forget(ctx context.Context, matches func(path string) bool) error {
	// Undoing a move out of a forgotten path would delete the file and put it nowhere.
	forgotten := func(s step) bool {
		if len(s.Moves) > 0 {
			return slices.ContainsFunc(s.Moves, func(one move) bool { return matches(one.From) || matches(one.To) })
		}
		return matches(s.Path) || s.Twin != "" && s.After.IsFile() && matches(s.Twin)
	}
	return j.exclusively(ctx, func() error {
		turns, err := j.turns(ctx)
		for i := 0; err == nil && i < len(turns); i++ {
			err = j.forgetIn(ctx, turns[i], forgotten)
		}
		return err
	})
}

func (j *Journal) forgetIn(ctx context.Context, head turn, forgotten func(step) bool) error {
	steps, err := j.steps(ctx, head.ID)
	if err != nil {
		return err
	}
	// A turn without steps failed to write, and may still hold copies. An undone one must not be redone by halves.
	left := len(slices.DeleteFunc(slices.Clone(steps), forgotten))
	if left == 0 || left < len(steps) && head.Undone && !head.Mixed {
		return j.drop(ctx, head.ID)
	}
	stepKeys, err := j.store.Keys(ctx, j.stepPrefix(head.ID))
	if err != nil {
		return err
	}
	needed := map[string]bool{}
	for i, one := range steps {
		if !forgotten(one) {
			needed[stepKeys[i]] = true
			needed[j.blobKey(head.ID, one.Before.Hash)] = true
			needed[j.blobKey(head.ID, one.After.Hash)] = true
		}
	}
	keys, err := j.store.Keys(ctx, j.dataPrefix(head.ID))
	// Backwards, so that steps go before the bytes they refer to.
	for i := len(keys) - 1; err == nil && i >= 0; i-- {
		if !needed[keys[i]] {
			err = j.store.Delete(ctx, keys[i])
		}
	}
	return err
}
