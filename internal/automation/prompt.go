package automation

import (
	"context"
	"errors"
)

// prompt runs the watch's prompt on one version of a file. That version is never run twice, since a turn's effects cannot be known.
func (p *pass) prompt(ctx context.Context, file arrival) error {
	known, err := p.openTurnOn(ctx, file)
	if err != nil {
		return err
	}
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
	run := Run{Text: known.Path + ": " + reply, Conversation: known.Turn}
	ctx = context.WithoutCancel(ctx)
	if _, unread := p.closeTurn(ctx, &known, file.via); unread != nil {
		return unread
	}
	return p.conclude(ctx, outcome{known, run, err})
}
