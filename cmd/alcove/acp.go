package main

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"alcove/internal/app"
	"alcove/internal/app/acp"
)

func acpCommand(ctx context.Context, args []string) error {
	flags, dir := newFlags("acp")
	change := modelFlags(flags)
	change.PermissionMode = modeFlag(flags)
	if err := parseFlagsOnly(flags, args); err != nil {
		return err
	}
	home, err := filepath.Abs(*dir)
	if err != nil {
		return err
	}
	if *change.BaseURL == "" || *change.Model == "" {
		note("! %v", acp.ErrNoModel) // for the editor's log; its user hears of it in the chat
	}
	// Writing to an editor that has crashed must not end the process before the turn's commands are stopped.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return acp.Serve(ctx, os.Stdin, os.Stdout, acp.Options{
		Version: version, Dir: home, Settings: change,
		Start: func(ctx context.Context, dir string) (*app.App, func(), error) { return connect(ctx, dir, true) },
	})
}
