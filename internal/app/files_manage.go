package app

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// writable cleans a path, and refuses one that no change may touch.
func (p *project) writable(typed string) (string, error) {
	name, err := workspace.CleanIn(p.files, typed)
	switch {
	case err != nil:
		return "", err
	case workspace.IsGit(name):
		return "", workspace.ErrGit
	case workspace.IsSwap(name):
		return "", workspace.ErrNameRefused
	}
	return name, nil
}

func errTaken(name string) error {
	return fmt.Errorf("%s already exists and is never overwritten. Choose another name", name)
}

func createFile(ctx context.Context, p *project, request fileRequest) (any, error) {
	name, err := p.writable(request.Path)
	if err != nil {
		return nil, about(request.Path, err)
	}
	if _, err := p.files.Stat(ctx, name); err == nil {
		return nil, errTaken(name)
	}
	change := journal.Change{Path: name, After: journal.VersionOf(nil, 0)}
	if request.Directory {
		change.After = journal.Directory(0)
	}
	_, err = p.journal.ApplyMinor(ctx, newID(), []journal.Change{change})
	return object{"path": name}, err
}

func moveFile(ctx context.Context, p *project, request fileRequest) (any, error) {
	from, _, err := p.locate(ctx, request.Path)
	if err != nil {
		return nil, err
	}
	if request.To == "" {
		return nil, errors.New("to is missing; give the new path")
	}
	if strings.HasSuffix(request.To, "/") {
		request.To += path.Base(from)
	}
	to, err := p.writable(request.To)
	if err != nil {
		return nil, about(request.To, err)
	}
	respelled := to != from && workspace.Fold(to) == workspace.Fold(from)
	if _, err := p.files.Stat(ctx, to); err == nil {
		// A case-blind disk finds the entry itself under its new name.
		if listed, _ := workspace.Resolve(ctx, p.files, to); !respelled || listed != from {
			return nil, errTaken(to)
		}
	}
	env := p.env()
	result, err := env.Move(ctx, from, to)
	if err != nil {
		return nil, err
	}
	changes, _ := p.journal.Changes(ctx, env.Turn) // the move is made, whatever can be said of it
	copied := slices.ContainsFunc(changes, func(change journal.FileChange) bool { return change.Copied })
	return object{"path": to, "note": result.Text, "partial": !respelled && p.holds(ctx, from), "copied": copied}, nil
}

func (p *project) holds(ctx context.Context, name string) bool {
	_, err := p.files.Stat(ctx, name)
	return err == nil
}

func deleteFile(ctx context.Context, p *project, request fileRequest) (any, error) {
	name, _, err := p.locate(ctx, request.Path)
	if err != nil {
		return nil, err
	}
	env := p.env()
	result, err := env.Delete(ctx, name)
	return object{"turn": env.Turn, "note": result.Text, "partial": p.holds(ctx, name)}, err
}
