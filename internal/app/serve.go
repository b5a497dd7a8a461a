package app

import (
	"context"
	"encoding/json"
	"errors"
	"maps"

	"alcove/internal/agent"
	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
	"alcove/internal/tool/notes"
)

// Serve answers requests on pipe, and sends events down it, until it ends and all requests are answered.
func (a *App) Serve(ctx context.Context, pipe rpc.Pipe) error {
	server := rpc.NewServer(pipe, a.methods())
	a.Listen(server.Notify)
	if a.automations != nil {
		life, end := context.WithCancel(ctx)
		defer end()
		defer a.automate(nil)
		go a.automations.Run(life)
	}
	err := server.Serve(ctx)
	close(a.hungUp)
	server.Wait()
	return err
}

func (a *App) methods() map[string]rpc.Handler {
	methods := map[string]rpc.Handler{
		"state":         rpc.Method(a.currentState),
		"project.open":  rpc.Method(a.reopenProject),
		"project.close": rpc.Method(a.closeProject),
		"models.list":   later(a.listModels),
		"prompt":        rpc.Method(a.promptLater),
		"retry":         rpc.Method(a.retry),
		"cancel": func(context.Context, json.RawMessage) (any, error) {
			a.Cancel()
			return struct{}{}, nil
		},
		"approve": rpc.Method(func(_ context.Context, answer agent.Answer) (struct{}, error) {
			return struct{}{}, a.Approve(answer)
		}),
		"tool":                 later(a.Tool),
		"undo":                 rpc.Method(a.Undo),
		"redo":                 rpc.Method(a.Redo),
		"undo.history":         later(a.UndoHistory),
		"changes":              later(a.changes),
		"permissions.list":     rpc.Method(a.Permissions),
		"conversation.list":    rpc.Method(a.listConversations),
		"conversation.new":     rpc.Method(a.newConversation),
		"conversation.open":    rpc.Method(a.OpenConversation),
		"conversation.rename":  rpc.Method(a.renameConversation),
		"conversation.delete":  rpc.Method(a.deleteConversation),
		"conversation.export":  rpc.Method(a.exportConversation),
		"notes.list":           a.onNotes(nil),
		"notes.save":           a.onNotes(notes.Book.Save),
		"notes.delete":         a.onNotes(deleteNote),
		"warm":                 rpc.Method(a.warm),
		"conversation.entries": rpc.Method(a.entries),
	}
	maps.Copy(methods, a.fileMethods())
	maps.Copy(methods, a.mountMethods())
	maps.Copy(methods, a.compareMethods())
	maps.Copy(methods, a.gitMethods())
	maps.Copy(methods, a.automationMethods())
	maps.Copy(methods, a.vaultMethods())
	maps.Copy(methods, a.ledgerMethods())
	maps.Copy(methods, a.bridgeMethods())
	maps.Copy(methods, a.extensionMethods())
	return methods
}

// later is rpc.Method for work that must not hold up the requests behind it.
func later[P, R any](work func(context.Context, P) (R, error)) rpc.Handler {
	return rpc.Method(func(ctx context.Context, params P) (rpc.Later, error) {
		return func() (any, error) { return work(ctx, params) }, nil
	})
}

func (a *App) listModels(ctx context.Context, change Change) (map[string][]string, error) {
	settings, key, err := a.propose(change)
	var endpoint llm.Endpoint
	if err == nil {
		endpoint, err = a.endpoint(settings, key)
	}
	if err != nil {
		return nil, &rpc.Error{Code: rpc.CodeFailed, Message: err.Error(), Data: map[string]any{"cause": llm.CauseAddress}}
	}
	models, err := llm.ListModels(ctx, endpoint)
	return map[string][]string{"models": append([]string{}, models...)}, withCause(err)
}

// withCause passes a failed request's cause on to the interface.
func withCause(err error) error {
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		return &rpc.Error{Code: rpc.CodeFailed, Message: failure.Message, Data: map[string]any{"cause": failure.Cause}}
	}
	return err
}
