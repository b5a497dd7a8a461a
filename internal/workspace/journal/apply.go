package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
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

	twin  string
	index int // among the changes of the call, or noChange
}

// Apply makes changes in order, as part of a turn, creating missing parents. It stops at the first failure
// and says how many were made; Made tells which. It reports to module.Progress, and a cancel stops it between files.
// A directory that turns out not to be empty is kept, which is no failure.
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
	changes = slices.Clone(changes)
	done := make([]bool, len(changes))
	for i := range changes {
		changes[i].index = i
	}
	err = j.exclusively(ctx, func() error {
		batch, err := j.newBatch(ctx, head, changes)
		if err != nil {
			return err
		}
		progress := newProgress(ctx, len(changes))
		batch.finished = func(index int) {
			if index != noChange {
				done[index], made = true, made+1
				progress.advance()
			}
		}
		return batch.applyAll(ctx, changes)
	})
	if slices.Contains(done[:made], false) {
		err = &gapError{err, done}
	}
	return made, err
}

// gapError is the failure of a change that later ones, which were under way, have overtaken.
type gapError struct {
	error
	done []bool
}

func (e *gapError) Unwrap() error { return e.error }

// Made picks the changes that a call of Apply made, from what it returned. They need not be the first ones.
func Made(changes []Change, made int, err error) (picked []Change) {
	gap, found := errors.AsType[*gapError](err)
	if !found {
		return changes[:made]
	}
	for i, change := range changes {
		if gap.done[i] {
			picked = append(picked, change)
		}
	}
	return picked
}

// batch is one call of Apply.
type batch struct {
	*Journal
	turn     turn
	count    int             // the number of the next step; a run that failed in part leaves gaps
	kept     map[string]bool // the keys of blobs already stored
	due      int64           // bytes for which room has yet to be made
	reserved bool
	finished func(index int) // hears of each change that has been made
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

func (b *batch) applyAll(ctx context.Context, changes []Change) error {
	for len(changes) > 0 {
		run, apply := independentWrites(changes), b.applyWrites
		if changes[0].From != "" {
			run, apply = independentMoves(changes), b.moveAll
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := apply(ctx, run); err != nil {
			return err
		}
		changes = changes[len(run):]
	}
	return nil
}

func (c Change) step() step {
	return step{Path: c.Path, Before: c.Before, After: c.After, Twin: c.twin}
}

func independentWrites(changes []Change) []Change {
	span := newWriteSpan()
	for i, change := range changes {
		if change.From != "" || !span.add(change.step(), change.Source) {
			return changes[:i]
		}
	}
	return changes
}

// applyWrites makes a run of changes, as far as the first that is stale.
func (b *batch) applyWrites(ctx context.Context, changes []Change) error {
	run, stale := b.prepareWrites(ctx, changes)
	return cmp.Or(b.record(ctx, run), stale)
}

// prepareWrites checks changes and stores their bytes. It gives the steps of those that come before its error.
func (b *batch) prepareWrites(ctx context.Context, changes []Change) (run []write, stale error) {
	var wanted, sources []step
	for _, change := range changes {
		if wanted = append(wanted, change.step()); change.Source != "" {
			sources = append(sources, step{Path: change.Source, Before: change.After})
		}
	}
	found, err := b.inspectAll(ctx, append(wanted, sources...))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", changes[0].Path, err)
	}
	copied, directories, blobs := found[len(changes):], map[string]bool{}, map[string][]byte{}
	for i, change := range changes {
		err := found[i].mismatch(change.Before)
		if change.Source != "" {
			change.Data, err = copied[0].data, cmp.Or(err, copied[0].mismatch(change.After))
			copied = copied[1:]
		}
		if err == nil && change.Before.Hash == "" {
			run, err = b.withParents(ctx, run, change.Path, directories)
		}
		if err != nil {
			if len(run) > 0 && change.step().completes(run[len(run)-1].Step) {
				run = run[:len(run)-1]
			}
			stale = fmt.Errorf("%s: %w", change.Path, err)
			break
		}
		change.Before = found[i].Version // the mode and the time may be newer than the plan
		blobs[change.Before.Hash], blobs[change.After.Hash] = found[i].data, change.Data
		directories[change.Path] = change.After.Hash == directoryHash
		run = append(run, write{intent{Step: change.step()}, change.Data, change.index})
	}
	if len(run) == 0 {
		return nil, stale // so that a stale change costs no older turn its place
	}
	if err := b.keep(context.WithoutCancel(ctx), blobs); err != nil {
		return nil, fmt.Errorf("%s: %w", changes[0].Path, err)
	}
	return run, stale
}

// withParents adds to a run the directories that name needs. Known has those that are there, or will be.
func (b *batch) withParents(ctx context.Context, run []write, name string, known map[string]bool) ([]write, error) {
	err := b.eachMissingParent(ctx, name, known, func(dir string) error {
		run = append(run, write{intent{Step: step{Path: dir, After: Directory(0)}}, nil, noChange})
		return nil
	})
	return run, err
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

// keep makes room for the batch, and stores contents by their hashes.
func (b *batch) keep(ctx context.Context, blobs map[string][]byte) error {
	if err := b.makeRoom(ctx); err != nil {
		return err
	}
	var fresh []string
	for hash := range blobs {
		if key := b.blobKey(b.turn.ID, hash); (Version{Hash: hash}).IsFile() && !b.kept[key] {
			b.kept[key], fresh = true, append(fresh, hash)
		}
	}
	return together(len(fresh), func(i int) error { return b.store.Put(ctx, b.blobKey(b.turn.ID, fresh[i]), blobs[fresh[i]]) })
}

// record takes a run as steps of the turn, up to the first failure.
func (b *batch) record(ctx context.Context, run []write) (failure error) {
	err := b.writeAll(ctx, b.numbered(run), lanes, func(one write, err error) bool {
		if err == nil || errors.Is(err, workspace.ErrNotEmpty) {
			b.finished(one.index)
		} else if failure == nil {
			failure = fmt.Errorf("%s: %w", one.Step.Path, err)
		}
		return failure == nil
	})
	return cmp.Or(failure, err)
}

func (b *batch) numbered(run []write) []write {
	for i := range run {
		run[i].Key = b.nextKey()
	}
	return run
}

func (b *batch) nextKey() string {
	b.count++
	return b.stepKey(b.turn.ID, b.count-1)
}

// eachMissingParent calls create for the absent directories above name, outermost first. Known has the directories
// that are there or will be, and is added to.
func (j *Journal) eachMissingParent(ctx context.Context, name string, known map[string]bool, create func(dir string) error) error {
	parent := path.Dir(name)
	if parent == "." || known[parent] {
		return nil
	}
	_, err := j.files.Stat(ctx, parent)
	if errors.Is(err, workspace.ErrNotFound) {
		if err = j.eachMissingParent(ctx, parent, known, create); err == nil {
			err = create(parent)
		}
	}
	known[parent] = err == nil
	return err
}
