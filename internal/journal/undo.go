package journal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/workspace"
)

// ErrGone is returned for a turn that the journal does not hold.
var ErrGone = errors.New("the undo journal no longer holds that turn")

var errChangedSince = errors.New("it has been changed since")

// signsOfChange are the errors that mean that someone has put something else at a path.
var signsOfChange = []error{errChangedSince, ErrChanged, ErrTooLarge, workspace.ErrLink, workspace.ErrNotDir}

// Selection picks what to undo or redo: one Path or all, of one Turn or else the next in line.
type Selection struct {
	Turn string `json:"turn"`
	Path string `json:"path"`
}

// Outcome is what an undo or redo did. Turn is empty when there was nothing to do.
type Outcome struct {
	Turn     string   `json:"turn"`
	Restored []string `json:"restored"`
	Left     []Left   `json:"left"`
	// Modeless lists restored files that were created anew on a back end without modes.
	Modeless []string `json:"modeless,omitempty"`
}

// Left names a file that was left alone, and why.
type Left struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// Undo takes changes back. A file that has changed since is left alone.
func (j *Journal) Undo(ctx context.Context, what Selection) (Outcome, error) {
	return j.replay(ctx, what, true)
}

// Redo makes undone changes again, with the same care.
func (j *Journal) Redo(ctx context.Context, what Selection) (Outcome, error) {
	return j.replay(ctx, what, false)
}

// replay keeps no record of its progress: each file's content says where it stands, so after a crash
// running it again finishes the job.
func (j *Journal) replay(ctx context.Context, what Selection, backwards bool) (Outcome, error) {
	run := replay{Journal: j, Outcome: Outcome{Restored: []string{}, Left: []Left{}}, held: map[string]bool{}}
	err := j.exclusively(ctx, func() error {
		head, steps, err := j.pick(ctx, what.Turn, backwards)
		if err != nil || len(steps) == 0 {
			return err
		}
		run.Turn = head.ID
		chosen := steps
		if what.Path != "" {
			if chosen = concerning(steps, what.Path); len(chosen) == 0 {
				return fmt.Errorf("that turn did not change %s", what.Path)
			}
		}
		if backwards {
			chosen = reversed(chosen)
		}
		for i := range chosen {
			if err := run.take(context.WithoutCancel(ctx), chosen[i:]); err != nil {
				return err
			}
		}
		head.Undone, head.Mixed = backwards, run.failed || len(chosen) < len(steps) && !j.allPast(ctx, steps, backwards)
		return format.Save(ctx, j.store, j.turnKey(head.ID), head)
	})
	slices.Sort(run.Restored)
	run.Restored = slices.Compact(run.Restored)
	return run.Outcome, err
}

// allPast reports whether no file of a turn is left to undo, or to redo.
func (j *Journal) allPast(ctx context.Context, steps []step, backwards bool) bool {
	pending := map[bool]string{true: "applied", false: "undone"}[backwards]
	return !slices.ContainsFunc(netChanges(steps), func(change FileChange) bool { return j.Standing(ctx, change) == pending })
}

// pick finds a turn by id. With none, undo takes the newest that stands, and redo the one after it.
// A mixed turn is next in line for both.
func (j *Journal) pick(ctx context.Context, id string, backwards bool) (head turn, steps []step, err error) {
	turns, err := j.turns(ctx)
	if err != nil {
		return head, nil, err
	}
	for _, candidate := range slices.Backward(turns) {
		if candidate.ID != id && (id != "" || candidate.rank() == aside) {
			continue
		}
		found, err := j.wholeSteps(ctx, candidate.ID)
		if errors.Is(err, errStepLost) && id == "" && !backwards {
			break // redo has only the turns after it
		}
		switch {
		case err != nil || id != "":
			return candidate, found, err
		case len(found) == 0:
		case candidate.Mixed, !candidate.Undone && backwards:
			return candidate, found, nil
		case !candidate.Undone:
			return head, steps, nil
		case !backwards:
			head, steps = candidate, found
		}
	}
	if id != "" {
		return head, nil, ErrGone
	}
	return head, steps, nil
}

// concerning keeps the steps of one file, of the names it was moved from or to, and of their directories.
func concerning(steps []step, path string) []step {
	names := []string{path}
	for i := 0; i < len(names); i++ {
		for _, one := range steps {
			if one.Path == names[i] && one.Twin != "" && !slices.Contains(names, one.Twin) {
				names = append(names, one.Twin)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(steps), func(one step) bool {
		return !slices.ContainsFunc(names, func(name string) bool {
			return name == one.Path || !one.touchesFile() && strings.HasPrefix(name, one.Path+"/")
		})
	})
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
	held   map[string]bool // paths to leave alone from here on
	failed bool            // a fault got in the way, so trying again may do more
}

// take performs the first of the remaining steps. Only a fault that would hit every file is an error.
func (r *replay) take(ctx context.Context, remaining []step) error {
	one := remaining[0]
	if r.held[one.Path] {
		r.holdTwin(one)
		return nil
	}
	err := r.attempt(ctx, remaining)
	changed := slices.ContainsFunc(signsOfChange, func(sign error) bool { return errors.Is(err, sign) })
	switch {
	case err == nil, !one.touchesFile() && (changed || errors.Is(err, workspace.ErrNotEmpty)):
		return nil
	case errors.Is(err, workspace.ErrNoAccess):
		return err
	}
	r.failed = r.failed || !changed
	r.leave(one.Path, err.Error())
	r.holdTwin(one)
	return nil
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

func (r *replay) attempt(ctx context.Context, remaining []step) error {
	one := remaining[0]
	current, _, err := Inspect(ctx, r.files, one.Path)
	if err != nil {
		return err
	}
	if current.Hash != one.Before.Hash {
		if slices.ContainsFunc(remaining, func(later step) bool {
			return later.Path == one.Path && (current.Hash == later.After.Hash || current.Hash == later.Before.Hash)
		}) {
			return nil // already past this step
		}
		return errChangedSince
	}
	data, err := r.content(ctx, r.Turn, one.After)
	if err == nil && one.Before.Hash == "" {
		err = r.eachMissingParent(ctx, one.Path, func(dir string) error { return r.files.Mkdir(ctx, dir, 0) })
	}
	if err == nil {
		err = r.write(ctx, intent{Step: one}, data)
	}
	if err != nil || !one.touchesFile() {
		return err
	}
	r.Restored = append(r.Restored, one.Path)
	if one.Before.Hash == "" && one.After.Mode == 0 {
		if info, err := r.files.Stat(ctx, one.Path); err == nil && info.Mode == 0 {
			r.Modeless = append(r.Modeless, one.Path)
		}
	}
	return nil
}

// content loads a stored version and checks it, so that damage in the store never reaches a file.
func (j *Journal) content(ctx context.Context, turnID string, version Version) ([]byte, error) {
	if !version.IsFile() {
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
