package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/index/search"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
)

// maxReplacedFiles keeps the change small enough to be reviewed as one.
const maxReplacedFiles = 200

// Small models stop after the first file of a rename, so one call does them all.
var replaceTool = Tool{
	Name:        "replace_everywhere",
	Description: "Rename a name or phrase in all files, or in those below path. Whole words only, and case matters.",
	Brief:       "rename a word in all files",
	Params:      []Param{oldStringParam, newStringParam, optionalPathParam, trackedParam},
	Example:     `{"old_string": "getUser", "new_string": "loadUser"}`,
	Private:     true,
	Show:        showAs("Replace everywhere", "pencil", "old_string"),
	Planner:     planReplace,
}

func planReplace(ctx context.Context, env *Env, args Args) (Plan, error) {
	old, replacement := args.String("old_string"), args.String("new_string")
	if old == "" || strings.ContainsAny(old, "\r\n") {
		return Plan{}, errors.New("old_string must be a word or phrase on one line. For several lines, use edit")
	}
	held, err := env.holding(ctx, args.String("path"), old)
	if err != nil {
		return Plan{}, err
	}
	var revisions []revision
	var changed []string
	var kept unchangeable
	places := 0
	small, err := env.readTogether(ctx, held.texts)
	if err != nil {
		return Plan{}, err
	}
	for i, path := range slices.Concat(held.texts, held.documents) {
		replace, isText := env.replaceInDocument, i < len(held.texts)
		if isText {
			replace = small.replaceInText
		}
		next, count, err := replace(ctx, path, old, args)
		switch {
		case err != nil && (isText || ctx.Err() != nil):
			return Plan{}, err
		case err != nil:
			kept.add(path, err)
		case count > 0 && len(changed) == maxReplacedFiles:
			return Plan{}, fmt.Errorf("more than %d files hold it, so nothing was changed. Give a path, one directory at a time", maxReplacedFiles)
		case count > 0:
			revisions, changed, places = append(revisions, next), append(changed, path), places+count
		}
	}
	omitted := kept.lines(env.Budget/4) + held.omitted
	switch {
	case len(changed) == 0 && len(kept.reasons) > 0:
		return Plan{}, fmt.Errorf("nothing was changed.%s", omitted)
	case len(changed) == 0:
		return Plan{}, fmt.Errorf("no file holds %.80q as a whole word. See how it is spelled with search%s", old, omitted)
	}
	title := fmt.Sprintf("Replace %.80q with %.80q in %s", old, replacement, counted(len(changed), "file"))
	report := fmt.Sprintf("Replaced it in %s: %s.%s", counted(places, "place"), Some(changed, env.Budget/2), omitted)
	plan := env.planRevisions(title, revisions, Result{Text: report})
	plan.Note = strings.TrimSpace(plan.Note + kept.lines(env.Budget/4))
	return plan, nil
}

// readFiles has the content of some small files, which a browser reads much faster together.
type readFiles struct {
	*Env
	contents map[string]workspace.Content
}

func (e *Env) readTogether(ctx context.Context, paths []string) (readFiles, error) {
	const maxSize = 256 << 10
	read := readFiles{e, map[string]workspace.Content{}}
	err := workspace.ReadEach(ctx, e.Files, paths[:min(len(paths), maxReplacedFiles)], maxSize, func(i int, file workspace.Content) error {
		if file.Data != nil && !filetype.IsWorkbook(paths[i]) && filetype.Of(paths[i], file.Data) == "" {
			read.contents[paths[i]] = file
		}
		return nil
	})
	return read, err
}

func (r readFiles) openExact(ctx context.Context, path string) (textFile, error) {
	if file, read := r.contents[path]; read {
		return r.withMarkers(r.decodeFile(path, file.Data, file.Info, "", true))
	}
	return r.Env.openExact(ctx, path)
}

// replaceInText gives the number of places, which is 0 if the phrase is only a part of words.
func (r readFiles) replaceInText(ctx context.Context, path, old string, args Args) (next revision, places int, err error) {
	file, err := r.openExact(ctx, path)
	if err != nil {
		return next, 0, err
	}
	edited, err := file.ReplaceWord(file.markers.Spell(old), args.String("new_string"))
	if _, absent := errors.AsType[*text.MissError](err); absent {
		return next, 0, nil
	}
	if err != nil {
		return next, 0, fmt.Errorf("nothing was changed: %s: %w%s", path, err, file.encodingAdvice(err))
	}
	if args.Bool(trackedParam.Name) {
		return next, 0, fmt.Errorf("nothing was changed: only a Word document takes tracked, and %s is not one. Give a path with Word documents alone", path)
	}
	next, err = r.revise(ctx, file, edited.Raw)
	return next, edited.Count, err
}

// holders are the files that contain a text. Omitted says what had to be left out.
type holders struct {
	texts, documents []string
	omitted          string
}

// holding looks below a path.
func (e *Env) holding(ctx context.Context, below, wanted string) (found holders, err error) {
	dir, _, err := e.locate(ctx, below)
	if err != nil {
		return found, err
	}
	listing, err := e.Search.Walk(ctx, dir)
	if err != nil {
		return found, err
	}
	open := slices.DeleteFunc(slices.Clone(listing.Files), e.Withheld)
	held, err := e.Search.Holding(ctx, search.Probe{
		Paths: slices.DeleteFunc(slices.Clone(open), isDocument), Words: []string{wanted}, Exact: true,
	})
	if err != nil {
		return found, err
	}
	for _, one := range held.Files {
		found.texts = append(found.texts, one.Path)
	}
	left := search.Skipped{search.Secret: xslices.Filter(listing.Files, e.Withheld)}
	for _, reason := range search.Reasons {
		left[reason] = slices.Concat(left[reason], listing.Skipped[reason], held.Skipped[reason])
	}
	found.documents, found.omitted, err = e.documentsHolding(ctx, dir, open, wanted)
	found.omitted += omissions(listing.Ignored, left)
	return found, err
}
