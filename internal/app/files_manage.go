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

// destination is locate for a path that is to be written.
func (p *project) destination(ctx context.Context, typed string) (name string, exists bool, err error) {
	if name, err = p.writable(typed); err != nil {
		return "", false, about(typed, err)
	}
	name, _, err = p.locate(ctx, name)
	if name != "" && errors.Is(err, workspace.ErrNotFound) {
		return name, false, nil
	}
	return name, true, err
}

func errTaken(name string) error {
	return fmt.Errorf("%s already exists and is never overwritten. Choose another name", name)
}

func createFile(ctx context.Context, p *project, request fileRequest) (any, error) {
	name, exists, err := p.destination(ctx, request.Path)
	if err != nil {
		return nil, err
	}
	if exists {
		return nil, errTaken(name)
	}
	change := journal.Change{Path: name, After: journal.VersionOf(nil, 0)}
	if request.Directory {
		change.After = journal.Directory(0)
	}
	if _, err = p.journal.ApplyMinor(ctx, newID(), []journal.Change{change}); errors.Is(err, journal.ErrChanged) {
		err = errTaken(name)
	}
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
	wanted, err := p.writable(request.To)
	if err != nil {
		return nil, about(request.To, err)
	}
	// Only a listing tells, on a case-blind disk, whether the name is taken by the file itself.
	env := p.env()
	to, err := env.Resolve(ctx, wanted)
	if err != nil {
		return nil, err
	}
	if to == from && path.Base(wanted) != path.Base(from) {
		to = path.Join(path.Dir(from), path.Base(wanted))
		return object{"path": to}, respell(ctx, env, from, to)
	}
	if _, err := p.files.Stat(ctx, to); err == nil {
		return nil, errTaken(to)
	}
	result, err := env.Move(ctx, from, to)
	return object{"path": to, "note": result.Text}, err
}

// respell renames a file to a look-alike by way of a third name, since a disk may take the two for one.
func respell(ctx context.Context, env *tool.Env, from, to string) error {
	between := path.Join(path.Dir(from), "renaming-"+env.Turn)
	if _, err := env.Move(ctx, from, between); err != nil {
		return err
	}
	// A directory stays if it holds what Alcove cannot move, and the tool would then move the rest into it.
	err := errors.New(from + " holds entries that Alcove cannot move, so it was not renamed")
	if _, left := env.Files.Stat(ctx, from); left != nil {
		if _, err = env.Move(ctx, between, to); err == nil {
			return nil
		}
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
