package main

import (
	"context"
	"fmt"

	"alcove/internal/app"
	"alcove/internal/journal"
)

// replayCommand makes the undo and redo commands. Leaving a file alone counts as a failure.
func replayCommand(name string, replay func(*app.App, context.Context, journal.Selection) (app.Replayed, error)) func(context.Context, []string) error {
	return func(ctx context.Context, args []string) error {
		flags, dir := newFlags(name)
		var what journal.Selection
		flags.StringVar(&what.Path, "path", "", "only this `file`, relative to the project's root")
		flags.StringVar(&what.Turn, "turn", "", "the `id` of a turn (default: the next in line)")
		if err := parseFlagsOnly(flags, args); err != nil {
			return err
		}
		core, err := start(ctx, *dir, false)
		if err != nil {
			return err
		}
		replayed, err := replay(core, ctx, what)
		if err != nil {
			return err
		}
		fmt.Println(printable(replayed.Text))
		if len(replayed.Left) > 0 {
			return errReported
		}
		return nil
	}
}
