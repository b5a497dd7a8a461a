package app

import (
	"context"
	"errors"
	"io"
	"maps"
	"reflect"

	"alcove/internal/app/events"
	"alcove/internal/platform/rpc"
)

// Serve answers requests on pipe, and sends events down it, until it ends and all requests are answered. The core is
// of no use afterwards.
func (a *App) Serve(ctx context.Context, pipe rpc.Pipe) error {
	peer := rpc.NewPeer(pipe, a.methods())
	a.Events.Listen(peer.Notify)
	life, end := context.WithCancel(ctx)
	defer end()
	scheduler := a.Automations.Scheduler
	if scheduler != nil {
		go scheduler.Run(life)
	}
	go func() {
		<-peer.Ended()
		a.Events.HangUp()
	}()
	err := peer.Serve(ctx)
	// These take locks, so they are not deferred: a panic must end the core at once.
	if scheduler != nil {
		a.Automations.Follow(nil)
	}
	end()
	a.Projects.Release()
	if !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (a *App) methods() rpc.Methods {
	all := rpc.Methods{}
	for _, subject := range []interface{ Methods() rpc.Methods }{
		&a.Work, &a.Settings, &a.Vault, &a.Ledger, &a.Projects, &a.Files, &a.Conversations, &a.Skills, &a.Undo,
		&a.Bridge, &a.Permissions, &a.Connectors, &a.Extensions, &a.Turns, &a.Calls, &a.Automations, &a.Backup,
	} {
		maps.Copy(all, subject.Methods())
	}
	return all
}

// Protocol gives every method, with the types of its parameters and result, and the type of every event's payload.
// It starts no core. The page's types are generated from it, and docs/protocol.md is checked against it.
func Protocol() (methods rpc.Methods, payloads map[string]reflect.Type) {
	return new(App).methods(), maps.Clone(events.Types)
}
