package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"alcove/internal/document/documentapi"
	"alcove/internal/index/search"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
)

func isDocument(path string) bool { return filetype.Named(path) != "" }

// documentsHolding lists the documents among some files that a search finds a phrase in, and says which it could not search.
func (e *Env) documentsHolding(ctx context.Context, dir string, files []string, wanted string) (paths []string, gaps string, err error) {
	if !slices.ContainsFunc(files, isDocument) {
		return nil, "", nil
	}
	const roomForAll = 1 << 20
	query := search.Query{Text: wanted, Path: dir, Wait: documentsWait, PageSize: roomForAll, Guarded: true, Allowed: e.allowedSecrets(), Masks: e.Masks}
	for pages := 1; query.Page < pages; {
		query.Page++
		found, err := e.find(ctx, query)
		if err != nil {
			return nil, "", err
		}
		for _, match := range found.Matches {
			if isDocument(match.Path) {
				paths = append(paths, match.Path)
			}
		}
		pages, gaps = found.Pages, e.DocumentGaps(found, e.Budget/4)
	}
	slices.Sort(paths)
	return slices.Compact(paths), gaps, nil
}

var errNotWord = errors.New("only Word documents and text files can be changed this way")

// replaceInDocument gives the number of places, which is 0 if the phrase is only a part of words or is spelled otherwise.
func (e *Env) replaceInDocument(ctx context.Context, path, old string, args Args) (next revision, places int, err error) {
	info, err := e.Files.Stat(ctx, path)
	if err != nil {
		return next, 0, err
	}
	var file textFile
	if filetype.Named(path) == filetype.Word {
		file, err = e.openChangeable(ctx, path, info, "")
	} else if shown, _, failed := e.shownLines(ctx, path); failed != nil {
		return next, 0, errNotWord // the search has found it there
	} else if file.Document, err = text.Decode(e.masked(path, shown.Rejoined())); err == nil {
		file.Document = file.AsProse()
	}
	if err != nil {
		return next, 0, err
	}
	edited, err := file.ReplaceWord(file.markers.Spell(old), args.String("new_string"))
	if _, absent := errors.AsType[*text.MissError](err); absent {
		return next, 0, nil
	}
	if file.word == nil {
		return next, 0, errNotWord
	}
	if err == nil {
		next, _, err = e.reviseWord(ctx, file, edited, documentapi.WordEdit{Everywhere: true}, args)
	}
	return next, edited.Count, err
}

// unchangeable has the documents that hold a phrase and keep it, by the reason.
type unchangeable struct {
	reasons []string
	paths   map[string][]string
}

func (u *unchangeable) add(path string, why error) {
	if u.paths == nil {
		u.paths = map[string][]string{}
	}
	if u.paths[why.Error()] == nil {
		u.reasons = append(u.reasons, why.Error())
	}
	u.paths[why.Error()] = append(u.paths[why.Error()], path)
}

func (u *unchangeable) lines(room int) (lines string) {
	for i, reason := range u.reasons {
		if len(lines) > room {
			rest := slices.Concat(xslices.Map(u.reasons[i:], func(reason string) []string { return u.paths[reason] })...)
			return lines + fmt.Sprintf("\nAlso not changed: %s. Call edit on one to see why.", Some(rest, room/2))
		}
		lines += fmt.Sprintf("\nNot changed, though it is there: %s (%s).", Some(xslices.Map(u.paths[reason], listedPath), room/2), reason)
	}
	return lines
}
