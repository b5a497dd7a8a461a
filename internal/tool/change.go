package tool

import (
	"context"
	"fmt"
	"slices"

	"alcove/internal/journal"
	"alcove/internal/policy"
	"alcove/internal/text"
	"alcove/internal/workspace"
)

// NewDiff compares two versions of a file.
func NewDiff(change journal.FileChange, before, after []byte) Diff {
	return Diff{Path: change.Path, Status: change.Status(), Diff: text.Compare(before, after)}
}

// Redacted leaves out the lines of a file that is withheld.
func (e *Env) Redacted(diff Diff) Diff {
	if e.Withheld(diff.Path) {
		diff.Unified, diff.Note = "", "This is a secret file, so its content is left out."
	}
	return diff
}

// refuseGit comes before anything else in a tool that changes a path, so that the reason given is the real one.
func refuseGit(paths ...string) error {
	for _, typed := range paths {
		if path, err := workspace.Clean(typed); err == nil && workspace.IsGit(path) {
			return fmt.Errorf("%s: %w", path, workspace.ErrGit)
		}
	}
	return nil
}

// planChanges wraps changes in a plan that carries the needs of every path they touch.
func (e *Env) planChanges(title string, changes []journal.Change, diffs []Diff, report func(context.Context) Result) Plan {
	plan := Plan{Title: title, Diffs: diffs}
	for _, change := range changes {
		if workspace.RunsLater(change.Path) && (change.Before.IsFile() || change.After.IsFile()) {
			plan.Needs = append(plan.Needs, policy.Need{Scope: policy.RunsLater, Target: change.Path})
		}
	}
	plan.Apply = func(ctx context.Context) (Result, error) {
		made, err := e.Journal.Apply(ctx, e.Turn, changes)
		if err != nil && made > 0 {
			return Result{}, fmt.Errorf("stopped part-way, after %d of %d steps: %w", made, len(changes), err)
		}
		if err != nil {
			return Result{}, fmt.Errorf("nothing was changed: %w", err)
		}
		result := report(ctx)
		result.Diffs = slices.Clone(diffs)
		for i, diff := range diffs {
			result.Diffs[i] = e.Redacted(diff)
		}
		return result, nil
	}
	return plan
}

// planText plans to put new bytes in a text file, or in a new one if old has only a path.
func (e *Env) planText(title string, old textFile, raw []byte, report func(updated textFile) Result) (Plan, error) {
	if len(raw) > text.MaxSize {
		return Plan{}, fmt.Errorf("%s would be larger than %d MB, the limit for text files", old.path, text.MaxSize>>20)
	}
	doc, err := text.Decode(raw)
	if err != nil {
		return Plan{}, fmt.Errorf("the new content of %s: %w", old.path, err)
	}
	if line, found := text.Elision(old.raw, raw); found {
		return Plan{}, fmt.Errorf("nothing was changed: %.120q stands in for real content, which would be lost. "+
			"Use edit on just the lines that change", line)
	}
	updated := textFile{doc, old.path, raw, journal.VersionOf(raw, old.version.Mode)}
	change := journal.Change{Path: old.path, Before: old.version, After: updated.version, Data: raw}
	diff := NewDiff(journal.FileChange{Path: old.path, Before: old.version, After: updated.version}, old.raw, raw)
	return e.planChanges(title, []journal.Change{change}, []Diff{diff}, func(ctx context.Context) Result {
		result := report(updated)
		result.Text += e.syntaxWarning(ctx, old, updated)
		return result
	}), nil
}

func (e *Env) syntaxWarning(ctx context.Context, old, updated textFile) string {
	var unchecked error
	broke := text.Broke(old.path, old.raw, updated.raw, func(source []byte) (fault text.Fault) {
		if unchecked == nil {
			fault, unchecked = e.Modules.CheckGo(ctx, source)
		}
		return fault
	})
	switch {
	case unchecked != nil:
		return fmt.Sprintf("\nIts syntax was not checked: %v.", unchecked)
	case broke == nil:
		return ""
	case e.Withheld(old.path):
		return "\nWarning: the file parsed before and no longer does."
	}
	return fmt.Sprintf("\nWarning: %v. Fix it with another edit.", broke)
}
