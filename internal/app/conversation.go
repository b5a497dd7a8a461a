package app

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"unicode"

	"alcove/internal/agent/transcript"
)

// Named picks a conversation.
type Named struct {
	ID string `json:"id"`
}

// OpenConversation goes back to a stored conversation.
func (a *App) OpenConversation(ctx context.Context, which Named) (State, error) {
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

func (a *App) renameConversation(ctx context.Context, wanted transcript.Summary) ([]transcript.Summary, error) {
	project, err := a.current()
	if err == nil {
		err = project.shelf.Rename(ctx, wanted.ID, wanted.Title)
	}
	if err != nil {
		return nil, err
	}
	return project.shelf.List(ctx)
}

func (a *App) deleteConversation(ctx context.Context, which Named) (State, error) {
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

type exportOrder struct {
	Named
	Format string `json:"format"`
}

type exported struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// exportVersion is that of the JSON export's format.
const exportVersion = 1

func (a *App) exportConversation(ctx context.Context, order exportOrder) (exported, error) {
	project, err := a.current()
	if err != nil {
		return exported{}, err
	}
	summary, err := project.shelf.Summary(ctx, order.ID)
	if err != nil {
		return exported{}, err
	}
	log, err := project.shelf.Open(ctx, order.ID)
	if err != nil {
		return exported{}, err
	}
	words := strings.FieldsFunc("alcove "+summary.Title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := strings.ToLower(strings.Join(words, "-"))
	switch order.Format {
	case "markdown":
		return exported{name + ".md", transcript.Markdown(summary.Title, log.Entries())}, nil
	case "json":
		data, err := json.MarshalIndent(map[string]any{"v": exportVersion, "conversation": summary, "entries": log.Entries()}, "", "  ")
		return exported{name + ".json", string(data)}, err
	}
	return exported{}, errors.New("the format must be markdown or json")
}

type since struct {
	After int `json:"after"`
}

func (a *App) entries(_ context.Context, params since) ([]transcript.Entry, error) {
	project, err := a.current()
	if err != nil {
		return nil, err
	}
	all := project.log.Entries()
	return append([]transcript.Entry{}, all[min(max(params.After, 0), len(all)):]...), nil
}
