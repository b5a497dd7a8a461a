package tool

import (
	"cmp"
	"context"
	"fmt"

	"alcove/internal/platform/xslices"
	"alcove/internal/policy"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/text"
	"alcove/internal/workspace/text/gosyntax/syntaxapi"
	"alcove/internal/workspace/text/jssyntax/jssyntaxapi"
)

// NewDiff compares two versions of a file.
func NewDiff(change journal.FileChange, before, after []byte) Diff {
	diff := Diff{Path: change.Path, Status: change.Status(), Diff: text.Compare(before, after)}
	if diff.Unified != "" {
		diff.sides = &[2][]byte{before, after}
	}
	return diff
}

// Redacted is a diff fit to keep: without the whole files, their secrets, or the lines of one that is withheld.
func (e *Env) Redacted(diff Diff) Diff {
	if e.Withheld(diff.Path) {
		return diff.withoutLines()
	}
	return e.maskedDiff(diff)
}

func (d Diff) withoutLines() Diff {
	d.sides, d.Cells, d.Unified, d.Note = nil, nil, "", "This is a secret file, so its content is left out."
	return d
}

// refuseGit comes before anything else in a tool that changes a path, so that the reason given is the real one.
func (e *Env) refuseGit(typed string) error {
	if path, err := workspace.CleanIn(e.Files, typed); err == nil && workspace.IsGit(path) {
		return fmt.Errorf("%s: %w", path, workspace.ErrGit)
	}
	return nil
}

// planChanges wraps changes in a plan that carries the needs of every path they touch.
func (e *Env) planChanges(title string, changes []journal.Change, diffs []Diff, report func(context.Context) Result) Plan {
	planned := &changeList{env: e, list: changes}
	plan := Plan{Title: title, Diffs: diffs, changes: planned}
	for _, change := range changes {
		for _, name := range []string{change.Path, change.From} {
			if touchesFile(change) && name != "" && workspace.RunsLater(name) {
				plan.Needs = append(plan.Needs, policy.Need{Scope: policy.RunsLater, Target: name})
			}
		}
	}
	plan.Apply = func(ctx context.Context) (Result, error) {
		if result, err := planned.apply(ctx, diffs); err != nil {
			return result, err
		}
		result := report(ctx)
		result.Diffs = xslices.Map(diffs, e.Redacted)
		return result, nil
	}
	return plan
}

// apply has a result only if it fails part-way.
func (c *changeList) apply(ctx context.Context, diffs []Diff) (Result, error) {
	if len(c.list) == 0 {
		return Result{}, nil // an earlier plan has made the change
	}
	if c.check != nil {
		if err := c.check(ctx); err != nil {
			return Result{}, err
		}
	}
	apply := c.env.Journal.Apply
	if c.env.minor {
		apply = c.env.Journal.ApplyMinor
	}
	made, err := apply(ctx, c.env.Turn, c.list)
	if err != nil && made > 0 {
		return c.env.partlyDone(c.list, made, diffs, err)
	}
	if err != nil {
		return Result{}, fmt.Errorf("nothing was changed: %w", err)
	}
	return Result{}, nil
}

// partlyDone gives the diffs of the changes that were made before a failure, and an error that names their files.
func (e *Env) partlyDone(changes []journal.Change, made int, diffs []Diff, cause error) (result Result, err error) {
	files, isDone := len(xslices.Filter(changes, touchesFile)), map[string]bool{}
	var done []string
	for _, change := range xslices.Filter(journal.Made(changes, made, cause), touchesFile) {
		done, isDone[change.Path] = append(done, change.Path), true
	}
	if len(done) == 0 {
		return result, fmt.Errorf("no file was changed: %w", cause)
	}
	for _, diff := range diffs {
		if isDone[diff.Path] {
			result.Diffs = append(result.Diffs, e.Redacted(diff))
		}
	}
	return result, fmt.Errorf("stopped part-way, with %d of %d files done (%s): %w", len(done), files, Some(done, namesRoom), cause)
}

