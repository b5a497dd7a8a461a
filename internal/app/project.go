package app

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/module"
	"alcove/internal/policy"
	"alcove/internal/tool"
	"alcove/internal/tool/notes"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// ProjectName identifies the open project.
type ProjectName struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Virtual bool   `json:"virtual,omitempty"`
}

// project is an open folder and the conversation that is open in it. It is replaced, never changed.
type project struct {
	ProjectName
	files   workspace.FS // mounts included
	mounts  *mountTable
	close   context.CancelFunc
	survey  *projectSurvey
	journal *journal.Journal
	modules module.Host
	// offered is the tools that the host can run, git aside.
	offered tool.Set
	sheets  *sheets
	notes   notes.Book
	grants  agent.Grants
	shelf   transcript.Conversations
	log     *transcript.Log

	automations tool.Automations
	secrets     func() []string
}

// Folder says which folder to open. Consent is set when the user has just chosen it.
type Folder struct {
	Location string `json:"location"`
	Name     string `json:"name"`
	Consent  bool   `json:"consent,omitempty"`
}

// OpenProject opens a folder, with a new conversation.
func (a *App) OpenProject(ctx context.Context, folder Folder) (State, error) {
	a.opening.Lock()
	defer a.opening.Unlock()
	opened, err := a.load(ctx, folder)
	if err != nil {
		return State{}, err
	}
	return a.replace(opened), nil
}

// reopenProject opens a folder where the user left off.
func (a *App) reopenProject(ctx context.Context, folder Folder) (State, error) {
	a.opening.Lock()
	defer a.opening.Unlock()
	return a.resume(ctx, folder)
}

// resume is reopenProject for a caller that holds a.opening.
func (a *App) resume(ctx context.Context, folder Folder) (State, error) {
	opened, err := a.load(ctx, folder)
	if err != nil {
		return State{}, err
	}
	past, _ := opened.shelf.List(ctx) // what cannot be read stays as it is, and listing or opening it says why
	for len(past) > 0 && strings.HasPrefix(past[0].ID, journal.Aside) {
		past = past[1:] // an automation's, so not where the user left off
	}
	if len(past) > 0 {
		if log, unreadable := opened.shelf.Open(ctx, past[0].ID); unreadable == nil {
			opened.log = log
			err = opened.mend(ctx)
		}
	}
	if err != nil {
		opened.close()
		return State{}, err
	}
	return a.replace(opened), nil
}

// replace closes the open project in favour of next, which may be nil.
func (a *App) replace(next *project) State {
	if old, err := a.current(); err == nil {
		old.close()
	}
	defer a.automate(next)
	a.update(func() { a.project = next })
	if paired := a.paired(); paired != nil {
		a.attach(context.Background(), paired, false)
	}
	return a.State()
}

// openRoot opens the back end of a project or a mount.
func (a *App) openRoot(ctx context.Context, folder Folder) (files workspace.FS, name ProjectName, err error) {
	if a.host.Workspace != nil && folder.Location == workspaceID {
		files, name = a.host.Workspace, ProjectName{workspaceID, workspaceName, true}
		_, err = files.Stat(ctx, ".")
	} else {
		name.Name = folder.Name
		if files, name.ID, err = a.host.OpenFolder(ctx, folder.Location); err == nil {
			err = workspace.CheckRoot(folder.Name)
		}
	}
	if err != nil {
		return nil, name, fmt.Errorf("cannot open %s: %w", name.Name, err)
	}
	return files, name, nil
}

func (a *App) load(ctx context.Context, folder Folder) (*project, error) {
	if a.State().Busy {
		return nil, errBusy
	}
	root, name, err := a.openRoot(ctx, folder)
	if err != nil {
		return nil, err
	}
	(&tool.Env{Files: root, Masks: &a.masks}).RememberLinkedSecrets(ctx)
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	survey := a.startSurvey(life, name, folder.Location, root)
	files, mounts, err := a.mountAll(life, name, root, survey.Client)
	opened := &project{
		ProjectName: name,
		files:       files,
		mounts:      mounts,
		close:       end,
		survey:      survey,
		journal:     journal.New(files, a.host.Store, name.ID, journal.DefaultLimits),
		modules:     a.host.Modules,
		offered:     a.hostTools(),
		sheets:      &sheets{opened: map[string]openedSheet{}},
		automations: a.automationsOf(name.ID),
		secrets:     a.vault.Names,
		notes:       notes.Book{Store: a.host.Store, Project: name.ID},
		grants:      agent.Grants{Store: a.host.Store, Project: name.ID},
		shelf: transcript.Conversations{
			Store: a.host.Store, Project: name.ID, Now: time.Now, Masks: &a.masks,
			Announce: func(entry transcript.Entry) { a.emit("entry", entry) },
		},
	}
	opened.log = opened.shelf.Begin(newID())
	_ = a.adoptAttachments(ctx, opened) // the originals are safe, and the next opening tries again
	if err == nil && folder.Consent {
		err = opened.grant(ctx, a.consented())
	}
	if err == nil {
		err = opened.mend(ctx)
	}
	if err != nil {
		end()
	}
	return opened, err
}

// consented is what choosing a folder allows.
func (a *App) consented() []policy.Need {
	a.mu.Lock()
	defer a.mu.Unlock()
	return append([]policy.Need{{Scope: policy.Read}}, a.consents...)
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
	if err := p.checkUnattended(ctx, p.log.ID()); err != nil {
		return nil, err
	}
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
	if errors.Is(err, journal.ErrBusy) || errors.Is(err, errUnattended) {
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
	a.opening.Lock()
	defer a.opening.Unlock()
	return a.replace(nil), nil
}
