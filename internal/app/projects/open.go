package projects

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/app/work"
	"alcove/internal/index/indexapi"
	"alcove/internal/module"
	"alcove/internal/policy"
	"alcove/internal/tool"
	"alcove/internal/tool/notes"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// Folder says which folder to open. Consent is set when the user has just chosen it.
type Folder struct {
	Location string `json:"location"`
	Name     string `json:"name"`
	Consent  bool   `json:"consent,omitempty"`
}

// Open opens a folder, with a new conversation.
func (s *Service) Open(ctx context.Context, folder Folder) (events.State, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	opened, err := s.load(ctx, folder)
	if err != nil {
		return events.State{}, err
	}
	return s.replace(opened), nil
}

// OpenParams may name a conversation. If the project has no such one, a new one is opened, and never another.
type OpenParams struct {
	Folder
	Conversation string `json:"conversation,omitempty"`
}

// reopenProject opens a folder where the user left off.
func (s *Service) reopenProject(ctx context.Context, wanted OpenParams) (events.State, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	return s.resume(ctx, wanted)
}

// resume is reopenProject for a caller that holds s.opening.
func (s *Service) resume(ctx context.Context, wanted OpenParams) (events.State, error) {
	opened, err := s.load(ctx, wanted.Folder)
	if err != nil {
		return events.State{}, err
	}
	past, _ := opened.Conversations.List(ctx) // what cannot be read stays as it is, and listing or opening it says why
	for len(past) > 0 && strings.HasPrefix(past[0].ID, journal.Aside) {
		past = past[1:] // an automation's, so not where the user left off
	}
	if wanted.Conversation == "" && len(past) > 0 {
		wanted.Conversation = past[0].ID
	}
	if wanted.Conversation != "" {
		if log, unreadable := opened.Conversations.Open(ctx, wanted.Conversation); unreadable == nil {
			opened.Log = log
			err = opened.Repair(ctx)
		}
	}
	if err != nil {
		opened.close()
		return events.State{}, err
	}
	return s.replace(opened), nil
}

// replace closes the open project in favour of next, which may be nil.
func (s *Service) replace(next *Project) events.State {
	s.Release()
	s.Events.Update(&s.mu, func() { s.project = next })
	s.Replaced()
	if s.Automations != nil {
		defer s.Automations.Follow(next)
	}
	return s.Events.State()
}

// Release ends all that watches, indexes or automates the open project.
func (s *Service) Release() {
	if open, err := s.Current(); err == nil {
		open.close()
	}
}

// openRoot opens the back end of a project or a mount.
func (s *Service) openRoot(ctx context.Context, folder Folder) (files workspace.FS, name events.ProjectName, err error) {
	if s.Workspace != nil && folder.Location == workspaceID {
		files, name = s.Workspace, events.ProjectName{ID: workspaceID, Name: workspaceName, Virtual: true}
		_, err = files.Stat(ctx, ".")
	} else {
		name.Name = folder.Name
		if files, name.ID, err = s.OpenFolder(ctx, folder.Location); err == nil {
			err = workspace.CheckRoot(folder.Name)
		}
	}
	if err != nil {
		return nil, name, fmt.Errorf("cannot open %s: %w", name.Name, err)
	}
	return files, name, nil
}

func (s *Service) load(ctx context.Context, folder Folder) (*Project, error) {
	if s.Work.Busy() {
		return nil, work.ErrBusy
	}
	root, name, err := s.openRoot(ctx, folder)
	if err != nil {
		return nil, err
	}
	(&tool.Env{Files: root, Masks: s.Masks}).RememberLinkedSecrets(ctx)
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	indexing := new(indexProgress)
	index := s.startIndex(life, name, folder.Location, root, indexing)
	files, mounts, err := s.mountAll(life, name, root, index)
	opened := &Project{
		now: s.Now, tryPage: s.TryPage,
		ProjectName: name,
		Files:       files,
		mounts:      mounts,
		close:       end,
		Index:       index,
		indexing:    indexing,
		gitOffered:  new(sync.Map),
		Life:        life,
		mode:        func() policy.Mode { return s.Settings.Current().PermissionMode },
		Journal:     journal.New(files, s.Store, name.ID, journal.DefaultLimits).Announcing(s.filesMoved),
		Modules:     s.Modules,
		Offered:     s.HostTools(),
		Sheets:      new(Sheets),
		secrets:     s.Secrets,
		offset:      s.Offset,
		Notes:       notes.Book{Store: s.Store, Project: name.ID},
		Grants:      agent.Grants{Store: s.Store, Project: name.ID},
		Conversations: transcript.Conversations{
			Store: s.Store, Project: name.ID, Now: time.Now, Masks: s.Masks,
			Announce: func(entry transcript.Entry) { events.Entry.Send(s.Events, entry) },
		},
	}
	opened.Log = opened.Conversations.Begin(events.NewID())
	if s.Automations != nil {
		opened.Automations = s.Automations.For(name.ID)
	}
	_ = s.adoptAttachments(ctx, opened) // the originals are safe, and the next opening tries again
	if err == nil && folder.Consent {
		err = opened.grant(ctx, s.Settings.Consents())
	}
	if err == nil {
		err = opened.Repair(ctx)
	}
	if err != nil {
		end()
	}
	return opened, err
}

func (s *Service) closeProject(context.Context, struct{}) (events.State, error) {
	if s.Work.Busy() {
		return events.State{}, work.ErrBusy
	}
	s.opening.Lock()
	defer s.opening.Unlock()
	return s.replace(nil), nil
}

func (s *Service) startIndex(life context.Context, name events.ProjectName, location string, files workspace.FS, progress *indexProgress) *indexapi.Client {
	root := indexapi.Folder{Location: location, Files: files}
	if name.Virtual {
		root.Path = workspace.Virtual
	}
	client := indexapi.Open(module.WithProgress(life, s.showing(&progress.files)), s.Modules, root)
	client.OnReading = s.showing(&progress.documents)
	return client
}

func (s *Service) showing(progress *atomic.Pointer[events.Progress]) func(done, total int) {
	return func(done, total int) {
		var now *events.Progress
		if total > 0 {
			now = &events.Progress{Done: done, Total: total}
		}
		s.Events.Update(&s.mu, func() { progress.Store(now) })
	}
}
