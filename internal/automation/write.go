package automation

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// write is an output on its way to the disk.
type write struct {
	output
	owner  *memo
	data   []byte
	before journal.Version
	err    error
}

// writeAll puts each output in its place, unless something other than this watch's own bytes is there.
// Each write has its own failure; the error is that of the store.
func (p *pass) writeAll(ctx context.Context, turn string, writes []*write) error {
	p.readEach(ctx, xslices.Map(writes, func(one *write) string { return one.Path }), func(i int, there workspace.Content) {
		switch one := writes[i]; {
		case errors.Is(there.Err, workspace.ErrNotFound):
		case there.Data == nil:
			one.before, _, one.err = journal.Inspect(ctx, p.Files, one.Path)
		default:
			one.before = journal.VersionRead(there)
		}
	})
	var due []*write
	for _, one := range writes {
		if one.claim() {
			due = append(due, one)
		}
	}
	// The claims come first, so that after a crash the bytes are known as this watch's, written or not.
	owners := slices.Compact(xslices.Map(due, func(one *write) *memo { return one.owner }))
	if err := p.ledger.keep(ctx, p.service.Store, p.item.ID, xslices.Map(owners, func(owner *memo) memo { return *owner })...); err != nil {
		return err
	}
	p.apply(ctx, turn, due)
	return nil
}

// claim lists the output as its owner's if it may be, and reports whether it has yet to be written.
func (w *write) claim() bool {
	w.Hash = journal.VersionOf(w.data, 0).Hash
	switch own := w.owner.output(w.Path); {
	case workspace.RunsLater(w.Path):
		w.err = fmt.Errorf("%s was not written, since other programs would run it", w.Path)
	case w.err != nil:
		w.err = fmt.Errorf("%s: %w", w.Path, w.err)
	case w.before.Hash == w.Hash:
		// Bytes that came from another watch may have come full circle, to the user's original.
		if own.Path != "" || len(w.Via) == 1 {
			*w.owner = w.owner.with(w.output)
		}
	case w.before.Hash != "" && !own.is(w.before.Hash):
		w.err = fmt.Errorf("%s was left alone, since someone else wrote or edited it. Move it away and save the source again", w.Path)
	default:
		doubtful := w.output
		doubtful.Former = w.before.Hash
		*w.owner = w.owner.with(doubtful)
		return true
	}
	return false
}

// apply has the journal make writes. It stops at a failure, so what is left then goes in halves until the failure stands alone.
func (p *pass) apply(ctx context.Context, turn string, writes []*write) {
	if len(writes) == 0 {
		return
	}
	changes := xslices.Map(writes, func(one *write) journal.Change {
		return journal.Change{Path: one.Path, Before: one.before, After: journal.Version{Hash: one.Hash, Size: int64(len(one.data))}, Data: one.data}
	})
	count, err := p.Journal.Apply(ctx, turn, changes)
	made := map[string]bool{}
	for _, change := range journal.Made(changes, count, err) {
		made[change.Path] = true
	}
	var left []*write
	for _, one := range writes {
		if one.err = nil; made[one.Path] {
			*one.owner = one.owner.with(one.output)
		} else {
			one.err, left = err, append(left, one)
		}
	}
	if len(writes) > 1 && !p.halts(ctx, err) {
		if errors.Is(err, journal.ErrTurnFull) {
			turn = newTurn()
		}
		p.apply(ctx, turn, left[:len(left)/2])
		p.apply(ctx, turn, left[len(left)/2:])
	}
}
