package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"alcove/internal/app/calls"
)

func toolCommand(ctx context.Context, args []string) error {
	flags, dir := newFlags("tool")
	model := modelFlags(flags)
	rest, err := parse(flags, args)
	if err != nil {
		return err
	}
	if len(rest) == 1 {
		rest = append(rest, "{}")
	}
	if len(rest) != 2 || !json.Valid([]byte(rest[1])) {
		return usageError{errors.New(`give a tool's name and its arguments as JSON, as in: alcove tool read '{"path": "README.md"}'`)}
	}
	core, disconnect, err := connect(ctx, *dir, false)
	if err != nil {
		return err
	}
	defer disconnect()
	if *model.BaseURL != "" { // only each needs one
		if _, err := core.Settings.Configure(ctx, model); err != nil {
			return usageError{err}
		}
	}
	result, err := core.Calls.Tool(ctx, calls.ToolCall{Name: rest[0], Args: json.RawMessage(rest[1])})
	if err != nil {
		return err
	}
	fmt.Println(printable(result.Text))
	if !result.OK || result.Run != nil && (result.Run.Status != 0 || result.Run.Killed != "") {
		return errReported
	}
	return nil
}