// revision is new content for a text file, checked and ready to apply.
type revision struct {
	file   textFile
	change journal.Change
	diff   Diff
	flaw   string
	remark string // what the model is told of the syntax
	needs  []policy.Need
}

// revise checks new bytes for a text file, or for a new one if old has only a path.
func (e *Env) revise(ctx context.Context, old textFile, raw []byte) (revision, error) {
	unmasked, err := e.unmask(old, raw)
	if err != nil {
		return revision{}, err
	}
	raw = unmasked.raw
	doc, err := text.DecodeAs(raw, old.Label())
	if err != nil {
		return revision{}, fmt.Errorf("the new content of %s: %w", old.path, err)
	}
	after := journal.VersionOf(raw, old.version.Mode)
	e.keepEncoding(after.Hash, raw, old.Label())
	next := revision{
		file:   textFile{Document: doc, path: old.path, raw: raw, version: after},
		change: journal.Change{Path: old.path, Before: old.version, After: after, Data: raw},
		diff:   NewDiff(journal.FileChange{Path: old.path, Before: old.version, After: after}, old.raw, raw),
	}
	if next.flaw, err = e.syntaxFlaw(ctx, old, next.file); err != nil {
		next.remark = fmt.Sprintf("\nThe syntax of %s was not checked: %v.", old.path, err)
	} else if next.flaw != "" {
		next.remark = fmt.Sprintf("\nWarning for %s: %s. Fix it with another edit.", old.path, next.flaw)
	}
	next.needs = unmasked.needs
	next.file, err = next.file.maskedBy(unmasked.markers)
	return next, err
}

// planRevisions plans to apply revisions together. The first remark on syntax follows the result.
func (e *Env) planRevisions(title string, revisions []revision, result Result) Plan {
	var changes []journal.Change
	var diffs []Diff
	flaw, remark := "", ""
	for _, one := range revisions {
		if diffs = append(diffs, one.diff); one.change.Path != "" { // the source of a move has only its diff
			changes = append(changes, one.change)
		}
		if flaw == "" && one.flaw != "" && !e.Withheld(one.file.path) {
			e.Sources = append(e.Sources, one.file.path) // a flaw may quote it
		}
		flaw, remark = cmp.Or(flaw, one.flaw), cmp.Or(remark, one.remark)
	}
	result.Text += remark
	plan := e.planChanges(title, changes, diffs, func(context.Context) Result { return result })
	plan.Flaw, plan.changes.authored = flaw, result.Authored
	plan.changes.check = func(ctx context.Context) error {
		// The user may have opened a document to look at it while the question waited.
		for _, one := range revisions {
			if one.file.extractedFrom != "" {
				if err := e.refuseOpenInOffice(ctx, one.file.path); err != nil {
					return err
				}
			}
		}
		return nil
	}
	for _, one := range revisions {
		plan.Needs = append(plan.Needs, one.needs...)
	}
	return plan
}

// planText plans to put new bytes in one file.
func (e *Env) planText(ctx context.Context, title string, old textFile, raw []byte, report func(updated textFile) Result) (Plan, error) {
	next, err := e.revise(ctx, old, raw)
	if err != nil {
		return Plan{}, err
	}
	return e.planRevisions(title, []revision{next}, report(next.file)), nil
}

func (e *Env) syntaxFlaw(ctx context.Context, old, updated textFile) (flaw string, unchecked error) {
	broke := text.Broke(old.path, old.raw, updated.raw, text.Parsers{
		Go: func(source []byte) (fault text.Fault) {
			if unchecked == nil {
				fault, unchecked = syntaxapi.CheckGo.Call(ctx, e.Modules, source)
			}
			return fault
		},
		Script: func(dialect text.Dialect, source []byte) (fault text.Fault) {
			if unchecked == nil {
				fault, unchecked = jssyntaxapi.Check.Call(ctx, e.Modules, jssyntaxapi.Source{Dialect: dialect, Text: source})
			}
			return fault
		},
	})
	switch {
	case unchecked != nil || broke == nil:
		return "", unchecked
	case e.Withheld(old.path):
		return "the file parsed before and no longer does", nil
	}
	return e.Masks.Screen(old.path, broke.Error()), nil
}
