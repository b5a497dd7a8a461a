package journal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"strconv"
	"strings"

	"alcove/internal/workspace"
)

// ErrChanged refuses a change that was planned against other bytes than are there now.
var ErrChanged = errors.New("it has changed since this was planned, so it was left alone; read it again")

// Change takes one path from the version that a plan saw to another.
type Change struct {
	Path          string
	Before, After Version
	// Data is the new content, unless Source names a file that holds it.
	Data   []byte
	Source string
	// From makes the change a move to Path, which needs no versions. For a directory, After is that of a
	// directory, and Holds lists the files in it by their paths below it.
	From  string
	Holds []string

	twin string
}

// Apply makes changes in order, as part of a turn, creating missing parents. It stops at the first failure
// and says how many were made. A directory that turns out not to be empty is kept, which is no failure.
// A file that cannot be renamed is copied and deleted; for a directory that is workspace.ErrCannotRename.
func (j *Journal) Apply(ctx context.Context, turnID string, changes []Change) (made int, err error) {
	return j.applyAs(ctx, turn{ID: turnID}, changes)
}

// ApplyMinor is Apply for frequent acts such as an editor's saves, which must not crowd out other turns.
func (j *Journal) ApplyMinor(ctx context.Context, turnID string, changes []Change) (made int, err error) {
	return j.applyAs(ctx, turn{ID: turnID, Minor: true}, changes)
}

func (j *Journal) applyAs(ctx context.Context, head turn, changes []Change) (made int, err error) {
	for _, change := range changes {
		for _, name := range []string{change.Path, change.From} {
			if workspace.IsGit(name) {
				return 0, fmt.Errorf("%s: %w", name, workspace.ErrGit)
			}
		}
	}
	err = j.exclusively(ctx, func() error {
		batch, err := j.newBatch(ctx, head, changes)
		if err != nil {
			return err
		}
		for made < len(changes) {
			if err := ctx.Err(); err != nil {
				return err
			}
			change := changes[made]
			if change.From != "" {
				moved, err := batch.moveAll(ctx, independentMoves(changes[made:]))
				if made += moved; err != nil {
					return err
				}
				continue
			}
			if err := batch.apply(context.WithoutCancel(ctx), change); err != nil {
				return fmt.Errorf("%s: %w", change.Path, err)
			}
			made++
		}
		return nil
	})
	return made, err
}

// batch is one call of Apply.
type batch struct {
	*Journal
	turn     turn
	count    int             // the number of the next step; a Create that failed in part leaves gaps
	kept     map[string]bool // the keys of blobs already stored
	due      int64           // bytes for which room has yet to be made
	reserved bool
}

func (j *Journal) newBatch(ctx context.Context, head turn, changes []Change) (*batch, error) {
	b, turnID := &batch{Journal: j, turn: head, kept: map[string]bool{}}, head.ID
	keys, err := j.store.Keys(ctx, j.dataPrefix(turnID))
	for _, key := range keys {
		b.kept[key] = true
		if number, err := strconv.Atoi(strings.TrimPrefix(key, j.stepPrefix(turnID))); err == nil {
			b.count = number + 1
		}
	}
	counted := maps.Clone(b.kept)
	for _, change := range changes {
		for _, version := range []Version{change.Before, change.After} {
			if key := j.blobKey(turnID, version.Hash); !counted[key] {
				counted[key], b.due = true, b.due+version.Size
			}
		}
	}
	return b, err
}

func (b *batch) apply(ctx context.Context, change Change) error {
	current, old, err := Inspect(ctx, b.files, change.Path)
	if err != nil {
		return err
	}
	if current.Hash != change.Before.Hash {
		return ErrChanged
	}
	change.Before = current // the mode and the time may be newer than the plan
	if change.Source != "" {
		if change.Data, err = b.expect(ctx, change.Source, change.After); err != nil {
			return err
		}
	}
	// Only now, so that a stale change costs no older turn its place.
	if err := b.makeRoom(ctx); err != nil {
		return err
	}
	if err := b.keep(ctx, change.Before, old); err != nil {
		return err
	}
	if err := b.keep(ctx, change.After, change.Data); err != nil {
		return err
	}
	if change.Before.Hash == "" {
		if err := b.makeParents(ctx, change.Path); err != nil {
			return err
		}
	}
	err = b.record(ctx, step{Path: change.Path, Before: change.Before, After: change.After, Twin: change.twin}, change.Data)
	if errors.Is(err, workspace.ErrNotEmpty) {
		return nil
	}
	return err
}

func (b *batch) makeRoom(ctx context.Context) error {
	if b.reserved && b.due == 0 {
		return nil
	}
	err := b.reserve(ctx, b.turn, b.due)
	if err == nil {
		b.reserved, b.due = true, 0
	}
	return err
}

func (b *batch) makeParents(ctx context.Context, name string) error {
	return b.eachMissingParent(ctx, name, func(dir string) error {
		return b.record(ctx, step{Path: dir, After: Directory(0)}, nil)
	})
}

func (b *batch) keep(ctx context.Context, version Version, data []byte) error {
	key := b.blobKey(b.turn.ID, version.Hash)
	if !version.IsFile() || b.kept[key] {
		return nil
	}
	b.kept[key] = true
	return b.store.Put(ctx, key, data)
}

func (b *batch) record(ctx context.Context, one step, data []byte) error {
	err := b.write(ctx, intent{Step: one, Key: b.nextKey()}, data)
	if err == nil {
		b.count++
	}
	return err
}

func (b *batch) nextKey() string { return b.stepKey(b.turn.ID, b.count) }

// expect reads a path that must still be at the given version.
func (j *Journal) expect(ctx context.Context, name string, wanted Version) ([]byte, error) {
	current, data, err := Inspect(ctx, j.files, name)
	if err == nil && current.Hash != wanted.Hash {
		err = ErrChanged
	}
	return data, err
}

// eachMissingParent calls create for the absent directories above name, outermost first.
func (j *Journal) eachMissingParent(ctx context.Context, name string, create func(dir string) error) error {
	parent := path.Dir(name)
	if parent == "." {
		return nil
	}
	if _, err := j.files.Stat(ctx, parent); !errors.Is(err, workspace.ErrNotFound) {
		return err
	}
	if err := j.eachMissingParent(ctx, parent, create); err != nil {
		return err
	}
	return create(parent)
}
