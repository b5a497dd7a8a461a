package journal

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"alcove/internal/workspace"
)

// takeWrites performs the run of writes with which the remaining steps begin, and says how many steps that covers.
// Only a cancel, or a fault that would hit every file, is an error.
func (r *replay) takeWrites(ctx context.Context, remaining []step, overtaken []bool) (taken int, err error) {
	var places []int
	for span := newWriteSpan(); taken < len(remaining) && len(remaining[taken].Moves) == 0; taken++ {
		if overtaken[taken] {
			r.progress.advance()
			continue
		}
		if !span.add(remaining[taken], "") {
			break
		}
		places = append(places, taken)
	}
	run, err := r.prepareWrites(ctx, remaining, places)
	if err != nil {
		return taken, err
	}
	var fatal error
	var anew []step
	err = r.writeAll(ctx, run, lanes, func(one write, err error) bool {
		r.progress.advance()
		if fatal = cmp.Or(fatal, r.noteFailure(one.Step, err)); err == nil && one.Step.touchesFile() {
			if r.Restored = append(r.Restored, one.Step.Path); one.Step.Before.Hash == "" && one.Step.After.Time != 0 {
				anew = append(anew, one.Step)
			}
		}
		return fatal == nil
	})
	r.noteModeless(context.WithoutCancel(ctx), anew)
	return taken, cmp.Or(fatal, err)
}

// prepareWrites loads the bytes of those steps, at some places among the remaining, that are due.
func (r *replay) prepareWrites(ctx context.Context, remaining []step, places []int) (run []write, err error) {
	steps := make([]step, len(places))
	for i, place := range places {
		steps[i] = remaining[place]
	}
	found, err := r.inspectAll(ctx, steps)
	if err != nil {
		return nil, err
	}
	contents, failures := make([][]byte, len(steps)), make([]error, len(steps))
	_ = together(len(steps), func(i int) error {
		if failures[i] = found[i].mismatch(steps[i].Before); failures[i] == nil {
			contents[i], failures[i] = r.content(ctx, r.Turn, steps[i].After)
		}
		return nil
	})
	steady, directories := context.WithoutCancel(ctx), map[string]bool{}
	for i, one := range steps {
		failure, differs := failures[i], errors.Is(failures[i], ErrChanged)
		switch {
		case within(r.held, one.Path):
			r.holdTwin(one)
			failure = nil
		case differs && isPast(remaining[places[i]:], found[i].Version):
			failure = nil
		case differs:
			failure = errChangedSince
		case failure == nil:
			if one.Before.Hash == "" {
				failure = r.restoreParents(steady, one.Path, directories)
			}
			if failure == nil {
				directories[one.Path] = one.After.Hash == directoryHash
				run = append(run, write{intent{Step: one}, contents[i], noChange})
				continue
			}
		}
		r.progress.advance()
		if err := r.noteFailure(one, failure); err != nil {
			return nil, err
		}
	}
	return run, nil
}

// isPast reports whether the path of the first of the remaining steps is at a version that comes later.
func isPast(remaining []step, current Version) bool {
	return slices.ContainsFunc(remaining, func(later step) bool {
		return later.Path == remaining[0].Path && (current.Hash == later.After.Hash || current.Hash == later.Before.Hash)
	})
}

// noteFailure leaves a step's file alone from here on. It returns only a fault that would hit every file.
func (r *replay) noteFailure(one step, err error) error {
	changed := slices.ContainsFunc(signsOfChange, func(sign error) bool { return errors.Is(err, sign) })
	switch {
	case err == nil, r.held[one.Path], !one.touchesFile() && (changed || errors.Is(err, workspace.ErrNotEmpty)):
		return nil
	case errors.Is(err, workspace.ErrNoAccess):
		return err
	}
	r.leave(one.Path, err.Error())
	r.holdTwin(one)
	return nil
}

func (r *replay) noteModeless(ctx context.Context, anew []step) {
	remade := make([]bool, len(anew))
	_ = together(len(anew), func(i int) error {
		remade[i] = Remade(ctx, r.files, anew[i].Path, anew[i].After)
		return nil
	})
	for i, one := range anew {
		if remade[i] {
			r.Modeless = append(r.Modeless, one.Path)
		}
	}
}
