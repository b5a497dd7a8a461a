// Package worktree compares a working tree with git's index and commits, and is the one door to the
// packages that read a repository.
package worktree

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"alcove/internal/index/git"
	"alcove/internal/index/git/history"
	"alcove/internal/index/git/repo"
	"alcove/internal/index/statcache"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

// Git answers for the repository at the root of a snapshot, which it trusts to be told of every change.
// It is safe for concurrent use.
type Git struct {
	snap *statcache.Snapshot
	// turn guards memory, and indexTurn indexes.
	turn, indexTurn pace.Turn
	memory
	// indexes is keyed by the file's path, since a search asks about nested repositories too.
	indexes map[string]*indexFile
}

// New reads nothing until it is asked something.
func New(snap *statcache.Snapshot) *Git {
	return &Git{snap: snap, turn: pace.NewTurn(), indexTurn: pace.NewTurn(), indexes: map[string]*indexFile{}}
}

// Summary reports a repository that cannot be read as a Problem. Its error is a cancel or a lapsed grant.
func (g *Git) Summary(ctx context.Context) (git.Summary, error) {
	now, err := g.look(ctx)
	if fatal := workspace.Fatal(ctx, err); fatal != nil {
		return git.Summary{}, fatal
	}
	summary := git.Summary{Repository: !errors.Is(err, repo.ErrNone), Total: len(now.changes)}
	summary.Changes = append([]git.Change{}, now.changes[:min(len(now.changes), git.MaxChanges)]...)
	if err == nil {
		summary.Note = uncheckedNote(now.findings, "")
	} else if summary.Repository {
		summary.Problem = err.Error()
	}
	if at := now.checkout; at != nil {
		summary.Branch, summary.Detached, summary.Unborn, summary.Operation = at.head.Branch, at.head.Detached, at.head.Unborn, at.operation
		if c := at.commit; c != nil {
			summary.Commit = &git.Commit{ID: c.ID.String(), Subject: c.Subject(), Author: c.Author.Name, Time: c.Author.Time.UnixMilli()}
		}
	}
	return summary, nil
}

// Run gives the text of the git tool.
func (g *Git) Run(ctx context.Context, request git.Request) (string, error) {
	tell := history.Log
	switch request.Action {
	case git.Status:
		return g.status(ctx, request)
	case git.Diff:
		return g.diff(ctx, request)
	case git.Show:
		tell = history.Show
	case git.Log:
	default:
		return "", fmt.Errorf("there is no git action %.40q; use status, diff, log or show", request.Action)
	}
	r, err := g.repository(ctx)
	if err != nil {
		return "", err
	}
	return tell(ctx, r, request)
}

// HeadFile gives a file as HEAD has it, and whether it has it. The bytes must not be changed.
func (g *Git) HeadFile(ctx context.Context, path string) ([]byte, bool, error) {
	r, err := g.repository(ctx)
	if err != nil {
		return nil, false, err
	}
	at, err := readCheckout(ctx, r)
	if err != nil {
		return nil, false, err
	}
	entry, err := r.Lookup(ctx, at.tree(), path)
	if err != nil || entry.ID == "" || entry.Mode == repo.ModeTree || entry.Mode == repo.ModeSubmodule {
		return nil, false, err
	}
	data, err := r.Blob(ctx, entry.ID)
	return data, err == nil, err
}

// Tracked lists, sorted, the paths in the index of the repository whose working tree is repoDir. It does not
// wait for a status.
func (g *Git) Tracked(ctx context.Context, repoDir string) ([]string, error) {
	r, err := repo.Open(ctx, g.snap, repoDir)
	if errors.Is(err, repo.ErrNone) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	file, err := g.indexOf(ctx, r)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(file.Entries))
	for i := range file.Entries {
		paths[i] = file.Entries[i].Path
	}
	return slices.Compact(paths), nil
}

func (g *Git) repository(ctx context.Context) (*repo.Repo, error) {
	release, err := g.hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	if g.checkout != nil {
		return g.repo, nil
	}
	return g.open(ctx)
}

func (g *Git) indexOf(ctx context.Context, r *repo.Repo) (*indexFile, error) {
	if err := g.indexTurn.Take(ctx); err != nil {
		return nil, err
	}
	defer g.indexTurn.Release()
	file, err := readIndex(ctx, g.snap, r, g.indexes[r.Path("index")])
	if err == nil {
		g.indexes[r.Path("index")] = file
	}
	return file, err
}
