package transcript

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"alcove/internal/platform/store"
	"alcove/internal/privacy/mask/jsonmask"
)

// Log is one conversation. Whoever appends must hold the project's lock.
type Log struct {
	conversations Conversations
	id            string
	opened        bool // it came from the store

	mu      sync.Mutex
	entries []Entry
}

// ID names the conversation.
func (l *Log) ID() string { return l.id }

// Blank reports whether nothing of the conversation has been stored.
func (l *Log) Blank() bool { return !l.opened && len(l.Entries()) == 0 }

// Entries gives the conversation so far. The caller must not change it.
func (l *Log) Entries() []Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.entries)
}

// unmasked are the fields that code looks things up by.
var unmasked = strings.Fields("conversation turn kind callId messageId path from included sources hash status sent reason cause about chart killed verdict cell")

// Append masks an entry, stores it and then announces it. Stop does not interrupt it.
func (l *Log) Append(ctx context.Context, entry Entry) error {
	ctx = context.WithoutCancel(ctx)
	entry.Conversation, entry.Seq, entry.Time = l.id, len(l.Entries())+1, l.conversations.Now().UnixMilli()
	entry = entry.abridged()
	entry.Screened = true
	err := l.keepImages(ctx, entry)
	if err == nil {
		entry, err = jsonmask.Value(l.conversations.Masks, entry, unmasked...)
	}
	if err == nil && (entry.Kind == User || entry.Kind == Command || entry.About == AboutRetry || entry.Seq == 1) {
		err = l.touch(ctx, entry)
	}
	if err == nil {
		err = entryFormat.Save(ctx, l.conversations.Store, l.key(entry.Seq), entry)
	}
	if err != nil {
		return fmt.Errorf("the conversation could not be saved: %w", err)
	}
	l.publish(entry)
	return nil
}

// CatchUp takes in what another tab or process has appended.
func (l *Log) CatchUp(ctx context.Context) error {
	if count := len(l.Entries()); count > 0 {
		if _, err := l.conversations.Store.Get(ctx, l.key(count)); errors.Is(err, store.ErrNotFound) {
			return errors.New("this conversation has been deleted in another tab; start a new one")
		}
	}
	for {
		var entry Entry
		if err := entryFormat.LoadOr(ctx, l.conversations.Store, l.key(len(l.Entries())+1), &entry, l.conversations.lostEntry); err != nil || entry.Seq == 0 {
			return err
		}
		l.publish(l.conversations.screen(entry))
	}
}

func (l *Log) key(seq int) string {
	return fmt.Sprintf("%s%08d", l.conversations.entryPrefix(l.id), seq)
}

func (l *Log) publish(entry Entry) {
	entry = entry.withDisplays()
	l.mu.Lock()
	l.entries = extended(l.entries, entry)
	l.mu.Unlock()
	l.conversations.Announce(entry)
}

// extended appends an entry. What a retry brings for the message before it goes to that message, so that no reader
// of a log need know of retries.
func extended(entries []Entry, entry Entry) []Entry {
	if entry.About != AboutRetry || entry.Context+entry.Attached == "" && entry.Skill == nil {
		return append(entries, entry)
	}
	if since := SinceRequest(entries); len(since) > 0 {
		entries = slices.Clone(entries) // others may be reading them
		MoveBriefing(&entry, &entries[len(entries)-len(since)])
	}
	return append(entries, entry)
}

// touch moves the conversation to the top of the list. Its first request is its title.
func (l *Log) touch(ctx context.Context, request Entry) error {
	key := l.conversations.summaryPrefix() + l.id
	summary := Summary{ID: l.id, Title: title(request.subject())}
	if request.Run != nil {
		summary.Title = title("!" + request.Run.Command)
	}
	if err := format.LoadOr(ctx, l.conversations.Store, key, &summary, l.conversations.rebuildSummary(ctx)); err != nil {
		return err
	}
	summary.UpdatedAt = request.Time
	return format.Save(ctx, l.conversations.Store, key, summary)
}
