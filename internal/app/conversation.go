package app

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"unicode"

	"alcove/internal/agent/transcript"
)

// ConversationID picks a conversation.
type ConversationID struct {
	ID string `json:"id"`
}

// OpenConversation goes back to a stored conversation.
func (a *App) OpenConversation(ctx context.Context, which ConversationID) (State, error) {
	project, err := a.idle()
	if err != nil {
		return State{}, err
	}
	return a.show(ctx, *project, which.ID)
}

func (a *App) show(ctx context.Context, next project, conversation string) (_ State, err error) {
	if next.log, err = next.shelf.Open(ctx, conversation); err == nil {
		err = next.mend(ctx)
	}
	if err != nil {
		return State{}, err
	}
	return a.update(func() { a.project = &next }), nil
}

func (a *App) newConversation(context.Context, struct{}) (State, error) {
	project, err := a.idle()
	if err != nil {
		return State{}, err
	}
	next := *project
	next.log = next.shelf.Begin(newID())
	return a.update(func() { a.project = &next }), nil
}

func (a *App) listConversations(ctx context.Context, _ struct{}) ([]transcript.Summary, error) {
	project, err := a.current()
	if err != nil {
		return nil, err
	}
	return project.shelf.List(ctx)
}

// RenameParams gives a conversation a title.
type RenameParams struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

func (a *App) renameConversation(ctx context.Context, wanted RenameParams) ([]transcript.Summary, error) {
	project, err := a.current()
	if err == nil {
		err = project.shelf.Rename(ctx, wanted.ID, wanted.Title)
	}
	if err != nil {
		return nil, err
	}
	return project.shelf.List(ctx)
}

func (a *App) deleteConversation(ctx context.Context, which ConversationID) (State, error) {
	project, err := a.idle()
	if err == nil {
		err = project.checkUnattended(ctx, which.ID)
	}
	if err != nil {
		return State{}, err
	}
	release, err := project.journal.Hold(ctx) // another tab may be writing to it
	if err != nil {
		return State{}, err
	}
	defer release()
	if err := project.shelf.Delete(ctx, which.ID); err != nil || which.ID != project.log.ID() {
		return a.State(), err
	}
	return a.newConversation(ctx, struct{}{})
}

type ExportParams struct {
	ConversationID
	Format string `json:"format"`
}

type ExportedFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// exportVersion is that of the JSON export's format.
const exportVersion = 1

func (a *App) exportConversation(ctx context.Context, order ExportParams) (ExportedFile, error) {
	project, err := a.current()
	if err != nil {
		return ExportedFile{}, err
	}
	summary, err := project.shelf.Summary(ctx, order.ID)
	if err != nil {
		return ExportedFile{}, err
	}
	log, err := project.shelf.Open(ctx, order.ID)
	if err != nil {
		return ExportedFile{}, err
	}
	words := strings.FieldsFunc("alcove "+summary.Title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := strings.ToLower(strings.Join(words, "-"))
	switch order.Format {
	case "markdown":
		return ExportedFile{name + ".md", transcript.Markdown(summary.Title, log.Entries())}, nil
	case "json":
		data, err := json.MarshalIndent(map[string]any{"v": exportVersion, "conversation": summary, "entries": log.Entries()}, "", "  ")
		return ExportedFile{name + ".json", string(data)}, err
	}
	return ExportedFile{}, errors.New("the format must be markdown or json")
}

// EntriesParams leaves out the entries up to a seq.
type EntriesParams struct {
	After int `json:"after,omitempty"`
}

func (a *App) entries(_ context.Context, params EntriesParams) ([]transcript.Entry, error) {
	project, err := a.current()
	if err != nil {
		return nil, err
	}
	all := project.log.Entries()
	return append([]transcript.Entry{}, all[min(max(params.After, 0), len(all)):]...), nil
}
