package app

import (
	"context"
	"errors"
	"io"
	"maps"

	"alcove/internal/agent"
	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
)

// Serve answers requests on pipe, and sends events down it, until it ends and all requests are answered.
func (a *App) Serve(ctx context.Context, pipe rpc.Pipe) error {
	server := rpc.NewPeer(pipe, a.methods())
	a.Listen(server.Notify)
	if a.automations != nil {
		life, end := context.WithCancel(ctx)
		defer end()
		defer a.automate(nil)
		go a.automations.Run(life)
	}
	go func() {
		<-server.Ended()
		close(a.hungUp)
	}()
	if err := server.Serve(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (a *App) methods() rpc.Methods {
	methods := rpc.Methods{
		"state":         rpc.InOrder(a.currentState),
		"project.open":  rpc.InOrder(a.reopenProject),
		"project.close": rpc.InOrder(a.closeProject),
		"models.list":   rpc.Concurrent(a.listModels),
		"prompt":        rpc.Staged(a.promptLater),
		"retry":         rpc.Staged(a.retry),
		"cancel": rpc.InOrder(func(context.Context, struct{}) (struct{}, error) {
			a.Cancel()
			return struct{}{}, nil
		}),
		"approve": rpc.InOrder(func(_ context.Context, answer agent.Answer) (struct{}, error) {
			return struct{}{}, a.Approve(answer)
		}),
		"tool":                 rpc.Concurrent(a.Tool),
		"undo":                 rpc.InOrder(a.Undo),
		"redo":                 rpc.InOrder(a.Redo),
		"undo.history":         rpc.Concurrent(a.UndoHistory),
		"changes":              rpc.Concurrent(a.changes),
		"permissions.list":     rpc.InOrder(a.Permissions),
		"conversation.list":    rpc.InOrder(a.listConversations),
		"conversation.new":     rpc.InOrder(a.newConversation),
		"conversation.open":    rpc.InOrder(a.OpenConversation),
		"conversation.rename":  rpc.InOrder(a.renameConversation),
		"conversation.delete":  rpc.InOrder(a.deleteConversation),
		"conversation.export":  rpc.InOrder(a.exportConversation),
		"notes.list":           rpc.InOrder(a.listNotes),
		"notes.save":           rpc.InOrder(a.saveNote),
		"notes.delete":         rpc.InOrder(a.deleteNote),
		"warm":                 rpc.Staged(a.warm),
		"conversation.entries": rpc.InOrder(a.entries),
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
	maps.Copy(methods, backups{a}.methods())
	return methods
}

// thenState makes a method that answers with the state once its work is done.
func thenState[P any](a *App, work func(context.Context, P) error) rpc.Method {
	return rpc.InOrder(func(ctx context.Context, params P) (State, error) {
		err := work(ctx, params)
		return a.State(), err
	})
}

// ModelList is the names of the models that a server offers.
type ModelList struct {
	Models []string `json:"models"`
}

func (a *App) listModels(ctx context.Context, change SettingsChange) (ModelList, error) {
	settings, key, err := a.propose(change)
	var endpoint llm.Endpoint
	if err == nil {
		endpoint, err = a.endpoint(settings, key)
	}
	if err != nil {
		return ModelList{}, rpc.Failure(string(llm.CauseAddress), err.Error())
	}
	models, err := llm.ListModels(ctx, endpoint)
	return ModelList{append([]string{}, models...)}, withCause(err)
}

// withCause passes a failed request's cause on to the interface.
func withCause(err error) error {
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		return rpc.Failure(string(failure.Cause), failure.Message)
	}
	return err
}
