package automation

import (
	"context"
	"errors"

	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/journal"
)

// openTurnOn records that a prompt or a script is about to run on a file. The caller clears openTurn afterwards.
func (p *pass) openTurnOn(ctx context.Context, file arrival) (memo, error) {
	known := file.known.dealtWith(file.version, p.item)
	known.Turn = newTurn()
	err := p.ledger.keep(ctx, p.service.Store, p.item.ID, known)
	if err == nil {
		p.openTurn.Store(known.Turn)
	}
	return known, err
}

// withoutOpenTurn leaves out the files that a watch's turn which is still running wrote, since their lineage is not yet known.
func (r *runner) withoutOpenTurn(ctx context.Context, names []string) []string {
	turn, _ := r.openTurn.Load().(string)
	if turn == "" {
		return names
	}
	changes, err := r.Journal.Changes(ctx, turn)
	written := map[string]bool{}
	for _, change := range changes {
		written[change.Path] = true
	}
	return xslices.Filter(names, func(name string) bool { return err == nil && !written[name] })
}

// closeTurn takes the files that a turn wrote for the watch's own output.
func (p *pass) closeTurn(ctx context.Context, known *memo, via []string) ([]journal.FileChange, error) {
	changes, err := p.Journal.Changes(ctx, known.Turn)
	if err != nil {
		p.lane.mended = false
		return nil, err
	}
	for _, change := range changes {
		if change.After.Unread() {
			change.After, _, _ = journal.Inspect(ctx, p.Files, change.Path) // a watch takes no file that cannot be read
		}
		if change.After.IsFile() {
			*known = known.with(output{Path: change.Path, Hash: change.After.Hash, Via: via})
		}
	}
	known.Turn = ""
	return changes, nil
}

// mendTurns closes the runs that a closed tab left open, before their files can pass for new ones.
func (p *pass) mendTurns(ctx context.Context) error {
	if p.lane.mended {
		return nil
	}
	for _, known := range p.ledger.unfinished(p.item.ID) {
		// The first hold records the writes that the tab was in the middle of.
		release, err := p.Journal.Hold(ctx)
		if err != nil {
			return err
		}
		release()
		turn := known.Turn
		changes, err := p.closeTurn(ctx, &known, []string{p.item.ID})
		if err != nil {
			return err
		}
		cutShort := outcome{known: known, err: errors.New("the tab was closed during its run; save the file again to repeat that")}
		switch {
		case p.item.Script == "":
			cutShort.run.Conversation = turn
		case len(changes) > 0:
			cutShort.run.Turn, cutShort.known.Ran = turn, turn
		default:
			cutShort.known.Done, cutShort.err = stamp{}, nil // a script that has changed nothing can start over
		}
		if err := p.conclude(ctx, cutShort); err != nil {
			return err
		}
	}
	p.lane.mended = true
	return nil
}
