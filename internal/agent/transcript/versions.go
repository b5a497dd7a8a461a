package transcript

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"alcove/internal/platform/store"
	"alcove/internal/platform/xslices"
)

// AboutRewind marks the notice that says what a rewind did about the files.
const AboutRewind = "rewind"

// Fork says that a version's entries from Seq on were first written in the conversation ID.
// A log only grows, so going back to a message makes another version, and loses nothing.
type Fork struct {
	ID   string `json:"id"`
	Seq  int    `json:"seq"`
	Time int64  `json:"time,omitempty"`
}

// origin is the id of the first version, which may be this one.
func (s Summary) origin() string {
	if len(s.Forks) > 0 {
		return s.Forks[0].ID
	}
	return s.ID
}

// Versions gives all the versions of a conversation, newest first.
func (c Conversations) Versions(ctx context.Context, id string) ([]Summary, error) {
	one, err := c.Summary(ctx, id)
	if err != nil {
		return nil, err
	}
	all, err := c.List(ctx)
	return xslices.Filter(all, func(other Summary) bool { return other.origin() == one.origin() }), err
}

// CutBefore splits a conversation at a message that began a turn. What was noted between that turn and the one before
// goes with the later part, so that all versions of a message part at the same place.
func CutBefore(entries []Entry, seq int) (kept, later []Entry, err error) {
	if seq < 1 || seq > len(entries) || entries[seq-1].Kind != User || entries[seq-1].Steering {
		return nil, nil, fmt.Errorf("entry %d is not a message that began a turn", seq)
	}
	cut := seq - 1
	for cut > 0 && (entries[cut-1].Kind == Undo || entries[cut-1].About == AboutRewind) {
		cut--
	}
	return entries[:cut], entries[cut:], nil
}

// Branch stores a new version of the conversation, which ends before the message at seq.
func (l *Log) Branch(ctx context.Context, seq int, id string) (*Log, error) {
	c := l.conversations
	summary, err := c.Summary(ctx, l.id)
	if err != nil {
		return nil, err
	}
	// The entries in memory have been rearranged for their readers.
	stored, err := store.LoadAllOr[Entry](ctx, entryFormat, c.Store, c.entryPrefix(l.id), c.lostEntry)
	if err != nil {
		return nil, err
	}
	kept, later, err := CutBefore(stored, seq)
	if err != nil {
		return nil, err
	}
	fork := Fork{ID: id, Seq: len(kept) + 1, Time: c.Now().UnixMilli()}
	if len(summary.Forks) == 0 {
		summary.Forks = []Fork{{ID: l.id}}
	}
	summary.Forks = append(xslices.Filter(summary.Forks, func(earlier Fork) bool { return earlier.Seq < fork.Seq }), fork)
	summary.ID, summary.UpdatedAt = id, fork.Time

	ctx = context.WithoutCancel(ctx)
	// The line in the list comes first, so that a copy that a crash cuts short can be seen and deleted.
	if err := format.Save(ctx, c.Store, c.summaryPrefix()+id, summary); err != nil {
		return nil, err
	}
	if err := l.copyTo(ctx, c.Begin(id), slices.Concat(kept, undosOf(kept, later))); err != nil {
		_ = c.Delete(ctx, id) // what stays is only a shorter version
		return nil, fmt.Errorf("the conversation could not be saved: %w", err)
	}
	return c.Open(ctx, id)
}

// undosOf gives the later entries that undid or redid a kept turn. Without them the model would count on its changes.
func undosOf(kept, later []Entry) []Entry {
	return xslices.Filter(later, func(undo Entry) bool {
		return undo.Kind == Undo && slices.ContainsFunc(kept, func(entry Entry) bool { return entry.Turn == undo.Turn })
	})
}

func (l *Log) copyTo(ctx context.Context, branch *Log, entries []Entry) error {
	c := l.conversations
	var records []store.Record
	for i, entry := range entries {
		for _, image := range entry.images() {
			data, err := c.Store.Get(ctx, c.imagePrefix(l.id)+image.ID)
			if err == nil {
				err = c.Store.Put(ctx, c.imagePrefix(branch.id)+image.ID, data)
			} else if errors.Is(err, store.ErrNotFound) {
				continue // it is as missing there, and is reported when it is needed
			}
			if err != nil {
				return err
			}
		}
		entry.Conversation, entry.Seq = branch.id, i+1
		record, err := entryFormat.Encode(branch.key(entry.Seq), entry)
		if err != nil {
			return err
		}
		records = append(records, record)
	}
	return store.PutAll(ctx, c.Store, records)
}
