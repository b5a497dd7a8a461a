package app

import (
	"context"
	"errors"

	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// The virtual workspace's location, which is also the id of its project, and its name.
const (
	workspaceID   = "workspace"
	workspaceName = "Workspace"
)

var errNoWorkspace = errors.New("only the page has a virtual workspace")

// Workspace is the folder that Alcove keeps for itself.
type Workspace interface {
	workspace.FS
	Usage(ctx context.Context) (files int, bytes int64, err error)
	Clear(ctx context.Context) error
}

// orWorkspace gives the open project, and opens the virtual workspace if there is none.
func (a *App) orWorkspace(ctx context.Context) (*project, error) {
	a.opening.Lock()
	defer a.opening.Unlock()
	if open, err := a.current(); err == nil || a.host.Workspace == nil {
		return open, err
	}
	if _, err := a.resume(ctx, Folder{Location: workspaceID, Consent: true}); err != nil {
		return nil, err
	}
	return a.current()
}

func (a *App) openWorkspace(ctx context.Context, _ struct{}) (State, error) {
	if a.host.Workspace == nil {
		return State{}, errNoWorkspace
	}
	if state := a.State(); state.Project != nil && state.Project.Virtual {
		return state, nil
	}
	return a.reopenProject(ctx, Folder{Location: workspaceID, Consent: true})
}

type WorkspaceUsage struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

func (a *App) workspaceUsage(ctx context.Context, _ struct{}) (used WorkspaceUsage, err error) {
	if a.host.Workspace == nil {
		return used, errNoWorkspace
	}
	visible, err := a.visibleWorkspace()
	if err == nil {
		used.Files, used.Bytes, err = visible.Usage(ctx)
	}
	return used, err
}

func (a *App) clearWorkspace(ctx context.Context, _ struct{}) (done struct{}, err error) {
	switch {
	case a.host.Workspace == nil:
		return done, errNoWorkspace
	case a.State().Busy:
		return done, errBusy
	}
	files := workspace.NewMounts(a.host.Workspace, workspace.Virtual)
	history := journal.New(files, a.host.Store, workspaceID, journal.DefaultLimits)
	if open, err := a.current(); err == nil && open.Virtual {
		history = open.journal
	}
	release, err := history.Hold(ctx) // another tab may be in a turn there
	if err != nil {
		return done, err
	}
	defer release()
	visible, err := a.visibleWorkspace()
	if err == nil {
		err = visible.Clear(ctx)
	}
	if open, closed := a.current(); closed == nil {
		open.mounts.virtual.Changed(nil)
	}
	if err != nil {
		return done, err
	}
	a.emit("files", done)
	// What was changed in attached folders can still be undone.
	return done, history.Forget(ctx, func(path string) bool {
		mount, _ := workspace.SplitMount(files, path)
		return mount == ""
	})
}
