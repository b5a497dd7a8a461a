package history

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"alcove/internal/index/git"
	"alcove/internal/index/git/repo"
	"alcove/internal/workspace/text"
)

const (
	maxSubject = 200
	maxAuthor  = 60
)

// Log lists the commits of a revision, or of a range A..B, in the order of `git log`. With a path it lists those
// that changed something there.
func Log(ctx context.Context, r *repo.Repo, request git.Request) (string, error) {
	request.Action = git.Log
	if message, err := unborn(ctx, r, request.Rev); message != "" || err != nil {
		return message, err
	}
	w, err := newWalk(ctx, r, request.Rev, request.Path)
	if err != nil {
		return "", err
	}
	pager, listed := NewPager(request), 0
	if err := pager.noteReplacements(ctx, r); err != nil {
		return "", err
	}
	err = w.each(ctx, func(commit *repo.Commit) bool {
		listed++
		pager.Add(fmt.Sprintf("%s %s %s: %s", r.Short(commit.ID), commit.Author.Time.Format(time.DateOnly),
			oneLine(commit.Author.Name, maxAuthor), oneLine(request.Masks.Screen("", commit.Subject()), maxSubject)))
		return !pager.Full()
	})
	if err != nil {
		return "", err
	}
	if listed == 0 && everything(request.Path) {
		pager.Add("No commits are in " + request.Rev + ".")
	} else if listed == 0 {
		pager.Add(fmt.Sprintf("No commits in %s changed %s.", cmp.Or(request.Rev, "HEAD"), quoted(request.Path)))
	}
	for _, id := range w.cutOff {
		pager.Add("[This is a shallow clone: the history before " + r.Short(id) + " was not fetched.]")
	}
	return pager.Text()
}

// noteReplacements says so if git itself would tell another history than the stored one.
func (p *Pager) noteReplacements(ctx context.Context, r *repo.Repo) error {
	replaces, err := r.HasReplacements(ctx)
	if replaces {
		p.Add("[This repository has replace refs or grafts. They are not applied: commits are shown as they are stored.]")
	}
	return err
}

// unborn is the answer about HEAD before the first commit, or else "".
func unborn(ctx context.Context, r *repo.Repo, rev string) (string, error) {
	head, err := r.Head(ctx)
	if head.Unborn && (rev == "" || rev == "HEAD" || rev == "@" || rev == head.Branch) {
		return head.Branch + " has no commits yet.", nil
	}
	return "", err
}

func oneLine(s string, maxBytes int) string {
	s, _ = text.Clip(printable(s), maxBytes)
	return s
}

// printable keeps a commit's text from steering a terminal.
func printable(s string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\t' {
			return ' '
		}
		return c
	}, s)
}
