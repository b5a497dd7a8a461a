package journal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"alcove/internal/workspace"
)

// ErrGone is returned for a turn that the journal does not hold.
var ErrGone = errors.New("the undo journal no longer holds that turn")

var errChangedSince = errors.New("it has been changed since")

// signsOfChange are the errors that mean that someone has put something else at a path.
var signsOfChange = []error{errChangedSince, ErrChanged, ErrTooLarge, workspace.ErrLink, workspace.ErrNotDir}

// Selection picks what to undo or redo: one Path or all, of one Turn or else the next in line.
type Selection struct {
	Turn string `json:"turn,omitempty"`
	Path string `json:"path,omitempty"`
}

// Outcome is what an undo or redo did. Turn is empty when there was nothing to do.
type Outcome struct {
	Turn     string   `json:"turn"`
	Restored []string `json:"restored"`
	Left     []Left   `json:"left"`
	// Modeless lists restored files that were made anew on a back end that can set neither mode nor date.
	Modeless []string `json:"modeless,omitempty"`
	// Commands is set when the turn ran commands, whose effects stay.
	Commands bool `json:"commands,omitempty"`
	// Stopped is set when a cancel ended the work part-way. The turn then stays next in line for both undo and redo.
	Stopped bool `json:"stopped,omitempty"`
}

// Left names a file that was left alone, and why.
type Left struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// Undo takes changes back. A file that has changed since is left alone. It reports to module.Progress.
func (j *Journal) Undo(ctx context.Context, what Selection) (Outcome, error) {
	return j.replay(ctx, what, true)
}

// Redo makes undone changes again, with the same care.
func (j *Journal) Redo(ctx context.Context, what Selection) (Outcome, error) {
	return j.replay(ctx, what, false)
}

// replay can be run again to finish the job after a crash: a write's content, and a move's record, say where each stands.
func (j *Journal) replay(ctx context.Context, what Selection, backwards bool) (Outcome, error) {
	run := replay{Journal: j, Outcome: Outcome{Restored: []string{}, Left: []Left{}}, backwards: backwards, held: map[string]bool{}}
	err := j.exclusively(ctx, func() error {
		head, steps, err := j.pick(ctx, what.Turn, backwards)
		if err != nil || len(steps) == 0 && !head.Commands {
			return err
		}
		run.Turn, run.Commands = head.ID, head.Commands
		chosen := steps
		if what.Path != "" {
			if chosen, run.only = concerning(steps, what.Path); len(chosen) == 0 {
				return fmt.Errorf("that turn did not change %s", what.Path)
			}
		}
		// Killed from here on, the turn stays next in line for both undo and redo.
		begun := head
		begun.Mixed = true
		if err := j.saveTurn(ctx, begun); err != nil {
			return err
		}
		err = run.takeAll(ctx, chosen)
		if run.Stopped = err != nil && errors.Is(err, ctx.Err()); run.Stopped {
			return nil
		} else if err != nil {
			return err
		}
		ctx := context.WithoutCancel(ctx)
		refused := len(run.Left) > 0
		if !refused || len(run.Restored) > 0 {
			head.Undone, head.Mixed = backwards, refused || what.Path != "" && !j.allPast(ctx, steps, backwards)
		}
		head.Refused = refused && backwards && what.Path == ""
		if err := j.saveTurn(ctx, head); err != nil || what.Turn == "" || !backwards || head.rank() == aside {
			return err
		}
		return j.passNewer(ctx, head)
	})
	slices.Sort(run.Restored)
	run.Restored = slices.Compact(run.Restored)
	return run.Outcome, err
}

// allPast reports whether no file of a turn is left to undo, or to redo.
func (j *Journal) allPast(ctx context.Context, steps []step, backwards bool) bool {
	pending := map[bool]string{true: "applied", false: "undone"}[backwards]
	return !slices.Contains(j.Standings(ctx, netChanges(steps)), pending)
}

