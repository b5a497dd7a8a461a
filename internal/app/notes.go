package app

import (
	"context"

	"alcove/internal/tool/notes"
)

// NoteParams is a new note, or with an ID one in the place of another.
type NoteParams struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
}

// NoteID names a note.
type NoteID struct {
	ID string `json:"id"`
}

func (a *App) listNotes(ctx context.Context, _ struct{}) ([]notes.Note, error) {
	return a.changeNotes(ctx, func(notes.Book) error { return nil })
}

func (a *App) saveNote(ctx context.Context, note NoteParams) ([]notes.Note, error) {
	return a.changeNotes(ctx, func(book notes.Book) error {
		return book.Save(ctx, notes.Note{ID: note.ID, Text: a.masks.Text(note.Text)})
	})
}

func (a *App) changeNotes(ctx context.Context, change func(notes.Book) error) ([]notes.Note, error) {
	project, err := a.current()
	if err == nil {
		err = change(project.notes)
	}
	if err != nil {
		return nil, err
	}
	return project.notes.List(ctx)
}

func (a *App) deleteNote(ctx context.Context, note NoteID) ([]notes.Note, error) {
	return a.changeNotes(ctx, func(book notes.Book) error { return book.Delete(ctx, note.ID) })
}
