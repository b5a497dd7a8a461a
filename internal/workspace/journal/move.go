package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"alcove/internal/workspace"
)

// maxRun is how many moves share one intent and one record, and so one wait for the store.
const maxRun = 256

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
		from, to := workspace.Fold(change.From), workspace.Fold(change.Path)
		if change.From == "" || i == maxRun || within(taken, from) || within(taken, to) || i > 0 && change.After.Hash == directoryHash {
			return changes[:i]
		}
		taken[from], taken[to] = true, true
	}
	return changes
}

// within reports whether a path, or a directory above it, is in a set.
func within(set map[string]bool, name string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if set[name] {
			return true
		}
	}
	return false
}

// moveAll makes independent moves, up to the first that fails.
func (b *batch) moveAll(ctx context.Context, changes []Change) (made int, err error) {
	steady := context.WithoutCancel(ctx)
	if err := b.makeRoom(steady); err != nil {
		return 0, err
	}
	plan, parents := intent{First: true}, map[string]bool{}
	for i, change := range changes {
		if parent := path.Dir(change.Path); !parents[parent] {
			if err := b.makeParents(steady, change.Path); err != nil {
				return 0, fmt.Errorf("%s: %w", change.Path, err)
			}
			parents[parent] = true
		}
		one := move{From: change.From, To: change.Path, Dir: change.After.Hash == directoryHash, Holds: change.Holds, Undone: true}
		plan.Step.Moves, plan.Renames = append(plan.Step.Moves, one), append(plan.Renames, rename{Index: i})
	}
	plan.Key, plan.Step.Number = b.nextKey(), b.count
	b.count++
	var copies []move
	var failure error
	err = b.renameAll(ctx, plan, func(one move, err error) bool {
		switch {
		case err == nil:
			made++
		case errors.Is(err, workspace.ErrCannotRename) && !one.Dir:
			copies = append(copies, one)
		default:
			failure = fmt.Errorf("%s to %s: %w", one.From, one.To, err)
		}
		return failure == nil
	})
	if err = cmp.Or(err, failure); err != nil {
		return made, err
	}
	for _, one := range copies {
		if err := b.moveByCopying(ctx, one); err != nil {
			return made, fmt.Errorf("%s: %w", one.From, err)
		}
		made++
	}
	return made, nil
}

// moveByCopying keeps the file's bytes for undo, as any write and any delete do.
func (b *batch) moveByCopying(ctx context.Context, one move) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	version, data, err := Inspect(ctx, b.files, one.From)
	if err != nil || !version.IsFile() {
		return fmt.Errorf("%w, and %w", workspace.ErrCannotRename, cmp.Or(err, ErrChanged))
	}
	if !b.kept[b.blobKey(b.turn.ID, version.Hash)] {
		b.due += version.Size
	}
	if err := b.apply(ctx, Change{Path: one.To, After: version, Data: data, twin: one.From}); err != nil {
		return err
	}
	return b.apply(ctx, Change{Path: one.From, Before: version, twin: one.To})
}

// renameAll makes the plan's renames while report returns true, and updates the moves in place and in the store.
func (j *Journal) renameAll(ctx context.Context, plan intent, report func(one move, err error) bool) error {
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
	for i, stamp := range stamps {
		if err = ctx.Err(); err != nil {
			break
		}
		one, failure := &plan.Step.Moves[plan.Renames[i].Index], stamp.Err
		if failure == nil && one.Dir != (stamp.Info.Kind == workspace.Dir) {
			failure = errChangedSince
		}
		if failure == nil {
			failure = j.renameOne(steady, *one, plan.Renames[i])
		}
		if failure == nil {
			one.Undone = !one.Undone
		}
		if !report(*one, failure) {
			break
		}
	}
	// As in write, the intent stands in for whatever cannot be recorded now.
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
