package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/extension/wasi/wasiapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// planOutcome turns what a WASI tool did to its copies into changes. One that is not allowed refuses them all.
func (c *wasiCall) planOutcome(ctx context.Context, name string, reply wasiapi.Outcome) (Plan, error) {
	touched, written := reply.Files, len(reply.Files)
	for _, path := range reply.Deleted {
		touched = append(touched, documentapi.File{Path: path}) // last, so that a moved file is never only in the journal
	}
	if len(touched) == 0 {
		result := c.printed(reply)
		if len(c.changeable) > 0 {
			result += "\nNo file was changed."
		}
		return answer(result), nil
	}
	if len(touched) > maxReplacedFiles {
		return Plan{}, fmt.Errorf("it would change more than %d files. Give it one directory at a time", maxReplacedFiles)
	}
	var revisions []revision
	var listed []string
	for i, file := range touched {
		next, err := c.revision(ctx, file, i >= written)
		if err != nil {
			return Plan{}, fmt.Errorf("%.200q: %w", file.Path, err)
		}
		revisions, listed = append(revisions, next), append(listed, file.Path+" ("+next.diff.Status+")")
	}
	pairMoves(revisions)
	report := c.printed(reply) + "\nFiles: " + Some(listed, c.env.Budget/8) + "."
	return c.env.planRevisions("Change "+counted(len(touched), "file")+" with "+name, revisions, Result{Text: report}), nil
}

// pairMoves makes one move of a file that is gone and a new one with its bytes, so that it keeps its mode and its date.
func pairMoves(revisions []revision) {
	for i := range revisions {
		gone := &revisions[i].change
		if gone.After.IsFile() {
			continue
		}
		at := slices.IndexFunc(revisions, func(other revision) bool {
			return other.diff.Status == "added" && other.change.From == "" && other.change.After.Hash == gone.Before.Hash
		})
		if at >= 0 {
			revisions[at].change.From, *gone = gone.Path, journal.Change{}
		}
	}
}

func (c *wasiCall) revision(ctx context.Context, file documentapi.File, deleted bool) (revision, error) {
	if !slices.ContainsFunc(c.changeable, func(root string) bool { return root == "." || strings.HasPrefix(file.Path+"/", root+"/") }) {
		return revision{}, errors.New("the tool changed it, but may change only the paths of parameters whose access is change")
	}
	old, change := textFile{path: file.Path}, journal.Change{Path: file.Path, Data: file.Data}
	if given := c.given[file.Path]; given != nil {
		old.raw, change.Before = given.Data, journal.VersionOf(given.Data, given.Info.Mode)
	} else if err := c.checkNew(ctx, file.Path); err != nil {
		return revision{}, err
	}
	next := revision{file: textFile{path: file.Path, raw: file.Data}}
	if !deleted {
		change.After = journal.VersionOf(file.Data, change.Before.Mode)
		if next.flaw, _ = c.env.syntaxFlaw(ctx, old, next.file); next.flaw != "" {
			next.remark = fmt.Sprintf("\nWarning for %s: %s.", file.Path, next.flaw)
		}
	}
	next.change = change
	next.diff = NewDiff(journal.FileChange{Path: file.Path, Before: change.Before, After: change.After}, old.raw, file.Data)
	return next, nil
}

// checkNew makes sure that a file which is new to the tool is new to the project too.
func (c *wasiCall) checkNew(ctx context.Context, path string) error {
	proper, err := c.env.destination(ctx, path)
	if err != nil {
		return err
	}
	if proper != path {
		return fmt.Errorf("the tool made it, but the project would take it for %.200q", proper)
	}
	if _, err = c.env.Files.Stat(ctx, path); errors.Is(err, workspace.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.New("the tool would overwrite it without having been given it")
}
