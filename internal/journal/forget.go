package journal

import (
	"context"
	"slices"
)

// Forget drops the turns that changed any path that matches, with their copies of files.
func (j *Journal) Forget(ctx context.Context, matches func(path string) bool) error {
	return j.exclusively(ctx, func() error {
		turns, err := j.turns(ctx)
		if err != nil {
			return err
		}
		for _, one := range turns {
			steps, err := j.steps(ctx, one.ID)
			// A turn without steps failed to write, and may still hold copies.
			if err == nil && (len(steps) == 0 || slices.ContainsFunc(steps, func(s step) bool { return matches(s.Path) })) {
				err = j.drop(ctx, one.ID)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
