package projects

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

func (s *Service) listNotes(ctx context.Context, _ struct{}) ([]notes.Note, error) {
	return s.changeNotes(ctx, func(notes.Book) error { return nil })
}

func (s *Service) saveNote(ctx context.Context, note NoteParams) ([]notes.Note, error) {
	return s.changeNotes(ctx, func(book notes.Book) error {
		return book.Save(ctx, notes.Note{ID: note.ID, Text: s.Masks.Text(note.Text)})
	})
}

func (s *Service) changeNotes(ctx context.Context, change func(notes.Book) error) ([]notes.Note, error) {
	project, err := s.Current()
	if err == nil {
		err = change(project.Notes)
	}
	if err != nil {
		return nil, err
	}
	return project.Notes.List(ctx)
}

func (s *Service) deleteNote(ctx context.Context, note NoteID) ([]notes.Note, error) {
	return s.changeNotes(ctx, func(book notes.Book) error { return book.Delete(ctx, note.ID) })
}
