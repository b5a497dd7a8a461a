package journal

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"
	"sync"

	"alcove/internal/workspace"
)

// Create makes new files and directories as part of a minor turn, and gives each change's failure or nil.
// It is as safe as Apply, but waits for the store a few times in all instead of several times a file.
// Nothing is replaced, so one failure need not stop the others.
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
	todo     []newEntry // parents first
	failures []error
}

type newEntry struct {
	step
	data  []byte
	index int // among the changes, or -1 for a parent that they imply
}

func (c *creation) plan(ctx context.Context, changes []Change) {
	known := map[string]bool{} // directories that are there, or will be
	addParent := func(dir string) error {
		if !known[dir] {
			known[dir], c.todo = true, append(c.todo, newEntry{step{Path: dir, After: Directory(0)}, nil, -1})
		}
		return nil
	}
	for i, change := range changes {
		parent := path.Dir(change.Path)
		if workspace.IsGit(change.Path) {
			c.failures[i] = workspace.ErrGit
		} else if !known[parent] {
			c.failures[i] = c.eachMissingParent(ctx, change.Path, addParent)
		}
		if c.failures[i] == nil {
			known[parent], known[change.Path] = true, !change.After.IsFile()
			c.todo = append(c.todo, newEntry{step{Path: change.Path, After: change.After}, change.Data, i})
		}
	}
}

func (c *creation) keepAll(ctx context.Context) error {
	if len(c.todo) == 0 {
		return nil
	}
	if err := c.reserve(ctx, c.turn, c.due); err != nil {
		return err
	}
	var fresh []newEntry
	for _, entry := range c.todo {
		if key := c.blobKey(c.turn.ID, entry.After.Hash); entry.After.IsFile() && !c.kept[key] {
			c.kept[key], fresh = true, append(fresh, entry)
		}
	}
	return together(len(fresh), func(i int) error {
		return c.store.Put(ctx, c.blobKey(c.turn.ID, fresh[i].After.Hash), fresh[i].data)
	})
}

// run makes entries up to the first failure, which it takes off the list with all that lies in it.
func (c *creation) run(ctx context.Context) {
	made, err := c.writeAll(ctx)
	if c.todo = c.todo[made:]; err == nil {
		return
	}
	failed := c.todo[0]
	if !failed.After.IsFile() && errors.Is(err, ErrChanged) {
		if info, err := c.files.Stat(ctx, failed.Path); err == nil && info.Kind == workspace.Dir {
			c.todo = c.todo[1:]
			return
		}
	}
	var rest []newEntry
	for i, entry := range c.todo {
		if i > 0 && (failed.After.IsFile() || !strings.HasPrefix(entry.Path, failed.Path+"/")) {
			rest = append(rest, entry)
		} else if entry.index >= 0 {
			c.failures[entry.index] = err
		}
	}
	c.todo = rest
}

// writeAll is write for many steps under one intent. They are taken in turn, since a disk may know two names as one.
func (c *creation) writeAll(ctx context.Context) (made int, err error) {
	plans := make([]intent, len(c.todo))
	for i, entry := range c.todo {
		plans[i] = intent{Step: entry.step, Key: c.nextKey()}
		c.count++
	}
	if err := c.intend(ctx, intent{Step: plans[0].Step, Key: plans[0].Key, Then: plans[1:]}); err != nil {
		return 0, err
	}
	for ; made < len(plans); made++ {
		if _, err = c.expect(ctx, plans[made].Step.Path, Version{}); err != nil {
			break
		}
		if err := c.put(ctx, plans[made].Step, c.todo[made].data); err != nil {
			_ = c.resolve(ctx, plans[:made+1])
			return made, err
		}
	}
	// As in write, the intent stands in for whatever cannot be recorded now.
	_ = c.conclude(ctx, plans[:made]...)
	return made, err
}

// together runs count calls of the store at once, which lets it put them on disk in one go.
func together(count int, call func(i int) error) error {
	failures := make([]error, count)
	var calls sync.WaitGroup
	for i := range count {
		calls.Go(func() { failures[i] = call(i) })
	}
	calls.Wait()
	return cmp.Or(failures...)
}
