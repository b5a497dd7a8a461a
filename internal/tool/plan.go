package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/policy"
	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/mask/detect"
	"alcove/internal/workspace"
	"alcove/internal/workspace/text"
)

// callState is the call in hand, and what it has done about secrets.
type callState struct {
	tool Tool
	// masked is set once content has been masked at its source, where the whole file and its syntax are known. A second
	// pass over numbered lines could make markers that no edit can put back, and would hide a file that the user revealed.
	masked bool
	// probed is the secret file in which the call has looked for a text that may be a guess at a secret.
	probed string
	// caution is what the user should know before a yes, whichever tool plans the change.
	caution string
}

// Plan works out what a call would do, without doing it. It is the one way from a tool to a caller, and masks whatever
// the tool did not.
func (t Tool) Plan(ctx context.Context, e *Env, raw json.RawMessage) (Plan, error) {
	args, err := t.Parse(raw)
	if err != nil {
		return Plan{}, fmt.Errorf("%w. Example: %s %s", err, t.Name, cmp.Or(t.Example, "{}"))
	}
	e.call = callState{tool: t}
	plan, err := t.Planner(ctx, e, args)
	if e.call.probed != "" {
		plan, err = askFirst(plan, err, e.call.probed), nil
	}
	ignored := e.Masks.Screen("", t.ignoredNote(raw))
	if err != nil {
		return Plan{}, withNote(e.screenError(err), ignored)
	}
	plan.Note = strings.TrimSpace(plan.Note + " " + e.call.caution)
	apply, planned := plan.Apply, e.call
	plan.Apply = func(ctx context.Context) (Result, error) {
		if e.call = planned; t.Effect != ChangesFiles && len(plan.Diffs) == 0 {
			// The gate has passed the plan, so a yes that was given once holds for this call.
			defer func(grants []policy.Need) { e.Grants = grants }(e.Grants)
			e.Grants = slices.Concat(e.Grants, plan.Needs)
		}
		result, err := apply(ctx)
		if !e.call.masked {
			result.Text = e.Masks.Screen("", result.Text)
		}
		if err == nil {
			result.Text += ignored
		}
		return result, withNote(e.screenError(err), ignored)
	}
	return plan, nil
}

func withNote(err error, note string) error {
	if err == nil || note == "" {
		return err
	}
	return fmt.Errorf("%w%s", err, note)
}

// isGuess reports whether finding a text in a secret file could tell of a secret. A whole line like PORT=80 cannot.
func isGuess(file textFile, wanted string) bool {
	lines := file.Lines(1, file.LineCount())
	for line := range strings.Lines(strings.TrimSpace(wanted)) {
		if line = strings.TrimRight(line, "\r\n"); !detect.IsPlainSetting(line) || !slices.Contains(lines, line) {
			return true
		}
	}
	return false
}

// askFirst makes a hit and a miss in a secret file look alike until the user has said yes, since either tells of its content.
func askFirst(plan Plan, miss error, path string) Plan {
	if miss != nil {
		plan = Plan{Title: "Edit " + path, Apply: func(context.Context) (Result, error) { return Result{}, miss }}
		if workspace.RunsLater(path) {
			plan.Needs = []policy.Need{{Scope: policy.RunsLater, Target: path}}
		}
	}
	plan.Needs, plan.Flaw = append(plan.Needs, secretNeed(path)), ""
	plan.changes = nil // so that a hit is asked about alone, as a miss is
	plan.Note = "The model learns whether its text is in this file, and is not shown the rest."
	return plan
}

// screenedError has other words than its cause.
type screenedError struct {
	words string
	cause error
}

func (e *screenedError) Error() string { return e.words }
func (e *screenedError) Unwrap() error { return e.cause }

func (e *Env) screenError(err error) error {
	if err == nil || e.call.masked {
		return err
	}
	if words := e.Masks.Screen("", err.Error()); words != err.Error() {
		return &screenedError{words, err}
	}
	return err
}

// masksAtSource is for a module that masks whole files before it matches, compares or cuts them.
func (e *Env) masksAtSource() *mask.Set {
	e.call.masked = true
	return e.Masks
}

// revealed reports whether the user lets the model see a file's secrets, apart from the vault's values.
func (e *Env) revealed(path string) bool { return slices.Contains(e.Grants, secretNeed(path)) }

// masked is a file's content as the model may see it.
func (e *Env) masked(path string, content []byte) []byte {
	return e.masksAtSource().File(path, content, e.revealed(path))
}

// needsToRead is needsToShow for a call that may ask to see a file's secrets.
func (e *Env) needsToRead(path string, reveal bool) []policy.Need {
	if reveal {
		return []policy.Need{secretNeed(path)}
	}
	return e.needsToShow(path)
}

// markerNote explains the markers on a page, if it has any.
func markerNote(page string) string {
	if !strings.Contains(page, mask.Tagged) {
		return ""
	}
	return "Each marker in brackets hides a secret. Copy it as it is, and the value is kept. Only if the user wants it shown, read with reveal.\n"
}

// maskedDiff compares the two sides again without their secrets, and lets go of them.
func (e *Env) maskedDiff(diff Diff) Diff {
	if before, after, known := diff.Sides(); known {
		revealed := e.revealed(diff.Path)
		if old, updated := e.Masks.File(diff.Path, before, revealed), e.Masks.File(diff.Path, after, revealed); !slices.Equal(old, before) || !slices.Equal(updated, after) {
			diff.Unified = text.Compare(old, updated).Unified
		}
	}
	diff.sides = nil
	return diff
}
