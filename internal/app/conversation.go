package app

import (
	"context"

	"alcove/internal/transcript"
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
