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

const (
	// format is that of summaries and images.
	format store.Format = 1
	// Version 1 of an entry had no citations, and is read as it is.
	entryFormat store.Format = 2
)

const titleRunes = 60

// Summary is a conversation's line in a list.
type Summary struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	UpdatedAt int64  `json:"updatedAt"`
	// Forks is set in each version of a conversation but the first, which it starts with.
	Forks []Fork `json:"forks,omitempty"`
}

// Conversations holds the conversations of one project.
type Conversations struct {
	Store   store.Store
	Project string
	Now     func() time.Time
	// Masks hides secrets in all that is stored. It may be nil.
	Masks *mask.Set
	// Announce hears of each entry once it is stored.
	Announce func(Entry)
}

func (c Conversations) summaryPrefix() string { return "conversations/" + c.Project + "/summaries/" }

func (c Conversations) entryPrefix(id string) string {
	return "conversations/" + c.Project + "/entries/" + id + "/"
}

func (c Conversations) answerPrefix(id string) string { return "answers/" + c.Project + "/" + id + "/" }

// Answers is where the rows of each are kept. They go with the conversation.
func (l *Log) Answers() (_ store.Store, prefix string) {
	return l.conversations.Store, l.conversations.answerPrefix(l.id)
}

// List gives the conversations, newest first.
func (c Conversations) List(ctx context.Context) ([]Summary, error) {
	all, err := store.LoadAllOr[Summary](ctx, format, c.Store, c.summaryPrefix(), c.rebuildSummary(ctx))
	slices.SortStableFunc(all, func(a, b Summary) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	return all, err
}

// Begin returns an empty conversation. Nothing is stored until its first entry.
func (c Conversations) Begin(id string) *Log { return &Log{conversations: c, id: id} }

// Open loads a stored conversation.
func (c Conversations) Open(ctx context.Context, id string) (*Log, error) {
	if _, err := c.Summary(ctx, id); err != nil {
		return nil, err
	}
	entries, err := c.entries(ctx, id)
	return &Log{conversations: c, id: id, opened: true, entries: entries}, err
}

func (c Conversations) entries(ctx context.Context, id string) (entries []Entry, err error) {
	stored, err := store.LoadAllOr[Entry](ctx, entryFormat, c.Store, c.entryPrefix(id), c.lostEntry)
	for _, entry := range stored {
		entries = extended(entries, c.screen(entry).withDisplays())
	}
	return entries, err
}

// Summary looks a conversation up.
func (c Conversations) Summary(ctx context.Context, id string) (Summary, error) {
	all, err := c.List(ctx)
	if i := slices.IndexFunc(all, func(one Summary) bool { return one.ID == id }); i >= 0 {
		return all[i], err
	}
	return Summary{}, cmp.Or(err, fmt.Errorf("this project has no conversation %.40q", id))
}

// Rename gives a conversation another title, in all its versions.
func (c Conversations) Rename(ctx context.Context, id, name string) error {
	versions, err := c.Versions(ctx, id)
	if name = title(c.Masks.Text(name)); err == nil && name == "" {
		return errors.New("a title must hold some text")
	}
	for i := 0; i < len(versions) && err == nil; i++ {
		versions[i].Title = name
		err = format.Save(ctx, c.Store, c.summaryPrefix()+versions[i].ID, versions[i])
	}
	return err
}

// Delete removes one version of a conversation. Its line in the list goes last, so a delete that is cut short can be repeated.
func (c Conversations) Delete(ctx context.Context, id string) error {
	if _, err := c.Summary(ctx, id); err != nil {
		return err
	}
	for _, prefix := range []string{c.entryPrefix(id), c.imagePrefix(id), c.answerPrefix(id), c.partialPrefix(id)} {
		if err := store.DeleteAll(ctx, c.Store, prefix); err != nil {
			return err
		}
	}
	return c.Store.Delete(ctx, c.summaryPrefix()+id)
}

func title(text string) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > titleRunes {
		return string(line[:titleRunes-1]) + "…"
	}
	return string(line)
}
