// Package projects holds the open project: its folder, what is mounted beside it, and the virtual workspace.
package projects

import (
	"context"
	"errors"
	"sync"
	"time"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/app/settings"
	"alcove/internal/app/work"
	"alcove/internal/module"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/policy"
	"alcove/internal/privacy/mask"
	"alcove/internal/tool"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

var errNoProject = errors.New("open a folder first")

// Service opens and closes projects, one at a time.
type Service struct {
	Events     *events.Hub
	Work       *work.Runner
	Settings   *settings.Service
	Store      store.Store
	Masks      *mask.Set
	InTab      bool
	Modules    module.Host
	OpenFolder func(ctx context.Context, location string) (files workspace.FS, projectID string, err error)
	// Workspace and OpenWorkspace are those of app.Host.
	Workspace     Workspace
	OpenWorkspace func(location string) (Workspace, error)
	// Secrets names what the vault holds.
	Secrets func() []string
	// Sandbox is mounted in the virtual workspace, to show what commands have made of it.
	Sandbox workspace.FS
	// Offset is that of the host's clock. It may be nil.
	Offset func(instant int64) int64
	// Automations is nil where none run.
	Automations Automations
	// Now and TryPage are for each call's tool.Env.
	Now     func() time.Time
	TryPage tool.TryPage
	// Replaced follows each opening and closing.
	Replaced func()

	opening sync.Mutex // held while the project is replaced, which work that was put off may do too

	mu      sync.Mutex // guards the project, and its list of mounts
	project *Project
}

// Automations follow the open project and its files.
type Automations interface {
	// For gives the tools their way to a project's automations.
	For(projectID string) tool.Automations
	// Follow is given nil when no project is open.
	Follow(*Project)
	FilesChanged(paths []string)
}

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"project.open":    rpc.InOrder(s.reopenProject),
		"project.close":   rpc.InOrder(s.closeProject),
		"notes.list":      Method(s.Current, listNotes),
		"notes.save":      Method(s.Current, s.saveNote),
		"notes.delete":    Method(s.Current, deleteNote),
		"workspace.open":  rpc.InOrder(s.openWorkspace),
		"workspace.usage": rpc.Concurrent(s.workspaceUsage),
		"workspace.clear": rpc.InOrder(s.clearWorkspace),
		"mount.add":       rpc.InOrder(s.addMount),
		"mount.remove":    Method(s.Current, s.removeMount),
	}
}

// Describe fills in its part of the state.
func (s *Service) Describe(state *events.State) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p := s.project; p != nil {
		state.Project, state.Conversation, state.Context = &p.ProjectName, p.Log.ID(), transcript.LastFill(p.Log.Entries())
		state.Blank = p.Log.Blank()
		state.Mounts, state.Indexing, state.Reading = p.mounts.shown, p.indexing.files.Load(), p.indexing.documents.Load()
	}
}

// Current gives the open project.
func (s *Service) Current() (*Project, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.project == nil {
		return nil, errNoProject
	}
	return s.project, nil
}

// Idle gives the project when no turn is running in it.
func (s *Service) Idle() (*Project, error) {
	if s.Work.Busy() {
		return nil, work.ErrBusy
	}
	return s.Current()
}

// Switch opens another conversation of the project.
func (s *Service) Switch(p *Project, log *transcript.Log) events.State {
	next := *p
	next.Log = log
	return s.Events.Update(&s.mu, func() { s.project = &next })
}

// Grant allows needs in the open project, if there is one.
func (s *Service) Grant(ctx context.Context, needs []policy.Need) error {
	if open, none := s.Current(); none == nil {
		return open.grant(ctx, needs)
	}
	return nil
}

// HostTools is the same for every project, since a spreadsheet may arrive in the middle of a conversation.
func (s *Service) HostTools() tool.Set {
	tools := tool.Offered()
	if s.InTab {
		tools = tools.With(tool.HasPage)
	} else {
		tools = tools.WithoutPage()
	}
	if s.Automations != nil {
		tools = tools.With(tool.HasAutomations)
	}
	return tools
}

// DistrustFiles follows a program that may have changed any file. An observer would tell too late for the next call.
func (s *Service) DistrustFiles(p *Project) {
	if !p.Virtual {
		p.Index.Root().Changed(nil)
		s.filesChanged(nil)
	}
}

func (s *Service) filesChanged(paths []string) {
	if s.Automations != nil {
		s.Automations.FilesChanged(paths)
	}
	events.Files.Send(s.Events, events.FilesChanged{Paths: paths})
}

func (s *Service) filesMoved(moves []journal.Moved) {
	events.Moved.Send(s.Events, events.FilesMoved{Moves: moves})
}

// Name is that of the open project, or empty.
func (s *Service) Name() string {
	if open, err := s.Current(); err == nil {
		return open.Name
	}
	return ""
}

// Method makes a method that works on a project. Find is Service.Current or Service.Idle.
func Method[P, R any](find func() (*Project, error), work func(context.Context, *Project, P) (R, error)) rpc.Method {
	return rpc.InOrder(func(ctx context.Context, params P) (none R, _ error) {
		project, err := find()
		if err != nil {
			return none, err
		}
		return work(ctx, project, params)
	})
}
