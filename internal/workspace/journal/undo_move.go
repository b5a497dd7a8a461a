package journal

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	"alcove/internal/workspace"
)

// touches reports whether a move concerns any of the paths, or what lies in them.
func (m move) touches(paths map[string]bool) bool {
	return within(paths, m.From) || within(paths, m.To) || m.Dir && (holdsAny(m.From, paths) || holdsAny(m.To, paths))
}

func holdsAny(dir string, paths map[string]bool) bool {
	for name := range paths {
		if strings.HasPrefix(name, dir+"/") {
			return true
		}
	}
	return false
}

// takeMoves renames files whatever they now hold, so that what was written to them since goes along.
func (r *replay) takeMoves(ctx context.Context, run step) error {
	plan := intent{Step: run, Key: r.stepKey(r.Turn, run.Number), Renames: r.prepareMoves(ctx, run.Moves)}
	if len(plan.Renames) == 0 {
		return nil
	}
	var fatal error
	steady := context.WithoutCancel(ctx)
	byHand := map[string]bool{}
	err := r.renameAll(ctx, plan, func(index int, err error) bool {
		r.progress.advance()
		one := run.Moves[index]
		source, target := one.ends()
		switch {
		case err == nil && len(one.Holds) == 0:
			r.Restored = append(r.Restored, one.From, one.To)
		case err == nil:
			for from, to := range one.files {
				r.Restored = append(r.Restored, from, to)
			}
		case errors.Is(err, workspace.ErrNoAccess):
			fatal = err
		case errors.Is(err, workspace.ErrNotFound) && !r.exists(steady, source) && r.exists(steady, target):
			byHand[one.From] = true
		case errors.Is(err, workspace.ErrExists):
			r.leaveMove(source, target, "something else is now at "+target)
		default:
			r.leaveMove(source, target, "it could not be moved to "+target+": "+err.Error())
		}
		return fatal == nil
	})
	if err = cmp.Or(err, fatal); err != nil || len(byHand) == 0 {
		return err
	}
	for i, one := range run.Moves {
		if byHand[one.From] {
			run.Moves[i].Undone = r.backwards
		}
	}
	return format.Save(steady, r.store, plan.Key, run)
}

// prepareMoves picks the moves that are due, and makes the directories that they need.
func (r *replay) prepareMoves(ctx context.Context, moves []move) (due []rename) {
	parents := map[string]bool{".": true}
	for i, one := range moves {
		if one.Undone == r.backwards || r.only != nil && !one.touches(r.only) {
			r.progress.advance()
			continue
		}
		source, target := one.ends()
		if one.touches(r.held) {
			r.leaveMove(source, target, "it could not be moved to "+target)
			continue
		}
		if parent := path.Dir(target); !parents[parent] && r.exists(ctx, source) {
			_ = r.restoreParents(ctx, target, parents) // the rename then says what is wrong
		}
		due = append(due, rename{Index: i})
	}
	return due
}

func (r *replay) exists(ctx context.Context, name string) bool {
	_, err := r.files.Stat(ctx, name)
	return err == nil
}

func (r *replay) leaveMove(source, target, why string) {
	if !r.held[source] {
		r.leave(source, why)
	}
	r.held[target] = true
}
