package app

import (
	"context"

	"alcove/internal/platform/rpc"
	"alcove/internal/tool/notes"
)

// onNotes makes a method that does something to the project's notes and then lists them.
func (a *App) onNotes(work func(notes.Book, context.Context, notes.Note) error) rpc.Handler {
	return rpc.Method(func(ctx context.Context, note notes.Note) ([]notes.Note, error) {
		project, err := a.current()
		if err == nil && work != nil {
			note.Text = a.masks.Text(note.Text)
			err = work(project.notes, ctx, note)
		}
		if err != nil {
			return nil, err
		}
		return project.notes.List(ctx)
	})
}

func deleteNote(book notes.Book, ctx context.Context, note notes.Note) error { //nolint:revive // shaped like Book.Save
	return book.Delete(ctx, note.ID)
}
