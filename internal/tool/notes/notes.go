// Package notes keeps what the model should know in every conversation of a project.
package notes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"alcove/internal/platform/store"
)

const format store.Format = 1

// Every note goes into every conversation, so they are few and short.
const (
	maxNotes = 20
	maxRunes = 300
)

// Note is one thing to remember.
type Note struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Book holds the notes of one project.
type Book struct {
	Store   store.Store
	Project string
}

func (b Book) prefix() string { return "notes/" + b.Project + "/" }

// List gives the notes, oldest first.
func (b Book) List(ctx context.Context) ([]Note, error) {
	return store.LoadAll[Note](ctx, format, b.Store, b.prefix())
}

// Save replaces the note with this id, or adds one that has none.
func (b Book) Save(ctx context.Context, note Note) error {
	note.Text = strings.Join(strings.Fields(note.Text), " ")
	if length := utf8.RuneCountInString(note.Text); length == 0 || length > maxRunes {
		return fmt.Errorf("a note must have from 1 to %d characters", maxRunes)
	}
	all, err := b.List(ctx)
	switch {
	case err != nil:
		return err
	case note.ID != "":
		if !has(all, note.ID) {
			return errors.New("that note has been deleted")
		}
	case slices.ContainsFunc(all, func(other Note) bool { return other.Text == note.Text }):
		return nil
	case len(all) >= maxNotes:
		return fmt.Errorf("a project keeps at most %d notes; delete one in Settings first", maxNotes)
	default:
		note.ID = nextID(all)
	}
	return format.Save(ctx, b.Store, b.prefix()+note.ID, note)
}

// Delete forgets a note, if it is there.
func (b Book) Delete(ctx context.Context, id string) error {
	all, err := b.List(ctx)
	if err != nil || !has(all, id) {
		return err
	}
	return b.Store.Delete(ctx, b.prefix()+id)
}

func nextID(all []Note) string {
	last := 0
	if len(all) > 0 {
		last, _ = strconv.Atoi(all[len(all)-1].ID)
	}
	return fmt.Sprintf("%08d", last+1)
}

func has(all []Note, id string) bool {
	return slices.ContainsFunc(all, func(note Note) bool { return note.ID == id })
}
