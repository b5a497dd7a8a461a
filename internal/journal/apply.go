package journal

import (
	"context"
	"errors"
	"fmt"
	"path"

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
	// Twin is the other end of a move. Undo keeps the two together.
	Twin string
}

// Apply makes changes in order, as part of a turn, creating missing parents. It stops at the first failure
// and says how many were made. A directory that turns out not to be empty is kept, which is no failure.
func (j *Journal) Apply(ctx context.Context, turnID string, changes []Change) (made int, err error) {
	var bytes int64
	blobs := map[string]bool{}
	for _, change := range changes {
		if workspace.IsGit(change.Path) {
			return 0, fmt.Errorf("%s: %w", change.Path, workspace.ErrGit)
		}
		for _, version := range []Version{change.Before, change.After} {
			if !blobs[version.Hash] {
				blobs[version.Hash] = true
				bytes += version.Size
			}
		}
	}
	err = j.exclusively(ctx, func() error {
		if err := j.reserve(ctx, turnID, bytes); err != nil {
			return err
		}
		earlier, err := j.store.Keys(ctx, j.stepPrefix(turnID))
		if err != nil {
			return err
		}
		batch := batch{Journal: j, turn: turnID, count: len(earlier), kept: map[string]bool{}}
		for _, change := range changes {
			if err := ctx.Err(); err != nil {
				return err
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
	turn  string
	count int             // steps in the turn so far
	kept  map[string]bool // blobs already stored
}

func (b *batch) apply(ctx context.Context, change Change) error {
	old, err := b.expect(ctx, change.Path, change.Before)
	if err != nil {
		return err
	}
	if change.Source != "" {
		if change.Data, err = b.expect(ctx, change.Source, change.After); err != nil {
			return err
		}
	}
	if err := b.keep(ctx, change.Before, old); err != nil {
		return err
	}
	if err := b.keep(ctx, change.After, change.Data); err != nil {
		return err
	}
	if change.Before.Hash == "" {
		err := b.eachMissingParent(ctx, change.Path, func(dir string) error {
			return b.record(ctx, step{Path: dir, After: Directory}, nil)
		})
		if err != nil {
			return err
		}
	}
	err = b.record(ctx, step{change.Path, change.Before, change.After, change.Twin}, change.Data)
	if errors.Is(err, workspace.ErrNotEmpty) {
		return nil
	}
	return err
}

func (b *batch) keep(ctx context.Context, version Version, data []byte) error {
	if !version.IsFile() || b.kept[version.Hash] {
		return nil
	}
	b.kept[version.Hash] = true
	return b.store.Put(ctx, b.blobKey(b.turn, version.Hash), data)
}

func (b *batch) record(ctx context.Context, one step, data []byte) error {
	err := b.write(ctx, intent{Step: one, Key: fmt.Sprintf("%s%08d", b.stepPrefix(b.turn), b.count)}, data)
	if err == nil {
		b.count++
	}
	return err
}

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
