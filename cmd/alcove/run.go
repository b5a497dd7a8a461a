package main

import (
	"context"
	"errors"
	"os"

	"golang.org/x/term"

	"alcove/internal/app"
	"alcove/internal/guide"
	"alcove/internal/policy"
	"alcove/internal/transcript"
)

func runCommand(ctx context.Context, args []string) error {
	flags, dir := newFlags("run")
	prompt := flags.String("p", "", "the request, in plain `words`")
	settings := app.Change{
		Provider:       flags.String("provider", "openai", "the server's `kind`"),
		BaseURL:        flags.String("base-url", "", "the server's `address`, such as http://127.0.0.1:8080/v1"),
		Model:          flags.String("model", "", "the model's `name`"),
		Context:        flags.Int("context", 0, "the context size in `tokens` (default: ask the server)"),
		PermissionMode: (*policy.Mode)(flags.String("permission-mode", "ask", "`mode`: read-only, ask, edits or all")),
		Guidance:       (*guide.Setting)(flags.String("guidance", "auto", "`help` for small models: auto, on or off")),
		APIKey:         new(os.Getenv("ALCOVE_API_KEY")),
	}
	if err := parseFlagsOnly(flags, args); err != nil {
		return err
	}
	if *prompt == "" || *settings.BaseURL == "" || *settings.Model == "" {
		return usageError{errors.New(`run needs -p "REQUEST", --base-url URL and --model NAME; see alcove run --help`)}
	}
	core, err := start(ctx, *dir, term.IsTerminal(int(os.Stdin.Fd())))
	if err != nil {
		return err
	}
	if _, err := core.Configure(ctx, settings); err != nil {
		return usageError{err}
	}
	core.Listen(newTerminal(core).show)
	play, err := core.Prompt(ctx, *prompt)
	if err != nil {
		return err
	}
	outcome, err := play()
	if err == nil && outcome.Reason != transcript.Done {
		return errors.New(outcome.Text)
	}
	return err
}
