package journal

import (
	"context"
	"errors"
	"slices"
)

// Summary describes one turn of the journal.
type Summary struct {
	Turn string
	// Time is when it began, in milliseconds, or 0 if that was not recorded.
	Time    int64
	Changes []FileChange
	// Undone is set when all of it is, and Commands when it also did what undo does not cover.
	Undone, Commands bool
	// Mixed is set when only some of it is undone.
	Mixed bool
	// Minor is set when ApplyMinor made all its changes.
	Minor bool
}

func summarize(head turn, steps []step) Summary {
	return Summary{
		Turn: head.ID, Time: head.Time, Changes: netChanges(steps),
		Undone: head.Undone && !head.Mixed, Commands: head.Commands, Mixed: head.Mixed, Minor: head.Minor,
	}
}

// History lists the turns, newest first.
func (j *Journal) History(ctx context.Context) (history []Summary, err error) {
	turns, err := j.turns(ctx)
	for i := len(turns) - 1; err == nil && i >= 0; i-- {
		var steps []step
		if steps, err = j.steps(ctx, turns[i].ID); len(steps) > 0 || turns[i].Commands {
			history = append(history, summarize(turns[i], steps))
		}
	}
	return history, err
}

// Describe gives one turn, or with no id the one that undo would take. Its Turn is empty if there is none.
func (j *Journal) Describe(ctx context.Context, id string) (Summary, error) {
	head, steps, err := j.pick(ctx, id, true)
	return summarize(head, steps), err
}

// Earlier gives the newest turn before the one with this id that has changes to undo. Its Turn is empty if none has.
func (j *Journal) Earlier(ctx context.Context, id string) (Summary, error) {
	turns, err := j.turns(ctx)
	for i := slices.IndexFunc(turns, func(one turn) bool { return one.ID == id }) - 1; err == nil && i >= 0; i-- {
		if head := turns[i]; head.rank() != aside && (head.Mixed || !head.Undone) {
			var steps []step
			if steps, err = j.steps(ctx, head.ID); len(steps) > 0 {
				return summarize(head, steps), err
			}
		}
	}
	return Summary{}, err
}

// NoteCommand records that a turn runs something whose effects the journal does not see. Undo then stops at
// the turn even if it changes no file, rather than take back an earlier one that the user did not mean.
func (j *Journal) NoteCommand(ctx context.Context, turnID string) error {
	return j.exclusively(ctx, func() error { return j.reserve(ctx, turn{ID: turnID, Minor: true, Commands: true}, 0) })
}

func (j *Journal) saveTurn(ctx context.Context, head turn) error {
	return format.Save(ctx, j.store, j.turnKey(head.ID), head)
}

// pick finds a turn by id. With none, undo takes the newest that stands, and redo the one after it.
// A mixed turn is next in line for both, and one of commands alone for undo only.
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
		case len(found) == 0 && (!candidate.Commands || !backwards):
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

// passNewer takes out of the line the later turns whose undo was refused: by naming an earlier one, the user
// has chosen to go past them.
func (j *Journal) passNewer(ctx context.Context, named turn) error {
	turns, err := j.turns(ctx)
	for _, head := range turns {
		if err == nil && head.Order > named.Order && head.Refused {
			head.Undone, head.Mixed, head.Refused = true, false, false
			err = j.saveTurn(ctx, head)
		}
	}
	return err
}
