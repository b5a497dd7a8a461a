package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/term"

	"alcove/internal/agent"
	"alcove/internal/agent/guide"
	"alcove/internal/agent/transcript"
	"alcove/internal/app"
	"alcove/internal/app/conversations"
	"alcove/internal/app/settings"
	"alcove/internal/platform/xslices"
	"alcove/internal/policy"
)

const streamJSON = "stream-json"

func runCommand(ctx context.Context, args []string) error {
	flags, dir := newFlags("run")
	prompt := flags.String("p", "", "the request, in plain `words`")
	var attached []string
	flags.Func("attach", "the `path` of a file or folder in the project to send with the request (repeatable)", func(path string) error {
		attached = append(attached, path)
		return nil
	})
	resume := flags.String("resume", "", "the `id` of a conversation to go on with")
	output := flags.String("output-format", "text", "`format`: text, json or stream-json")
	input := flags.String("input-format", "text", "`format`: text, or stream-json for JSON-RPC requests on standard input")
	change := modelFlags(flags)
	change.PermissionMode = modeFlag(flags)
	if err := parseFlagsOnly(flags, args); err != nil {
		return err
	}
	driven := *input == streamJSON
	switch {
	case !slices.Contains([]string{"text", "json", streamJSON}, *output), !driven && *input != "text":
		return usageError{errors.New("--output-format is text, json or stream-json, and --input-format is text or stream-json")}
	case *prompt == "" && len(attached) == 0 && !driven, *change.BaseURL == "", *change.Model == "":
		return usageError{errors.New(`run needs -p "REQUEST", --base-url URL and --model NAME; see alcove run --help`)}
	}
	core, disconnect, err := connect(ctx, *dir, driven || *output == "text" && term.IsTerminal(int(os.Stdin.Fd())))
	if err != nil {
		return err
	}
	defer disconnect()
	if _, err := core.Settings.Configure(ctx, change); err != nil {
		return usageError{err}
	}
	if *resume != "" {
		if _, err := core.Conversations.Open(ctx, conversations.ConversationID{ID: *resume}); err != nil {
			return err
		}
	}
	message := agent.Message{Text: *prompt, Attachments: xslices.Map(attached, func(path string) string { return inProject(*dir, path) })}
	if driven {
		return serveLines(ctx, core, message)
	}
	return runTurn(ctx, core, message, *output)
}

// modelFlags declares the flags that choose a model.
func modelFlags(flags *flag.FlagSet) settings.SettingsChange {
	return settings.SettingsChange{
		Provider: flags.String("provider", "openai", "the server's `kind`: openai, ollama or anthropic"),
		BaseURL:  flags.String("base-url", "", "the server's `address`, such as http://127.0.0.1:8080/v1"),
		Model:    flags.String("model", "", "the model's `name`"),
		Context:  flags.Int("context", 0, "the context size in `tokens` (default: ask the server)"),
		Guidance: (*guide.Setting)(flags.String("guidance", "auto", "`help` for small models: auto, on or off")),
		APIKey:   new(os.Getenv("ALCOVE_API_KEY")),
	}
}

func modeFlag(flags *flag.FlagSet) *policy.Mode {
	return (*policy.Mode)(flags.String("permission-mode", "ask", "`mode`: read-only, ask, edits or all"))
}

// inProject respells a path as the shell completes it. Any other is taken to start at the project's root.
func inProject(dir, typed string) string {
	root, rootErr := filepath.Abs(dir)
	full, fullErr := filepath.Abs(typed)
	inside, err := filepath.Rel(root, full)
	_, missing := os.Lstat(typed)
	if errors.Join(rootErr, fullErr, err) != nil || !filepath.IsAbs(typed) && (missing != nil || !filepath.IsLocal(inside)) {
		return typed
	}
	return filepath.ToSlash(inside)
}

// serveLines lets another program be the interface. A prompt from the flags is the request with id 0.
func serveLines(ctx context.Context, core *app.App, message agent.Message) error {
	if message.Text == "" && len(message.Attachments) == 0 {
		return core.Serve(ctx, newLinePipe())
	}
	first, err := json.Marshal(map[string]any{"id": 0, "method": "prompt", "params": message})
	if err != nil {
		return err
	}
	return core.Serve(ctx, newLinePipe(first))
}

func runTurn(ctx context.Context, core *app.App, message agent.Message, output string) error {
	switch output {
	case "text":
		core.Events.Listen(newTerminal(core).show)
	case streamJSON:
		core.Events.Listen(printEvent)
	}
	play, err := core.Turns.Prompt(ctx, message.Text, message.Attachments...)
	if err != nil {
		return err
	}
	outcome, err := play()
	core.Events.Listen(func(string, any) {}) // a late files event must not follow the result
	switch {
	case err != nil:
		return err
	case output == "json":
		printJSON(outcome)
	case output == streamJSON:
		printEvent("result", outcome)
	default:
		note("conversation %s", outcome.Conversation)
	}
	if outcome.Reason != transcript.Done {
		return errors.New(outcome.Text)
	}
	return nil
}
