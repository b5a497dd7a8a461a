package agent

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/extension"
	"alcove/internal/tool"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// maxReturns is how often turn-end hooks may send the model back to work in one turn.
const maxReturns = 2

// Hooks runs a project's hooks for the length of one turn. Its methods fit Gate.Before, Gate.After and Turn.Closing.
type Hooks struct {
	// Current gives the hooks that may run at this moment. It is asked before each, since one may change their file.
	Current func(ctx context.Context) []extension.Hook
	// Run gives a command's output without colours or secrets.
	Run   func(ctx context.Context, run bridgeapi.Run) (bridgeapi.Exit, string, error)
	Tools tool.Set
	Env   *tool.Env

	call    extension.Occasion // the one in progress
	heard   map[string]string  // the hash of each changed file, as of the latest after-change
	returns int
}

// attend makes a call the one in progress.
func (h *Hooks) attend(name string, raw json.RawMessage) (tool.Tool, tool.Args) {
	chosen, _ := h.Tools.Find(name) // it has been planned with these arguments, so neither step can fail
	args, _ := chosen.Parse(raw)    // under their proper names, so that a hook need not know the aliases
	h.call = extension.Occasion{Tool: name, Args: args}
	return chosen, args
}

// Before vetoes a call unless every hook that is due ends with status 0.
func (h *Hooks) Before(ctx context.Context, name string, raw json.RawMessage, plan tool.Plan) error {
	chosen, args := h.attend(name, raw)
	paths := plan.Paths()
	for _, param := range chosen.Params {
		if typed := args.String(param.Name); param.IsPath && typed != "" {
			if path, err := h.Env.Resolve(ctx, typed); err == nil && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	// A file's long content may be shortened, but padding must not hide a command from the hook that judges it.
	for _, run := range h.runAll(ctx, extension.BeforeTool, paths, nil, len(plan.Diffs) > 0) {
		if run.Failed() && ctx.Err() == nil {
			return vetoed(run.Report(h.share(1)))
		}
	}
	return ctx.Err()
}

// After adds to a change's result what the hooks printed, and which files they changed again.
func (h *Hooks) After(ctx context.Context, env *tool.Env, name string, raw json.RawMessage, result *tool.Result) {
	if len(result.Diffs) == 0 {
		return
	}
	h.attend(name, raw)
	paths, deleted := h.changed(ctx, env, result.Diffs)
	runs, rewritten := h.runAdopting(ctx, extension.AfterChange, paths, deleted)
	if result.Text += h.reports(runs); len(rewritten) > 0 {
		result.Text += "\nA hook then changed " + tool.Some(rewritten, minShare/2) + ", so read it again before you edit it."
	}
}

// runAdopting runs the hooks that are due for changed files, and journals what they do to those.
func (h *Hooks) runAdopting(ctx context.Context, on string, paths, deleted []string) (runs []extension.Outcome, rewritten []string) {
	var watched []string
	for _, hook := range h.Current(ctx) {
		chosen, _ := hook.Select(on, h.call.Tool, paths)
		watched = append(watched, chosen...)
	}
	slices.Sort(watched)
	watched = slices.Compact(watched)
	before := make([]journal.Version, len(watched))
	for i, path := range watched {
		before[i], _, _ = journal.Inspect(ctx, h.Env.Files, path) // what cannot be read counts as gone
	}
	runs = h.runAll(ctx, on, paths, deleted, true)
	for i, path := range watched {
		// Undo leaves alone, and names, a file that could not be adopted.
		if differs, _ := h.Env.Journal.Adopt(context.WithoutCancel(ctx), h.Env.Turn, path, before[i]); differs {
			rewritten = append(rewritten, path)
		}
	}
	if len(rewritten) > 0 {
		h.changed(ctx, h.Env, nil) // a hook's own rewrite is no change for the next call's hooks to hear of
	}
	return runs, rewritten
}

// changed lists a call's files. The diffs of a large move name only some of them, so the journal is asked too.
func (h *Hooks) changed(ctx context.Context, env *tool.Env, diffs []tool.Diff) (paths, deleted []string) {
	statuses := map[string]string{}
	for _, diff := range diffs {
		statuses[diff.Path] = diff.Status
	}
	changes, _ := env.Journal.Changes(ctx, env.Turn) // the diffs will do
	heard := map[string]string{}
	for _, change := range changes {
		if hash, known := h.heard[change.Path]; !known || hash != change.After.Hash {
			statuses[change.Path] = change.Status()
		}
		heard[change.Path] = change.After.Hash
	}
	h.heard = heard
	return h.inProject(statuses)
}

// inProject sorts the paths, and leaves out the mounts, which a command cannot see.
func (h *Hooks) inProject(statuses map[string]string) (paths, deleted []string) {
	for _, path := range slices.Sorted(maps.Keys(statuses)) {
		if mount, _ := workspace.SplitMount(h.Env.Files, path); mount != "" {
			continue
		}
		if paths = append(paths, path); statuses[path] == "deleted" {
			deleted = append(deleted, path)
		}
	}
	return paths, deleted
}

// Closing runs the turn-end hooks. A failure sends the model back to work, unless it can do nothing about it.
func (h *Hooks) Closing(ctx context.Context) []transcript.Entry {
	changes, err := h.Env.Journal.Changes(ctx, h.Env.Turn)
	if err != nil {
		return []transcript.Entry{{Kind: transcript.Notice, Text: "The turn-end hooks did not run: " + err.Error()}}
	}
	statuses := map[string]string{}
	for _, change := range changes {
		statuses[change.Path] = change.Status()
	}
	h.call = extension.Occasion{}
	paths, deleted := h.inProject(statuses)
	runs, _ := h.runAdopting(ctx, extension.TurnEnd, paths, deleted)
	if ctx.Err() != nil {
		return nil
	}
	if h.returns < maxReturns && slices.ContainsFunc(runs, func(run extension.Outcome) bool { return run.Failed() && run.Err == nil }) {
		h.returns++
		return []transcript.Entry{{Kind: transcript.Nudge, Text: "The project's checks failed. Fix the cause, or say why you cannot." + h.reports(runs)}}
	}
	report := strings.TrimSpace(h.reports(runs))
	if report == "" {
		return nil
	}
	// The model reads the first with the next message, and the user the second now.
	return []transcript.Entry{{Kind: transcript.Command, Context: report}, {Kind: transcript.Notice, Text: report}}
}

// runAll runs the hooks that are due, in the file's order. A veto or a stop ends it.
func (h *Hooks) runAll(ctx context.Context, on string, paths, deleted []string, mayCut bool) (runs []extension.Outcome) {
	for i, hooks := 0, h.Current(ctx); i < len(hooks) && ctx.Err() == nil; i++ {
		chosen, due := hooks[i].Select(on, h.call.Tool, paths)
		if !due {
			continue
		}
		occasion := h.call
		for _, path := range chosen {
			if _, gone := slices.BinarySearch(deleted, path); gone {
				occasion.Deleted = append(occasion.Deleted, path)
			} else {
				occasion.Paths = append(occasion.Paths, path)
			}
		}
		run := h.run(ctx, hooks[i], occasion, mayCut)
		if runs = append(runs, run); on == extension.BeforeTool && run.Failed() {
			break
		}
		hooks = h.Current(ctx)
	}
	return runs
}

func (h *Hooks) run(ctx context.Context, hook extension.Hook, occasion extension.Occasion, mayCut bool) extension.Outcome {
	outcome := extension.Outcome{Hook: hook}
	var variables map[string]string
	if variables, outcome.Err = occasion.Variables(mayCut); outcome.Err == nil {
		outcome.Exit, outcome.Output, outcome.Err = h.Run(ctx, bridgeapi.Run{Command: hook.Run, Seconds: hook.Timeout, Env: variables})
	}
	return outcome
}

// share is the room for each of so many hooks' output: together they take half of a result's.
func (h *Hooks) share(count int) int { return max(h.Env.Budget/2, minShare) / count }

func (h *Hooks) reports(runs []extension.Outcome) (all string) {
	runs = slices.DeleteFunc(runs, extension.Outcome.Quiet)
	for _, run := range runs {
		all += "\n" + run.Report(h.share(len(runs)))
	}
	return all
}
