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

func listNotes(ctx context.Context, p *Project, _ struct{}) ([]notes.Note, error) {
	return p.Notes.List(ctx)
}

func (s *Service) saveNote(ctx context.Context, p *Project, note NoteParams) ([]notes.Note, error) {
	if err := p.Notes.Save(ctx, notes.Note{ID: note.ID, Text: s.Masks.Text(note.Text)}); err != nil {
		return nil, err
	}
	return p.Notes.List(ctx)
}

func deleteNote(ctx context.Context, p *Project, note NoteID) ([]notes.Note, error) {
	if err := p.Notes.Delete(ctx, note.ID); err != nil {
		return nil, err
	}
	return p.Notes.List(ctx)
}
