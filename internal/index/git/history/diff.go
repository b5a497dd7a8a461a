// Package history puts a repository's commits and differences into pages of text.
package history

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"alcove/internal/index/git"
	"alcove/internal/index/git/repo"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace/text"
)

// FileDiff is one changed file.
type FileDiff struct {
	Path           string
	Added, Deleted bool
	// Blob is the id of an added or deleted file's content, if git has it.
	Blob repo.ID
	// Note is said in any case, such as that the mode changed.
	Note string
	// Load gives the two versions. It may be nil, and is not called for a withheld file or one after the page.
	Load func(ctx context.Context) (before, after []byte, err error)
}

// Render gives the requested page of a unified diff, or "" if there are no files.
func Render(ctx context.Context, request git.Request, files []FileDiff, guarded ...repo.Difference) (string, error) {
	pager := NewPager(request)
	pager.Guard(guarded...)
	if err := pager.AddDiffs(ctx, files); err != nil {
		return "", err
	}
	return pager.Text()
}

// AddDiffs appends files as a unified diff. A secret file is only named, unless the request allows it.
func (p *Pager) AddDiffs(ctx context.Context, files []FileDiff) error {
	var pacer pace.Pacer
	for _, file := range files {
		if err := pacer.Breathe(ctx); err != nil || p.Full() {
			return err
		}
		from, to := quoted("a/"+file.Path), quoted("b/"+file.Path)
		if file.Added {
			from = "/dev/null"
		}
		if file.Deleted {
			to = "/dev/null"
		}
		p.Add("--- " + from + "\n+++ " + to)
		diff, err := p.compare(ctx, file)
		if err != nil {
			return err
		}
		p.Subject = quoted(file.Path)
		if note := strings.TrimSpace(file.Note + " " + diff.Note); note != "" {
			p.Add("[" + note + "]")
		}
		if diff.Unified != "" {
			p.Add(diff.Unified)
		}
		if strings.Contains(diff.Note, "The diff is cut") {
			p.Add(fmt.Sprintf("[The rest of this file's diff is left out; in all it has +%d -%d lines. "+
				"For a whole version, call show with the rev REV:%s, or read the file.]", diff.Added, diff.Removed, p.Subject))
		}
		p.Subject = ""
	}
	return nil
}

func (p *Pager) compare(ctx context.Context, file FileDiff) (text.Diff, error) {
	if file.Load == nil {
		return text.Diff{}, nil
	}
	if withheld(p.request, file.Path) {
		return text.Diff{Note: withheldNote}, nil
	}
	before, after, err := file.Load(ctx)
	switch {
	case errors.Is(err, repo.ErrTooLarge) || errors.Is(err, repo.ErrMissing):
		return text.Diff{Note: fmt.Sprintf("Not compared: %v.", err)}, nil
	case err != nil:
		return text.Diff{}, err
	case len(before)+len(after) == 0:
		return text.Diff{Note: "The file is empty."}, nil
	case p.secrets[file.Blob] != "":
		return text.Diff{Note: fmt.Sprintf("Withheld: this is %s under another name, and may hold secrets.", quoted(p.secrets[file.Blob]))}, nil
	}
	return text.Compare(p.masked(file.Path, before), p.masked(file.Path, after)), nil
}

// FromTrees prepares the result of Repo.CompareTrees for Render.
func FromTrees(r *repo.Repo, differences []repo.Difference) []FileDiff {
	files := make([]FileDiff, len(differences))
	for i, d := range differences {
		file := FileDiff{Path: d.Path, Added: d.Before.ID == "", Deleted: d.After.ID == ""}
		file.Blob = loneBlob(d)
		if !file.Added && !file.Deleted && d.Before.Mode != d.After.Mode {
			file.Note = fmt.Sprintf("The mode changed from %o to %o.", d.Before.Mode, d.After.Mode)
		}
		if d.Before.ID != d.After.ID {
			file.Load = func(ctx context.Context) (before, after []byte, err error) {
				if before, err = Content(ctx, r, d.Before); err == nil {
					after, err = Content(ctx, r, d.After)
				}
				return before, after, err
			}
		}
		files[i] = file
	}
	return files
}

// Content is what a diff shows of an entry: nothing for none, and one line for a submodule.
func Content(ctx context.Context, r *repo.Repo, entry repo.Entry) ([]byte, error) {
	switch {
	case entry.ID == "":
		return nil, nil
	case entry.Mode == repo.ModeSubmodule:
		return []byte("Subproject commit " + entry.ID.String() + "\n"), nil
	}
	return r.Blob(ctx, entry.ID)
}

// quoted keeps a name on one line.
func quoted(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
