// Command alcove runs Alcove's core on a directory, for scripts and tests, and serves the page.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"alcove/internal/app/undo"
)

const usage = `Usage:
  alcove run -p TEXT --base-url URL --model NAME   run one turn
  alcove tool NAME JSON                            run one tool and print what the model would see
  alcove convert FILE [--sheet NAME]               print a workbook's sheet as CSV
  alcove undo [--path FILE] [--turn ID] [--list]   take back the last turn's file changes
  alcove redo [--path FILE]                        make them again
  alcove permissions [--revoke SCOPE]              list or revoke what is always allowed
  alcove skills [--save NAME --from ID]            list the skills, or save a conversation's last turn as one
  alcove trust [PATH] [--show | --revoke]          list hooks, MCP servers and WASI tools, or trust one
  alcove acp --base-url URL --model NAME           be an editor's agent, on standard input and output
  alcove connector [add URL | sign-in NAME | ...]  list or set up remote MCP servers
  alcove web [--search WHERE] [--read on|off]      show or set up searching and reading the web
  alcove serve [--addr HOST:PORT]                  serve the page, by default at 127.0.0.1:8321
  alcove --version                                 print the version

All but connector, web and serve take --dir DIR, the project's directory (default: the current one).
"alcove COMMAND --help" lists a command's flags. The key comes from $ALCOVE_API_KEY, and state is kept
under $ALCOVE_HOME. The exit status is 0 for done, 1 for failed and 2 for a wrong call.
`

// usageError is a wrong call, as opposed to a failure.
type usageError struct{ error }

// errReported is a failure that the command has already printed.
var errReported = errors.New("failed")

var commands = map[string]func(ctx context.Context, args []string) error{
	"run":  runCommand,
	"tool": toolCommand,
	"undo": replayCommand("undo", (*undo.Service).Undo),
	"redo": replayCommand("redo", (*undo.Service).Redo),

	"acp":         acpCommand,
	"convert":     convertCommand,
	"permissions": permissionsCommand,
	"skills":      skillsCommand,
	"trust":       trustCommand,
	"connector":   connectorCommand,
	"web":         webCommand,
	"serve":       serveCommand,
}

// version is set by the build.
var version = "development"

func main() { os.Exit(execute(os.Args[1:])) }

func execute(args []string) int {
	if len(args) == 1 && (args[0] == "help" || args[0] == "--help" || args[0] == "-h") {
		fmt.Print(usage)
		return 0
	}
	if len(args) == 1 && args[0] == "--version" {
		fmt.Println("alcove", version)
		return 0
	}
	if len(args) == 0 || commands[args[0]] == nil {
		fmt.Fprint(os.Stderr, usage)
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err := commands[args[0]](ctx, args[1:])
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "alcove:", printable(err.Error()))
	}
	if _, wrong := errors.AsType[usageError](err); wrong {
		return 2
	}
	return 1
}

// parse reads flags wherever they stand, and returns the other arguments.
func parse(flags *flag.FlagSet, args []string) (rest []string, err error) {
	flags.SetOutput(io.Discard)
	for {
		err := flags.Parse(args)
		if errors.Is(err, flag.ErrHelp) {
			flags.SetOutput(os.Stdout)
			flags.Usage()
			return nil, err
		}
		if err != nil {
			return nil, usageError{err}
		}
		if flags.NArg() == 0 {
			return rest, nil
		}
		rest, args = append(rest, flags.Arg(0)), flags.Args()[1:]
	}
}

func parseFlagsOnly(flags *flag.FlagSet, args []string) error {
	rest, err := parse(flags, args)
	if len(rest) > 0 {
		return usageError{fmt.Errorf("unexpected argument %q; see %s --help", rest[0], flags.Name())}
	}
	return err
}
