package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"alcove/internal/workspace"
)

// move is a rename. No content tells where it stands, as it does for a write, so that is recorded.
type move struct {
	From   string   `json:"from"`
	To     string   `json:"to"`
	Dir    bool     `json:"dir,omitempty"`
	Holds  []string `json:"holds,omitempty"`
	Undone bool     `json:"undone,omitempty"`
}

// ends gives the rename that would change the move's standing: the one that makes it, or takes it back.
func (m move) ends() (source, target string) {
	if m.Undone {
		return m.From, m.To
	}
	return m.To, m.From
}

// files gives the old and new path of each file that is moved.
func (m move) files(yield func(from, to string) bool) {
	if !m.Dir {
		yield(m.From, m.To)
	}
	for _, name := range m.Holds {
		if !yield(m.From+"/"+name, m.To+"/"+name) {
			return
		}
	}
}

// rename is a move in doubt. The size and time of its source tell that from a file made in its place since.
type rename struct {
	Index int   `json:"index"`
	Size  int64 `json:"size"`
	Time  int64 `json:"time"`
}

// independentMoves gives the first moves that share no path, so that each can be judged alone after a crash.
func independentMoves(changes []Change) []Change {
	taken := map[string]bool{}
	for i, change := range changes {
		from, to := sameName(change.From), sameName(change.Path)
		if change.From == "" || i == maxRun || within(taken, from) || within(taken, to) || i > 0 && change.After.Hash == directoryHash {
			return changes[:i]
		}
		taken[from], taken[to] = true, true
	}
	return changes
}

// moveAll makes independent moves, up to the first that fails.
func (b *batch) moveAll(ctx context.Context, changes []Change) (err error) {
	plan, directories := intent{First: true}, map[string]bool{}
	var parents []write
	for i, change := range changes {
		if parents, err = b.withParents(ctx, parents, change.Path, directories); err != nil {
			return fmt.Errorf("%s: %w", change.Path, err)
		}
		one := move{From: change.From, To: change.Path, Dir: change.After.Hash == directoryHash, Holds: change.Holds, Undone: true}
		plan.Step.Moves, plan.Renames = append(plan.Step.Moves, one), append(plan.Renames, rename{Index: i})
	}
	if err := b.makeRoom(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	if err := b.record(ctx, parents); err != nil {
		return err
	}
	plan.Step.Number = b.count
	plan.Key = b.nextKey()
	var copies []Change
	var failure error
	err = b.renameAll(ctx, plan, func(i int, err error) bool {
		switch {
		case err == nil:
			b.finished(changes[i].index)
		case errors.Is(err, workspace.ErrCannotRename) && !plan.Step.Moves[i].Dir:
			copies = append(copies, changes[i])
		case failure == nil:
			failure = fmt.Errorf("%s to %s: %w", changes[i].From, changes[i].Path, err)
		}
		return failure == nil
	})
	if err = cmp.Or(failure, err); err != nil {
		return err
	}
	return b.moveByCopying(ctx, copies)
}

// moveByCopying keeps the files' bytes for undo, as any write and any delete do.
func (b *batch) moveByCopying(ctx context.Context, moves []Change) error {
	var halves []Change
	var bytes int64
	for i, one := range moves {
		version, data, err := Inspect(ctx, b.files, one.From)
		if err != nil || !version.IsFile() {
			err = fmt.Errorf("%s: %w, and %w", one.From, workspace.ErrCannotRename, cmp.Or(err, ErrChanged))
			return cmp.Or(b.applyAll(ctx, halves), ctx.Err(), err)
		}
		if !b.kept[b.blobKey(b.turn.ID, version.Hash)] {
			b.due += version.Size
		}
		halves = append(halves,
			Change{Path: one.Path, After: version, Data: data, twin: one.From, index: noChange},
			Change{Path: one.From, Before: version, twin: one.Path, index: one.index})
		if bytes += 2 * version.Size; bytes >= maxRunBytes || i == len(moves)-1 {
			if err := b.applyAll(ctx, halves); err != nil {
				return err
			}
			halves, bytes = nil, 0
		}
	}
	return nil
}

// renameAll makes the plan's renames while report, which gets the index of a move, returns true. It updates the moves
// in place and in the store.
func (j *Journal) renameAll(ctx context.Context, plan intent, report func(index int, err error) bool) error {
	steady := context.WithoutCancel(ctx)
	sources := make([]string, len(plan.Renames))
	for i, doubt := range plan.Renames {
		sources[i], _ = plan.Step.Moves[doubt.Index].ends()
	}
	stamps, err := workspace.StatAll(ctx, j.files, sources)
	if err != nil {
		return err
	}
	for i, stamp := range stamps {
		plan.Renames[i].Size, plan.Renames[i].Time = stamp.Info.Size, stamp.Info.ModTime.UnixNano()
	}
	if err := j.intend(steady, plan); err != nil {
		return err
	}
	moveOf := func(i int) *move { return &plan.Step.Moves[plan.Renames[i].Index] }
	var made []Moved
	err = jobs{
		count: len(stamps), width: renameLanes,
		alone: func(i int) bool { return moveOf(i).Dir },
		work: func(i int) error {
			if stamps[i].Err == nil && moveOf(i).Dir != (stamps[i].Info.Kind == workspace.Dir) {
				return errChangedSince
			}
			if stamps[i].Err != nil {
				return stamps[i].Err
			}
			return j.renameOne(steady, *moveOf(i), plan.Renames[i])
		},
		report: func(i int, err error) bool {
			if err == nil {
				source, target := moveOf(i).ends()
				made, moveOf(i).Undone = append(made, Moved{From: source, To: target}), !moveOf(i).Undone
			}
			return report(plan.Renames[i].Index, err)
		},
	}.run(ctx)
	j.announce(made)
	// As in writeAll, the intent stands in for whatever cannot be recorded now.
	_ = j.concludeRenames(steady, plan)
	return err
}

func (j *Journal) renameOne(ctx context.Context, one move, doubt rename) error {
	source, target := one.ends()
	err := j.files.Rename(ctx, source, target)
	if err == nil || errors.Is(err, workspace.ErrCannotRename) || errors.Is(err, workspace.ErrExists) {
		return err
	}
	// A network disk may report a failure after it has done the work.
	if happened, _ := j.renamed(ctx, one, doubt); happened {
		return nil
	}
	return err
}

// renamed finds out whether a rename in doubt happened.
func (j *Journal) renamed(ctx context.Context, one move, doubt rename) (bool, error) {
	source, target := one.ends()
	if _, err := j.files.Stat(ctx, target); err != nil {
		return false, workspace.Fatal(ctx, err)
	}
	info, err := j.files.Stat(ctx, source)
	stayed := err == nil && (one.Dir || info.Size == doubt.Size && info.ModTime.UnixNano() == doubt.Time)
	return !stayed, workspace.Fatal(ctx, err)
}

func (j *Journal) resolveRenames(ctx context.Context, plan intent) error {
	for _, doubt := range plan.Renames {
		one := &plan.Step.Moves[doubt.Index]
		happened, err := j.renamed(ctx, *one, doubt)
		if err != nil {
			return err
		}
		one.Undone = one.Undone != happened
	}
	return j.concludeRenames(ctx, plan)
}

func (j *Journal) concludeRenames(ctx context.Context, plan intent) error {
	if plan.First {
		plan.Step.Moves = slices.DeleteFunc(slices.Clone(plan.Step.Moves), func(one move) bool { return one.Undone })
	}
	if len(plan.Step.Moves) == 0 {
		return j.conclude(ctx)
	}
	return j.conclude(ctx, plan)
}
