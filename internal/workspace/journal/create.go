package journal

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"alcove/internal/workspace"
)

// Create makes new files and directories as part of a minor turn, and gives each change's failure or nil.
// Nothing is replaced, so unlike Apply it need not stop at a failure.
func (j *Journal) Create(ctx context.Context, turnID string, changes []Change) []error {
	job := creation{failures: make([]error, len(changes))}
	err := j.exclusively(ctx, func() (err error) {
		if job.batch, err = j.newBatch(ctx, turn{ID: turnID, Minor: true}, changes); err != nil {
			return err
		}
		job.plan(ctx, changes)
		if err := job.keepAll(ctx); err != nil {
			return err
		}
		for len(job.todo) > 0 {
			job.run(context.WithoutCancel(ctx))
		}
		return nil
	})
	for i := 0; err != nil && i < len(changes); i++ {
		job.failures[i] = err
	}
	return job.failures
}

// creation is one call of Create.
type creation struct {
	*batch
	todo     []write // parents first
	failures []error
}

func (c *creation) plan(ctx context.Context, changes []Change) {
	known := map[string]bool{}
	for i, change := range changes {
		if workspace.IsGit(change.Path) {
			c.failures[i] = workspace.ErrGit
		} else if c.todo, c.failures[i] = c.withParents(ctx, c.todo, change.Path, known); c.failures[i] == nil {
			known[change.Path] = !change.After.IsFile()
			c.todo = append(c.todo, write{intent{Step: step{Path: change.Path, After: change.After}}, change.Data, i})
		}
	}
}

func (c *creation) keepAll(ctx context.Context) error {
	if len(c.todo) == 0 {
		return nil
	}
	blobs := map[string][]byte{}
	for _, entry := range c.todo {
		blobs[entry.Step.After.Hash] = entry.data
	}
	return c.keep(ctx, blobs)
}

// run makes entries up to the first failure, which it takes off the list with all that lies in it.
// They are taken one at a time, since their names are not known to differ.
func (c *creation) run(ctx context.Context) {
	var made int
	var failure error
	err := c.writeAll(ctx, c.numbered(c.todo), 1, func(_ write, err error) bool {
		if failure = err; err == nil {
			made++
		}
		return err == nil
	})
	if c.todo, err = c.todo[made:], cmp.Or(err, failure); err == nil {
		return
	}
	failed := c.todo[0].Step
	if !failed.After.IsFile() && errors.Is(err, ErrChanged) {
		if info, err := c.files.Stat(ctx, failed.Path); err == nil && info.Kind == workspace.Dir {
			c.todo = c.todo[1:]
			return
		}
	}
	var rest []write
	for i, entry := range c.todo {
		if i > 0 && (failed.After.IsFile() || !strings.HasPrefix(entry.Step.Path, failed.Path+"/")) {
			rest = append(rest, entry)
		} else if entry.index != noChange {
			c.failures[entry.index] = err
		}
	}
	c.todo = rest
}
