package app

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"alcove/internal/journal"
	"alcove/internal/tool"
	"alcove/internal/workspace"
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
	env := p.env()
	if _, err := p.files.Stat(ctx, to); err == nil {
		return object{"path": to}, respell(ctx, env, from, to)
	}
	result, err := env.Move(ctx, from, to)
	return object{"path": to, "note": result.Text}, err
}

// respell moves a file to a name that is taken, if the disk takes that for the file's own. It goes by a third name.
func respell(ctx context.Context, env *tool.Env, from, to string) error {
	if to == from || workspace.Fold(to) != workspace.Fold(from) {
		return errTaken(to)
	}
	if listed, err := env.Resolve(ctx, to); err != nil || listed == to {
		return errTaken(to)
	}
	between := path.Join(path.Dir(from), "renaming-"+env.Turn)
	_, err := env.Move(ctx, from, between)
	if err != nil {
		return err
	}
	// A directory stays if it holds what Alcove cannot move, and the tool would then move the rest into it.
	if _, gone := env.Files.Stat(ctx, to); gone == nil {
		err = errors.New(from + " holds entries that Alcove cannot move, so it was not renamed")
	} else if _, err = env.Move(ctx, between, to); err == nil {
		return nil
	}
	_, undoErr := env.Journal.Undo(ctx, journal.Selection{Turn: env.Turn})
	return errors.Join(err, undoErr)
}

func deleteFile(ctx context.Context, p *project, request fileRequest) (any, error) {
	name, _, err := p.locate(ctx, request.Path)
	if err != nil {
		return nil, err
	}
	env := p.env()
	result, err := env.Delete(ctx, name)
	return object{"turn": env.Turn, "note": result.Text}, err
}
