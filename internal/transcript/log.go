package transcript

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"alcove/internal/store"
)

const (
	format     store.Format = 1
	titleRunes              = 60
)

// Summary is a conversation's line in a list.
type Summary struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	UpdatedAt int64  `json:"updatedAt"`
}

// Shelf holds the conversations of one project.
type Shelf struct {
	Store   store.Store
	Project string
	Now     func() time.Time
	// Announce hears of each entry once it is stored.
	Announce func(Entry)
}

func (s Shelf) summaryPrefix() string { return "conversations/" + s.Project + "/summaries/" }

func (s Shelf) entryPrefix(id string) string {
	return "conversations/" + s.Project + "/entries/" + id + "/"
}

// List gives the conversations, newest first.
func (s Shelf) List(ctx context.Context) ([]Summary, error) {
	all, err := store.LoadAll[Summary](ctx, format, s.Store, s.summaryPrefix())
	slices.SortStableFunc(all, func(a, b Summary) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	return all, err
}

// Begin returns an empty conversation. Nothing is stored until its first entry.
func (s Shelf) Begin(id string) *Log { return &Log{shelf: s, id: id} }

// Open loads a stored conversation.
func (s Shelf) Open(ctx context.Context, id string) (*Log, error) {
	if _, err := s.summary(ctx, id); err != nil {
		return nil, err
	}
	entries, err := store.LoadAll[Entry](ctx, format, s.Store, s.entryPrefix(id))
	return &Log{shelf: s, id: id, entries: entries}, err
}

func (s Shelf) summary(ctx context.Context, id string) (Summary, error) {
	all, err := s.List(ctx)
	if i := slices.IndexFunc(all, func(one Summary) bool { return one.ID == id }); i >= 0 {
		return all[i], err
	}
	return Summary{}, cmp.Or(err, fmt.Errorf("this project has no conversation %.40q", id))
}

// Log is one conversation. Whoever appends must hold the project's lock.
type Log struct {
	shelf Shelf
	id    string

	mu      sync.Mutex
	entries []Entry
}

// ID names the conversation.
func (l *Log) ID() string { return l.id }

// Entries gives the conversation so far. The caller must not change it.
func (l *Log) Entries() []Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.entries)
}

// Append stores an entry and then announces it. Stop does not interrupt it.
func (l *Log) Append(ctx context.Context, entry Entry) error {
	ctx = context.WithoutCancel(ctx)
	entry.Conversation, entry.Seq, entry.Time = l.id, len(l.Entries())+1, l.shelf.Now().UnixMilli()
	var err error
	if entry.Kind == User {
		err = l.touch(ctx, entry)
	}
	if err == nil {
		err = format.Save(ctx, l.shelf.Store, l.key(entry.Seq), entry)
	}
	if err != nil {
		return fmt.Errorf("the conversation could not be saved: %w", err)
	}
	l.publish(entry)
	return nil
}

// CatchUp takes in what another tab or process has appended.
func (l *Log) CatchUp(ctx context.Context) error {
	for {
		var entry Entry
		if err := format.Load(ctx, l.shelf.Store, l.key(len(l.Entries())+1), &entry); err != nil || entry.Seq == 0 {
			return err
		}
		l.publish(entry)
	}
}

func (l *Log) key(seq int) string { return fmt.Sprintf("%s%08d", l.shelf.entryPrefix(l.id), seq) }

func (l *Log) publish(entry Entry) {
	l.mu.Lock()
	l.entries = append(l.entries, entry)
	l.mu.Unlock()
	l.shelf.Announce(entry)
}

// touch moves the conversation to the top of the list. Its first request is its title.
func (l *Log) touch(ctx context.Context, request Entry) error {
	key := l.shelf.summaryPrefix() + l.id
	summary := Summary{ID: l.id, Title: title(request.Text)}
	if err := format.Load(ctx, l.shelf.Store, key, &summary); err != nil {
		return err
	}
	summary.UpdatedAt = request.Time
	return format.Save(ctx, l.shelf.Store, key, summary)
}

func title(text string) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > titleRunes {
		return string(line[:titleRunes-1]) + "…"
	}
	return string(line)
}
