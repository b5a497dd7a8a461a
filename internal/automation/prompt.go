package automation

import (
	"context"
	"errors"
	"slices"

	"alcove/internal/workspace/journal"
)

// prompt runs the watch's prompt on one version of a file. That version is never run twice, since a turn's effects cannot be known.
func (p *pass) prompt(ctx context.Context, known memo, version stamp, via []string) error {
	known.Done, known.Turn = version, newTurn()
	if err := p.ledger.keep(ctx, p.service.Store, p.item.ID, known); err != nil {
		return err
	}
	p.openTurn.Store(known.Turn)
	defer p.openTurn.Store("")
	text := p.item.Prompt + "\n\nThe file is " + known.Path + "."
	if p.item.Destination != "" {
		text += " Put any file that you write in " + spellFolder(p.item.Destination) + "."
	}
	reply, err := p.Prompt(ctx, known.Turn, text, known.Path)
	if err != nil && ctx.Err() != nil {
		// Whoever paused or deleted the watch needs no notice of it.
		p.notices, err = maxNotices, errors.New("its run was stopped; save the file again to repeat that")
	}
	return p.closePrompt(context.WithoutCancel(ctx), known, via, reply, err)
}

// isBeingWritten reports whether a watch's prompt that is still running wrote a file, whose lineage is then not yet known.
func (r *runner) isBeingWritten(ctx context.Context, name string) bool {
	turn, _ := r.openTurn.Load().(string)
	if turn == "" {
		return false
	}
	changes, err := r.Journal.Changes(ctx, turn)
	return err != nil || slices.ContainsFunc(changes, func(change journal.FileChange) bool { return change.Path == name })
}

// closePrompt takes the files that a turn wrote for the watch's own output.
func (p *pass) closePrompt(ctx context.Context, known memo, via []string, reply string, failure error) error {
	changes, err := p.Journal.Changes(ctx, known.Turn)
	if err != nil {
		p.lane.mended = false
		return err
	}
	for _, change := range changes {
		if change.After.Unread() {
			change.After, _, _ = journal.Inspect(ctx, p.Files, change.Path) // a watch takes no file that cannot be read
		}
		if change.After.IsFile() {
			known = known.with(output{Path: change.Path, Hash: change.After.Hash, Via: via})
		}
	}
	run := Run{Text: known.Path + ": " + reply, Conversation: known.Turn}
	known.Turn = ""
	return p.conclude(ctx, known, run, failure)
}

// mendPrompts closes the runs that a closed tab left open, before their files can pass for new ones.
func (p *pass) mendPrompts(ctx context.Context) error {
	if p.lane.mended {
		return nil
	}
	for _, known := range p.ledger.unfinished(p.item.ID) {
		cutShort := errors.New("the tab was closed during its run; save the file again to repeat that")
		if err := p.closePrompt(ctx, known, []string{p.item.ID}, "", cutShort); err != nil {
			return err
		}
	}
	p.lane.mended = true
	return nil
}
