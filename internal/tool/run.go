package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/llm"
	"alcove/internal/policy"
)

// RunName is the name of the tool that runs commands.
const RunName = "run"

// NotKeptLocal warns a user who has "This machine only" on and the sandbox off.
const NotKeptLocal = `Without the sandbox, "This machine only" cannot keep a command, a hook or an MCP server off the network.`

const (
	longestCommand = 100_000
	mostSeconds    = 30 * 60
)

// Shell runs commands for one project.
type Shell interface {
	// Judge also refuses what could not be run.
	Judge(ctx context.Context, run bridgeapi.Run) (Verdict, error)
	// Run gives at most room bytes of plain output. A command that fails or is killed is no error.
	Run(ctx context.Context, run bridgeapi.Run, room int) (Ran, error)
	Secret(ctx context.Context, name string) (value string, err error)
}

// Verdict is what a Shell knows of a command before it runs.
type Verdict struct {
	bridgeapi.Judgement
	Sandboxed, Mirrored, LocalOnly bool
}

var runTool = Tool{
	Name:        RunName,
	Aliases:     []string{"bash", "shell", "exec", "runcommand", "executecommand", "runshellcommand", "terminal", "runterminalcmd", "shellcommand", "execcommand"},
	Description: "Run a shell command in the project's folder, and get its output and exit status. It gets no input, and nothing stays running after it.",
	Brief:       "run a shell command",
	Params: []Param{
		{Name: "command", Required: true, Aliases: []string{"cmd", "commandline"}},
		{Name: "timeout", Type: llm.Integer, Description: "seconds; default 120", Advanced: true},
		{Name: "network", Type: llm.Boolean, Description: "true if it must reach the network", Advanced: true},
		{Name: "secrets", Description: "names in the vault to set as environment variables, with commas", Advanced: true},
		{Name: "timeout_ms", Type: llm.Integer, Unlisted: true},
		{Name: "workdir", Unlisted: true, Aliases: []string{"cwd", "directory", "dirpath"}},
		{Name: "background", Type: llm.Boolean, Unlisted: true, Aliases: []string{"isbackground", "runinbackground"}},
	},
	Translate: translateRun,
	Example:   `{"command": "npm test"}`,
	Effect:    AsPlanned,
	Requires:  HasShell,
	Show:      showAs("Run", "tool", "command"),
	Planner:   planRun,
}

func planRun(ctx context.Context, env *Env, args Args) (Plan, error) {
	run := bridgeapi.Run{Command: args.String("command"), Seconds: args.Int("timeout"), Network: args.Bool("network")}
	switch {
	case strings.TrimSpace(run.Command) == "" || len(run.Command) > longestCommand || strings.Contains(run.Command, "\x00"):
		return Plan{}, fmt.Errorf("command must be text of 1 to %d bytes; put a longer script in a file", longestCommand)
	case run.Seconds < 0 || run.Seconds > mostSeconds:
		return Plan{}, fmt.Errorf("timeout is in seconds, from 1 to %d", mostSeconds)
	}
	secrets, err := env.secretsNamed(args.String("secrets"))
	if err != nil {
		return Plan{}, err
	}
	verdict, err := env.Shell.Judge(ctx, run)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Title: "Run a command", Command: Visible(run.Command), Note: verdict.note()}
	if plan.Command != run.Command || env.Masks.Text(run.Command) != run.Command {
		verdict.Key = "" // a grant is shown and stored as it is
	}
	if plan.Needs = policy.ToRun(verdict.Key, run.Network, secrets); env.ByUser {
		plan.Needs = policy.ToRun("", false, nil)
	}
	plan.Apply = func(ctx context.Context) (Result, error) {
		run.Env = map[string]string{}
		for _, name := range secrets {
			if run.Env[variable(name)], err = env.Shell.Secret(ctx, name); err != nil {
				return Result{}, err
			}
		}
		ran, err := env.Shell.Run(ctx, run, max(env.Budget-reportRoom, env.Budget/2))
		if err != nil {
			return Result{}, err
		}
		return Result{Text: ran.report(verdict, run.Network), Run: &ran.CommandRun}, nil
	}
	return plan, nil
}

func (v Verdict) note() string {
	note := "The sandbox is off: this can do all that you can on this machine, and reach the network."
	if v.Sandboxed {
		note = "The sandbox is on."
	} else if v.LocalOnly {
		note += " " + NotKeptLocal
	}
	if v.Mirrored {
		note += " It runs in a copy of the workspace."
	}
	return note + " Undo and the guards on .git and secret files do not cover what a command does." +
		" An agent that can edit package.json or a script controls what a command such as npm test runs."
}

// secretsNamed takes a JSON list or names with commas, and spells them as the vault does.
func (e *Env) secretsNamed(list string) (names []string, err error) {
	var asked []string
	if json.Unmarshal([]byte(list), &asked) != nil {
		asked = strings.Split(list, ",")
	}
	for _, name := range asked {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		known := e.Secrets()
		at := slices.Index(known, name)
		if at < 0 {
			at = slices.IndexFunc(known, func(one string) bool { return strings.EqualFold(variable(one), variable(name)) })
		}
		switch {
		case len(known) == 0:
			return nil, errVaultClosed
		case at < 0:
			return nil, fmt.Errorf("the vault has no secret %.60q. List the names with secrets {}", name)
		case !slices.Contains(names, known[at]):
			names = append(names, known[at])
		}
	}
	return names, nil
}

// variable is a secret's name in the environment.
func variable(name string) string {
	if name[0] >= '0' && name[0] <= '9' {
		name = "_" + name
	}
	return notInVariable.ReplaceAllString(name, "_")
}

var notInVariable = regexp.MustCompile(`\W`)

// Visible spells out the characters that could make text look other than it is.
func Visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || strconv.IsPrint(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "‹U+%04X›", r)
		}
	}
	return out.String()
}
