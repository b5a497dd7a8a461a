package transcript

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"alcove/internal/platform/store"
	"alcove/internal/privacy/mask"
)

const format store.Format = 1

const titleRunes = 60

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
	// Masks hides secrets in all that is stored. It may be nil.
	Masks *mask.Set
	// Announce hears of each entry once it is stored.
	Announce func(Entry)
}

func (s Shelf) summaryPrefix() string { return "conversations/" + s.Project + "/summaries/" }

func (s Shelf) entryPrefix(id string) string {
	return "conversations/" + s.Project + "/entries/" + id + "/"
}

// List gives the conversations, newest first.
func (s Shelf) List(ctx context.Context) ([]Summary, error) {
	all, err := store.LoadAllOr[Summary](ctx, format, s.Store, s.summaryPrefix(), s.summaryAnew(ctx))
	slices.SortStableFunc(all, func(a, b Summary) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	return all, err
}

// Begin returns an empty conversation. Nothing is stored until its first entry.
func (s Shelf) Begin(id string) *Log { return &Log{shelf: s, id: id} }

// Open loads a stored conversation.
func (s Shelf) Open(ctx context.Context, id string) (*Log, error) {
	if _, err := s.Summary(ctx, id); err != nil {
		return nil, err
	}
	entries, err := s.entries(ctx, id)
	return &Log{shelf: s, id: id, entries: entries}, err
}

func (s Shelf) entries(ctx context.Context, id string) (entries []Entry, err error) {
	stored, err := store.LoadAllOr[Entry](ctx, format, s.Store, s.entryPrefix(id), s.lostEntry)
	for _, entry := range stored {
		entries = extended(entries, s.screen(entry))
	}
	return entries, err
}

// Summary looks a conversation up.
func (s Shelf) Summary(ctx context.Context, id string) (Summary, error) {
	all, err := s.List(ctx)
	if i := slices.IndexFunc(all, func(one Summary) bool { return one.ID == id }); i >= 0 {
		return all[i], err
	}
	return Summary{}, cmp.Or(err, fmt.Errorf("this project has no conversation %.40q", id))
}

// Rename gives a conversation another title.
func (s Shelf) Rename(ctx context.Context, id, name string) error {
	summary, err := s.Summary(ctx, id)
	if err != nil {
		return err
	}
	if summary.Title = title(s.Masks.Text(name)); summary.Title == "" {
		return errors.New("a title must hold some text")
	}
	return format.Save(ctx, s.Store, s.summaryPrefix()+id, summary)
}

// Delete removes a conversation. Its line in the list goes last, so a delete that is cut short can be repeated.
func (s Shelf) Delete(ctx context.Context, id string) error {
	if _, err := s.Summary(ctx, id); err != nil {
		return err
	}
	for _, prefix := range []string{s.entryPrefix(id), s.imagePrefix(id)} {
		if err := store.DeleteAll(ctx, s.Store, prefix); err != nil {
			return err
		}
	}
	return s.Store.Delete(ctx, s.summaryPrefix()+id)
}

func title(text string) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > titleRunes {
		return string(line[:titleRunes-1]) + "…"
	}
	return string(line)
}
