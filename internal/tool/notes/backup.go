package notes

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"alcove/internal/platform/store"
)

// BackupPrefix is what the keys of all notes start with.
const BackupPrefix = "notes/"

// maxImportedRunes leaves room for the markers that masking puts into a note.
const maxImportedRunes = 2000

// Locate finds the project of a note's key. Each note is a group of its own.
func Locate(key string) (place store.Place, ok bool) {
	parts := strings.Split(key, "/")
	return store.Place{Group: key, First: true, Project: parts[1]}, len(parts) == 3
}

// CheckRecord checks a note in a backup.
func CheckRecord(record store.Record, _ int) error {
	var note Note
	err := format.Decode(record, &note)
	if err == nil && (note.Text == "" || utf8.RuneCountInString(note.Text) > maxImportedRunes) {
		return store.ErrInvalid
	}
	return err
}

// Import adds a checked note that is not here yet. If the project has no room for it, it gives the text instead.
func (b Book) Import(ctx context.Context, record store.Record) (added bool, leftOut string, err error) {
	var note Note
	if err := format.Decode(record, &note); err != nil {
		return false, "", err
	}
	all, err := b.List(ctx)
	switch {
	case err != nil || slices.ContainsFunc(all, func(other Note) bool { return other.Text == note.Text }):
		return false, "", err
	case len(all) >= maxNotes:
		return false, note.Text, nil
	}
	note.ID = nextID(all)
	return true, "", format.Save(ctx, b.Store, b.prefix()+note.ID, note)
}
