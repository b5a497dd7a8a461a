package projects

import (
	"context"
	"errors"

	"alcove/internal/workspace"
)

// lapsing is an attached folder whose grant can end at any time. Losing it must not read as losing the
// project, which would stop every walk and every undo. The journal looks before it writes, so writes need no check.
type lapsing struct {
	workspace.FS
	lapse func()
}

func (l lapsing) check(ctx context.Context, err error) error {
	if !errors.Is(err, workspace.ErrNoAccess) {
		return err
	}
	// The browser may have refused just the one entry.
	if _, atRoot := l.FS.List(ctx, "."); !errors.Is(atRoot, workspace.ErrNoAccess) {
		return err
	}
	l.lapse()
	return workspace.ErrDetached
}

func (l lapsing) List(ctx context.Context, dir string) ([]workspace.Entry, error) {
	entries, err := l.FS.List(ctx, dir)
	return entries, l.check(ctx, err)
}

func (l lapsing) Stat(ctx context.Context, path string) (workspace.Info, error) {
	info, err := l.FS.Stat(ctx, path)
	return info, l.check(ctx, err)
}

func (l lapsing) Read(ctx context.Context, path string) ([]byte, error) {
	data, err := l.FS.Read(ctx, path)
	return data, l.check(ctx, err)
}