// concerning keeps the steps of one file, of the names it was moved from or to, and of their directories.
// It also gives those names.
func concerning(steps []step, name string) (chosen []step, names map[string]bool) {
	names = map[string]bool{name: true}
	for count := 0; count < len(names); {
		count = len(names)
		for _, one := range steps {
			if one.Twin != "" && within(names, one.Path) {
				names[one.Twin] = true
			}
			for _, moved := range one.Moves {
				if moved.touches(names) {
					names[moved.From], names[moved.To] = true, true
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(steps), func(one step) bool {
		if len(one.Moves) > 0 {
			return !slices.ContainsFunc(one.Moves, func(moved move) bool { return moved.touches(names) })
		}
		return !within(names, one.Path) && (one.touchesFile() || !holdsAny(one.Path, names))
	}), names
}

func (s step) touchesFile() bool { return s.Before.IsFile() || s.After.IsFile() }

func reversed(steps []step) []step {
	back := make([]step, 0, len(steps))
	for _, one := range slices.Backward(steps) {
		one.Before, one.After = one.After, one.Before
		back = append(back, one)
	}
	return back
}

type replay struct {
	*Journal
	Outcome
	backwards bool
	only      map[string]bool // the paths that were asked for, or nil for all
	held      map[string]bool // paths to leave alone from here on
	progress  *progress
}

func (r *replay) takeAll(ctx context.Context, steps []step) error {
	if r.backwards {
		steps = reversed(steps)
	}
	// Once a later move is past, what is now at its paths is not the file that an earlier step meant.
	overtaken, moved, total := make([]bool, len(steps)), map[string]bool{}, 0
	for i, one := range slices.Backward(steps) {
		total += max(len(one.Moves), 1)
		overtaken[i] = len(one.Moves) == 0 && within(moved, one.Path)
		for _, later := range one.Moves {
			if later.Undone == r.backwards {
				moved[later.From], moved[later.To] = true, true
			}
		}
	}
	r.progress = newProgress(ctx, total)
	for i := 0; i < len(steps); {
		taken, err := 1, ctx.Err()
		if err == nil && len(steps[i].Moves) > 0 {
			err = r.takeMoves(ctx, steps[i])
		} else if err == nil {
			taken, err = r.takeWrites(ctx, steps[i:], overtaken[i:])
		}
		if i += taken; err != nil {
			return err
		}
	}
	return nil
}

func (r *replay) restoreParents(ctx context.Context, name string, known map[string]bool) error {
	return r.eachMissingParent(ctx, name, known, func(dir string) error { return r.files.Mkdir(ctx, dir, 0) })
}

// holdTwin keeps the other end of a move whose file could not be put here, as it may be the only copy.
func (r *replay) holdTwin(skipped step) {
	if skipped.After.IsFile() && skipped.Twin != "" && !r.held[skipped.Twin] {
		r.leave(skipped.Twin, "it could not be moved to "+skipped.Path)
	}
}

func (r *replay) leave(path, why string) {
	r.held[path] = true
	r.Left = append(r.Left, Left{path, why})
}

// Remade reports whether the file at a path lacks the date and mode of the version that it was made from,
// as it does in a browser, which can set neither.
func Remade(ctx context.Context, files workspace.FS, name string, from Version) bool {
	info, err := files.Stat(ctx, name)
	return err == nil && from.Time != 0 && info.Mode == 0 && info.ModTime.UnixNano() != from.Time
}

// content loads a stored version and checks it, so that damage in the store never reaches a file.
func (j *Journal) content(ctx context.Context, turnID string, version Version) ([]byte, error) {
	if !version.IsFile() || version.Unread() {
		return nil, nil
	}
	data, err := j.store.Get(ctx, j.blobKey(turnID, version.Hash))
	if err == nil && VersionOf(data, 0).Hash != version.Hash {
		err = errors.New("it is damaged")
	}
	if err != nil {
		return nil, fmt.Errorf("the journal's copy cannot be read: %w", err)
	}
	return data, nil
}
