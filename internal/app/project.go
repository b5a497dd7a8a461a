package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"alcove/internal/agent"
	"alcove/internal/journal"
	"alcove/internal/notes"
	"alcove/internal/policy"
	"alcove/internal/search"
	"alcove/internal/tool"
	"alcove/internal/transcript"
	"alcove/internal/workspace"
)

// ProjectName identifies the open project.
type ProjectName struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// project is an open folder and the conversation that is open in it. It is replaced, never changed.
type project struct {
	ProjectName
	files   workspace.FS
	search  *search.Project
	journal *journal.Journal
	modules tool.Modules
	notes   notes.Book
	grants  agent.Grants
	shelf   transcript.Shelf
	log     *transcript.Log
}

// Folder says which folder to open. Consent is set when the user has just chosen it.
type Folder struct {
	Location string `json:"location"`
	Name     string `json:"name"`
	Consent  bool   `json:"consent"`
}

// OpenProject opens a folder, with a new conversation.
func (a *App) OpenProject(ctx context.Context, folder Folder) (State, error) {
	opened, err := a.load(ctx, folder)
	if err != nil {
		return State{}, err
	}
	return a.update(func() { a.project = opened }), nil
}

// reopenProject opens a folder where the user left off.
func (a *App) reopenProject(ctx context.Context, folder Folder) (State, error) {
	opened, err := a.load(ctx, folder)
	if err != nil {
		return State{}, err
	}
	past, err := opened.shelf.List(ctx)
	if err != nil {
		return State{}, err
	}
	if len(past) == 0 {
		return a.update(func() { a.project = opened }), nil
	}
	return a.show(ctx, *opened, past[0].ID)
}

func (a *App) load(ctx context.Context, folder Folder) (*project, error) {
	if a.State().Busy {
		return nil, errBusy
	}
	files, id, err := a.host.OpenFolder(ctx, folder.Location)
	if err == nil {
		err = workspace.CheckRoot(folder.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", folder.Name, err)
	}
	opened := &project{
		ProjectName: ProjectName{id, folder.Name},
		files:       files,
		search:      search.New(files),
		journal:     journal.New(files, a.host.Store, id, journal.DefaultLimits),
		modules:     a.host.Modules,
		notes:       notes.Book{Store: a.host.Store, Project: id},
		grants:      agent.Grants{Store: a.host.Store, Project: id},
		shelf: transcript.Shelf{
			Store: a.host.Store, Project: id, Now: time.Now,
			Announce: func(entry transcript.Entry) { a.emit("entry", entry) },
		},
	}
	opened.log = opened.shelf.Begin(newID())
	if folder.Consent {
		err = opened.grant(ctx, append([]policy.Need{{Scope: policy.Read}}, a.consents...))
	}
	if err == nil {
		err = opened.mend(ctx)
	}
	return opened, err
}

func (p *project) grant(ctx context.Context, needs []policy.Need) error {
	for _, need := range needs {
		if err := p.grants.Add(ctx, need); err != nil {
			return err
		}
	}
	return nil
}

// take makes this core the project's only writer, and mends what a crash left in the journal and the log.
func (p *project) take(ctx context.Context) (release func(), err error) {
	if release, err = p.journal.Hold(ctx); err != nil {
		return nil, err
	}
	if err := agent.Resume(ctx, p.log, p.journal); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// mend is take for a reader: what looks unfinished may be another tab's work, which is left alone.
func (p *project) mend(ctx context.Context) error {
	release, err := p.take(ctx)
	if err == nil {
		release()
	}
	if errors.Is(err, journal.ErrBusy) {
		return nil
	}
	return err
}

func (a *App) current() (*project, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.project == nil {
		return nil, errNoProject
	}
	return a.project, nil
}

// idle gives the project when no turn is running in it.
func (a *App) idle() (*project, error) {
	if a.State().Busy {
		return nil, errBusy
	}
	return a.current()
}

func (a *App) closeProject(context.Context, struct{}) (State, error) {
	if a.State().Busy {
		return State{}, errBusy
	}
	return a.update(func() { a.project = nil }), nil
}
