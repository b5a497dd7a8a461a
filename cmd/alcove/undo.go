package main

import (
	"context"
	"fmt"

	"alcove/internal/app"
	"alcove/internal/app/undo"
	"alcove/internal/tool"
	"alcove/internal/workspace/journal"
)

// replayCommand makes the undo and redo commands. Leaving a file alone, or meeting
// a turn of commands alone, counts as a failure.
func replayCommand(name string, replay func(*undo.Service, context.Context, journal.Selection) (undo.Replayed, error)) func(context.Context, []string) error {
	return func(ctx context.Context, args []string) error {
		flags, dir := newFlags(name)
		var what journal.Selection
		flags.StringVar(&what.Path, "path", "", "only this `file`, relative to the project's root")
		flags.StringVar(&what.Turn, "turn", "", "the `id` of a turn (default: the next in line)")
		list := flags.Bool("list", false, "change nothing, and list the turns with their ids")
		if err := parseFlagsOnly(flags, args); err != nil {
			return err
		}
		core, err := start(ctx, *dir, false)
		if err != nil {
			return err
		}
		if *list {
			return listTurns(ctx, core)
		}
		replayed, err := replay(&core.Undo, ctx, what)
		if err != nil {
			return err
		}
		fmt.Println(printable(replayed.Text))
		if len(replayed.Left) > 0 || replayed.Commands && len(replayed.Restored) == 0 {
			return errReported
		}
		return nil
	}
}

func listTurns(ctx context.Context, core *app.App) error {
	const namesRoom = 100
	history, err := core.Undo.History(ctx, struct{}{})
	for _, past := range history {
		standing, files := "", "only commands"
		if past.Next {
			standing = "next"
		} else if past.Undone {
			standing = "undone"
		}
		if len(past.Changes) > 0 || !past.Commands {
			files = tool.Some(past.Paths(), namesRoom)
		}
		fmt.Println(printable(fmt.Sprintf("%s  %-6s  %s: %s", past.Turn, standing, past.Name(), files)))
	}
	return err
}
