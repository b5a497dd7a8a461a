package automation

import (
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// take deals with one settled file. Its error ends the pass; what is wrong with the file alone is recorded.
func (p *pass) take(ctx context.Context, name string) error {
	if p.item.Prompt != "" {
		release, err := p.awaitModel(ctx)
		if err != nil {
			return err
		}
		defer release()
	} else if p.isBeingWritten(ctx, name) {
		return nil
	}
	known, version := p.ledger.recall(p.item.ID, name), p.lane.sightings[name].stamp
	file := workspace.ReadStamped(ctx, p.Files, name, journal.MaxFileSize)
	if after, err := p.Files.Stat(ctx, name); err != nil || stampOf(after) != version || errors.Is(file.Err, workspace.ErrUnsettled) {
		return workspace.Fatal(ctx, err) // it has moved on since the look
	}
	var run Run
	var err error
	via := p.ledger.lineage(name, journal.VersionOf(file.Data, 0).Hash)
	switch {
	case workspace.IsSecret(name):
		err = errors.New("skipped, since its name says that it holds secrets")
	case file.Err != nil:
		err = file.Err
	case file.Data == nil:
		err = journal.ErrTooLarge
	case slices.Contains(via, p.item.ID):
	case p.item.Prompt != "":
		delete(p.lane.sightings, name)
		return p.prompt(ctx, known, version, append(via, p.item.ID))
	default:
		run.Text, err = p.deliver(ctx, &known, file.Data, append(via, p.item.ID))
	}
	if err != nil && (ctx.Err() != nil || errors.Is(err, journal.ErrBusy) || p.blocks(ctx, err)) {
		return err
	}
	known.Done = version
	delete(p.lane.sightings, name)
	return p.conclude(ctx, known, run, err)
}

// blocks allows for a browser that refuses one file in the words that it has for a lapsed grant.
func (p *pass) blocks(ctx context.Context, err error) bool {
	if errors.Is(err, workspace.ErrNoAccess) {
		_, err = p.Files.List(ctx, p.item.Source)
	}
	return isBlock(err)
}

// conclude remembers a file, and then tells of it.
func (p *pass) conclude(ctx context.Context, known memo, run Run, failure error) error {
	if err := p.ledger.keep(ctx, p.service.Store, p.item.ID, known); err != nil {
		return err
	}
	if run.OK = failure == nil; !run.OK {
		if run.Text = failure.Error(); !strings.HasPrefix(run.Text, known.Path) {
			run.Text = known.Path + ": " + run.Text
		}
		if p.notices++; p.notices <= maxNotices {
			p.service.Notify(Notice{ID: p.item.ID, Text: brief(run.Text), Due: p.service.Clock.Now()})
		}
	}
	if run.Text = brief(run.Text); run.Text == "" {
		return nil
	}
	return p.service.record(ctx, p.item, run)
}

func brief(text string) string {
	if len(text) > maxRunText {
		return strings.ToValidUTF8(text[:maxRunText], "") + "…"
	}
	return text
}
