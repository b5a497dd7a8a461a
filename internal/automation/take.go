package automation

import (
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// A watch that converts takes up to so many files at once.
const (
	maxGroupFiles = 256
	maxGroupBytes = 32 << 20
)

// arrival is one version of a file that has settled.
type arrival struct {
	known   memo
	version stamp
	data    []byte
	hash    string
	// via lists the watches that the bytes have come through, with this one last. Own says that it was among them already.
	via []string
	own bool
	// err says why the file cannot be used.
	err error
}

// outcome is what has come of a file. A run without a text leaves no line in the history.
type outcome struct {
	known memo
	run   Run
	err   error
}

// nextGroup gives the first files, as many as are taken together.
func (p *pass) nextGroup(settled []string) []string {
	count, bytes := 1, p.lane.sightings[settled[0]].Size
	for ; p.item.converts() && count < min(len(settled), maxGroupFiles); count++ {
		if bytes += p.lane.sightings[settled[count]].Size; bytes > maxGroupBytes {
			break
		}
	}
	return settled[:count]
}

// take deals with a group of settled files. Its error ends the pass; what is wrong with one file alone is recorded.
func (p *pass) take(ctx context.Context, group []string) error {
	if p.item.converts() {
		files, err := p.receive(ctx, p.withoutOpenTurn(ctx, group))
		if err != nil {
			return err
		}
		return p.deliver(ctx, files)
	}
	ready, play := p.Ready, p.prompt
	if p.item.Script != "" {
		ready, play = p.Idle, p.script
	}
	release, err := p.awaitTurn(ctx, ready)
	if err != nil {
		return err
	}
	defer release()
	files, err := p.receive(ctx, group)
	if err != nil || len(files) == 0 {
		return err
	}
	switch file := files[0]; {
	case p.halts(ctx, file.err):
		return file.err
	case file.err != nil || file.own:
		return p.conclude(ctx, outcome{known: file.known.dealtWith(file.version, p.item), err: file.err})
	default:
		return play(ctx, file)
	}
}

// receive reads files, and leaves out those that have moved on since the look.
func (p *pass) receive(ctx context.Context, names []string) (files []arrival, err error) {
	contents := make([]workspace.Content, len(names))
	p.readEach(ctx, names, func(i int, content workspace.Content) { contents[i] = content })
	stamps, err := workspace.StatAll(ctx, p.Files, names)
	for i := 0; i < len(names) && err == nil; i++ {
		name, content := names[i], contents[i]
		file := arrival{known: p.ledger.recall(p.item.ID, name), version: p.lane.sightings[name].stamp, data: content.Data, err: content.Err}
		switch {
		case stamps[i].Err != nil || stampOf(stamps[i].Info) != file.version || errors.Is(file.err, workspace.ErrUnsettled):
			continue
		case workspace.IsSecret(name):
			file.err = errors.New("skipped, since its name says that it holds secrets")
		case file.err == nil && file.data == nil:
			file.err = journal.ErrTooLarge
		}
		file.hash = journal.VersionOf(file.data, 0).Hash
		file.via = p.ledger.lineage(name, file.hash)
		file.own = slices.Contains(file.via, p.item.ID)
		file.via = append(file.via, p.item.ID)
		files = append(files, file)
	}
	return files, err
}

// readEach visits every file, even if the browser refuses one in the words that end a batch.
func (p *pass) readEach(ctx context.Context, names []string, visit func(i int, content workspace.Content)) {
	visited := make([]bool, len(names))
	_ = workspace.ReadEach(ctx, p.Files, names, journal.MaxFileSize, func(i int, content workspace.Content) error {
		visited[i] = true
		visit(i, content)
		return nil
	})
	for i, name := range names {
		if !visited[i] {
			visit(i, workspace.ReadStamped(ctx, p.Files, name, journal.MaxFileSize))
		}
	}
}

// halts tells a failure after which the file is tried again from one that is the file's own.
// It allows for a browser that refuses one file in the words that it has for a lapsed grant.
func (p *pass) halts(ctx context.Context, err error) bool {
	if err != nil && (ctx.Err() != nil || errors.Is(err, journal.ErrBusy)) {
		return true
	}
	if errors.Is(err, workspace.ErrNoAccess) {
		_, err = p.Files.List(ctx, p.item.Source)
	}
	return isBlock(err)
}

// conclude remembers files, and then tells of them.
func (p *pass) conclude(ctx context.Context, outcomes ...outcome) error {
	if err := p.ledger.keep(ctx, p.service.Store, p.item.ID, xslices.Map(outcomes, func(one outcome) memo { return one.known })...); err != nil {
		return err
	}
	var runs []Run
	for _, one := range outcomes {
		name, run := one.known.Path, one.run
		delete(p.lane.sightings, name)
		if run.OK = one.err == nil; !run.OK {
			if run.Text = one.err.Error(); !strings.HasPrefix(run.Text, name) {
				run.Text = name + ": " + run.Text
			}
			if p.notices++; p.notices <= maxNotices {
				p.service.Notify(Notice{ID: p.item.ID, Text: brief(run.Text), Due: p.service.Clock.Now()})
			}
		}
		if run.Text = brief(run.Text); run.Text != "" {
			runs = append(runs, run)
		}
	}
	if len(runs) == 0 {
		return nil
	}
	return p.service.record(ctx, p.item, runs...)
}

func brief(text string) string {
	if len(text) > maxRunText {
		return strings.ToValidUTF8(text[:maxRunText], "") + "…"
	}
	return text
}
