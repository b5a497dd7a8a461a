package projects

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/app/events"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/index/indexapi"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

const mountsFormat store.Format = 1

const maxAttached = 32

// claim ties a name to a folder. It outlasts the attachment, since the journal and grants go by that name.
type claim struct {
	Path     string `json:"path"`
	Label    string `json:"label"`
	Location string `json:"location"`
	Detached bool   `json:"detached,omitempty"`
}

// mountTable is what is mounted beside one open project.
type mountTable struct {
	key     string
	router  *workspace.Mounts
	index   *indexapi.Client
	virtual *indexapi.Source // the virtual workspace, whether it is the project or a mount
	life    context.Context  // ends when the project is closed
	stop    map[string]context.CancelFunc
	shown   []events.Mount // guarded by Service.mu; replaced, never changed
}

// mountAll gives a project's files with its mounts in place. Without a virtual workspace there are no mounts.
func (s *Service) mountAll(life context.Context, name events.ProjectName, root workspace.FS, index *indexapi.Client) (workspace.FS, *mountTable, error) {
	root = s.follow(life, index.Root(), root)
	table := &mountTable{key: "mounts/" + name.ID, index: index, life: life, stop: map[string]context.CancelFunc{}}
	switch {
	case s.Workspace == nil:
		return root, table, nil
	case name.Virtual:
		table.router, table.virtual = workspace.NewMounts(root, workspace.Virtual), index.Root()
		table.router.Set(bridgeclient.Mount, s.Sandbox)
	default:
		table.router = workspace.NewMounts(root, "")
		beside, location, err := s.workspaceBeside(name)
		if err != nil {
			return root, table, err
		}
		source := index.Mount(indexapi.Folder{Path: workspace.Virtual, Location: location, Files: beside})
		table.virtual = source
		table.router.Set(workspace.Virtual, s.follow(life, source, beside))
		table.shown = []events.Mount{{Path: workspace.Virtual, Label: workspaceName, Virtual: true}}
	}
	var claims []claim
	err := mountsFormat.Load(life, s.Store, table.key, &claims)
	for _, one := range claims {
		var files workspace.FS
		if !one.Detached {
			files, _, _ = s.OpenFolder(life, one.Location) // it shows as lapsed, and reconnecting it says why
			table.shown = append(table.shown, one.mount(files == nil))
		}
		s.route(table, one, files)
	}
	return table.router, table, err
}

func (c claim) mount(lapsed bool) events.Mount {
	return events.Mount{Path: c.Path, Label: c.Label, Location: c.Location, Lapsed: lapsed}
}

// route puts files, or nil, in the place of what was at a mount.
func (s *Service) route(table *mountTable, at claim, files workspace.FS) {
	if stop := table.stop[at.Path]; stop != nil {
		stop()
	}
	table.index.Unmount(at.Path)
	if files != nil {
		life, stop := context.WithCancel(table.life)
		table.stop[at.Path] = stop
		lapse := func() {
			if life.Err() == nil {
				stop()
				table.router.Set(at.Path, nil)
				table.index.Unmount(at.Path)
				s.showMount(table, at.Path, at.mount(true))
			}
		}
		source := table.index.Mount(indexapi.Folder{Path: at.Path, Location: at.Location, Files: lapsing{files, lapse}})
		files = lapsing{s.follow(life, source, files), lapse}
	}
	table.router.Set(at.Path, files)
}

// revise changes the stored claims, which other tabs may be changing too.
func (s *Service) revise(ctx context.Context, table *mountTable, change func(claims []claim) ([]claim, error)) error {
	unlock, err := s.Store.TryLock(ctx, table.key)
	if errors.Is(err, store.ErrLocked) {
		return errors.New("another tab is changing this project's attached folders; try again")
	}
	if err != nil {
		return err
	}
	defer unlock()
	var claims []claim
	if err = mountsFormat.Load(ctx, s.Store, table.key, &claims); err == nil {
		claims, err = change(claims)
	}
	if err != nil {
		return err
	}
	return mountsFormat.Save(ctx, s.Store, table.key, claims)
}

func (s *Service) addMount(ctx context.Context, folder Folder) (events.State, error) {
	if s.Workspace == nil {
		return events.State{}, errors.New("only the page can attach further folders")
	}
	project, err := s.CurrentOrWorkspace(ctx)
	if err != nil {
		return events.State{}, err
	}
	files, name, err := s.openRoot(ctx, folder)
	switch {
	case err != nil:
		return events.State{}, err
	case name.Virtual || name.ID == project.ID:
		return events.State{}, fmt.Errorf("%s is already open, so it need not be attached", name.Name)
	}
	var made claim
	err = s.revise(ctx, project.mounts, func(claims []claim) (_ []claim, err error) {
		lost, err := store.WasDamaged(ctx, s.Store, project.mounts.key+"/")
		if err == nil {
			claims, made, err = claimFor(claims, folder, lost)
		}
		return claims, err
	})
	if err != nil {
		return events.State{}, err
	}
	s.route(project.mounts, made, files)
	return s.showMount(project.mounts, made.Path, made.mount(false)), nil
}

// claimFor gives a folder the name that it had before, or else one that no folder has had. Once claims have been
// lost, grants and the journal may know any plain name as another folder's, so a new one gets a random part.
func claimFor(claims []claim, folder Folder, lost bool) ([]claim, claim, error) {
	taken := []string{bridgeclient.Mount}
	own, attached := len(claims), 0
	for i, one := range claims {
		if taken = append(taken, one.Path); one.Location == folder.Location {
			own = i
		} else if !one.Detached {
			attached++
		}
	}
	if attached >= maxAttached {
		return nil, claim{}, fmt.Errorf("a project can have %d attached folders; detach one first", maxAttached)
	}
	if own == len(claims) {
		name := folder.Name
		if lost {
			name = fmt.Sprintf("%.13s-%.6s", name, events.NewID())
		}
		claims = append(claims, claim{Path: workspace.MountName(name, taken), Location: folder.Location})
	}
	claims[own].Label, claims[own].Detached = folder.Name, false
	return claims, claims[own], nil
}

// MountPath names an attached folder.
type MountPath struct {
	Path string `json:"path"`
}

func (s *Service) removeMount(ctx context.Context, project *Project, which MountPath) (events.State, error) {
	path := strings.TrimRight(which.Path, ":/") + ":"
	if path == workspace.Virtual {
		return events.State{}, errors.New("the workspace is always there; clear it to remove its files")
	}
	err := s.revise(ctx, project.mounts, func(claims []claim) ([]claim, error) {
		for i := range claims {
			if claims[i].Path == path {
				claims[i].Detached = true
				return claims, nil
			}
		}
		return nil, fmt.Errorf("no folder is attached as %.80q", path)
	})
	if err != nil {
		return events.State{}, err
	}
	s.route(project.mounts, claim{Path: path}, nil)
	return s.showMount(project.mounts, path), nil
}

// showMount announces what has taken the place of the mount at path, if anything.
func (s *Service) showMount(table *mountTable, path string, next ...events.Mount) events.State {
	defer s.filesChanged(nil)
	return s.Events.Update(&s.mu, func() {
		var shown []events.Mount
		for _, one := range table.shown {
			if one.Path == path {
				shown, next = append(shown, next...), nil
			} else {
				shown = append(shown, one)
			}
		}
		shown = append(shown, next...)
		table.shown = shown
	})
}
