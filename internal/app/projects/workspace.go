package projects

import (
	"context"
	"errors"

	"alcove/internal/app/events"
	"alcove/internal/app/work"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// The virtual workspace's location, which is also the id of its project, and its name.
const (
	workspaceID   = "workspace"
	workspaceName = "Workspace"
)

var ownWorkspace = OpenParams{Folder: Folder{Location: workspaceID, Consent: true}}

var errNoWorkspace = errors.New("only the page has a virtual workspace")

// Workspace is the folder that Alcove keeps for itself.
type Workspace interface {
	workspace.FS
	Usage(ctx context.Context) (files int, bytes int64, err error)
	Clear(ctx context.Context) error
}

// CurrentOrWorkspace gives the open project, and opens the virtual workspace if there is none.
func (s *Service) CurrentOrWorkspace(ctx context.Context) (*Project, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	if open, err := s.Current(); err == nil || s.Workspace == nil {
		return open, err
	}
	if _, err := s.resume(ctx, ownWorkspace); err != nil {
		return nil, err
	}
	return s.Current()
}

func (s *Service) openWorkspace(ctx context.Context, _ struct{}) (events.State, error) {
	if s.Workspace == nil {
		return events.State{}, errNoWorkspace
	}
	if state := s.Events.State(); state.Project != nil && state.Project.Virtual {
		return state, nil
	}
	return s.reopenProject(ctx, ownWorkspace)
}

type WorkspaceUsage struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

func (s *Service) workspaceUsage(ctx context.Context, _ struct{}) (used WorkspaceUsage, err error) {
	if s.Workspace == nil {
		return used, errNoWorkspace
	}
	visible, err := s.visibleWorkspace()
	if err == nil {
		used.Files, used.Bytes, err = visible.Usage(ctx)
	}
	return used, err
}

func (s *Service) clearWorkspace(ctx context.Context, _ struct{}) (done struct{}, err error) {
	switch {
	case s.Workspace == nil:
		return done, errNoWorkspace
	case s.Work.Busy():
		return done, work.ErrBusy
	}
	files := workspace.NewMounts(s.Workspace, workspace.Virtual)
	history := journal.New(files, s.Store, workspaceID, journal.DefaultLimits)
	if open, err := s.Current(); err == nil && open.Virtual {
		history = open.Journal
	}
	release, err := history.Hold(ctx) // another tab may be in a turn there
	if err != nil {
		return done, err
	}
	defer release()
	visible, err := s.visibleWorkspace()
	if err == nil {
		err = visible.Clear(ctx)
	}
	if open, closed := s.Current(); closed == nil {
		open.mounts.virtual.Changed(nil)
	}
	if err != nil {
		return done, err
	}
	s.filesChanged(nil)
	// What was changed in attached folders can still be undone.
	return done, history.Forget(ctx, func(path string) bool {
		mount, _ := workspace.SplitMount(files, path)
		return mount == ""
	})
}
