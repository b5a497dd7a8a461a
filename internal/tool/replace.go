package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/index/search"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/text"
)

// maxReplacedFiles keeps the change small enough to be reviewed as one.
const maxReplacedFiles = 200

// Small models stop after the first file of a rename, so one call does them all.
var replaceTool = Tool{
	Name:        "replace_everywhere",
	Description: "Rename a name or phrase in all files, or in those below path. Whole words only, and case matters.",
	Brief:       "rename a word in all files",
	Params:      []Param{oldStringParam, newStringParam, optionalPathParam},
	Example:     `{"old_string": "getUser", "new_string": "loadUser"}`,
	Guided:      Always,
	Private:     true,
	Show:        showAs("Replace everywhere", "pencil", "old_string"),
	Planner:     planReplace,
}

func planReplace(ctx context.Context, env *Env, args Args) (Plan, error) {
	old, replacement := args.String("old_string"), args.String("new_string")
	if old == "" || strings.ContainsAny(old, "\r\n") {
		return Plan{}, errors.New("old_string must be a word or phrase on one line. For several lines, use edit")
	}
	holders, omitted, err := env.holding(ctx, args.String("path"), old)
	if err != nil {
		return Plan{}, err
	}
	var revisions []revision
	var changed []string
	places := 0
	for _, path := range holders {
		file, err := env.openExact(ctx, path)
		if err != nil {
			return Plan{}, err
		}
		edited, err := file.ReplaceWord(file.markers.Spell(old), replacement)
		if _, absent := errors.AsType[*text.MissError](err); absent {
			continue
		}
		if err != nil {
			return Plan{}, fmt.Errorf("nothing was changed: %s: %w%s", path, err, file.encodingAdvice(err))
		}
		if changed = append(changed, path); len(changed) > maxReplacedFiles {
			return Plan{}, fmt.Errorf("more than %d files hold it, so nothing was changed. Give a path, one directory at a time", maxReplacedFiles)
		}
		next, err := env.revise(ctx, file, edited.Raw)
		if err != nil {
			return Plan{}, err
		}
		revisions, places = append(revisions, next), places+edited.Count
	}
	if len(changed) == 0 {
		return Plan{}, fmt.Errorf("no file holds %.80q as a whole word. See how it is spelled with search%s", old, omitted)
	}
	title := fmt.Sprintf("Replace %.80q with %.80q in %s", old, replacement, counted(len(changed), "file"))
	report := fmt.Sprintf("Replaced it in %s: %s.%s", counted(places, "place"), Some(changed, env.Budget/2), omitted)
	return env.planRevisions(title, revisions, Result{Text: report}), nil
}

// holding lists the files below a path that contain a text, and says what it had to leave out.
func (e *Env) holding(ctx context.Context, below, wanted string) (paths []string, omitted string, err error) {
	dir, _, err := e.locate(ctx, below)
	if err != nil {
		return nil, "", err
	}
	listing, err := e.Search.Walk(ctx, dir)
	if err != nil {
		return nil, "", err
	}
	held, err := e.Search.Holding(ctx, search.Probe{
		Paths: slices.DeleteFunc(slices.Clone(listing.Files), e.Withheld), Words: []string{wanted}, Exact: true,
	})
	if err != nil {
		return nil, "", err
	}
	for _, one := range held.Files {
		paths = append(paths, one.Path)
	}
	left := search.Skipped{search.Secret: xslices.Filter(listing.Files, e.Withheld)}
	for _, reason := range search.Reasons {
		left[reason] = slices.Concat(left[reason], listing.Skipped[reason], held.Skipped[reason])
	}
	return paths, omissions(listing.Ignored, left), nil
}
