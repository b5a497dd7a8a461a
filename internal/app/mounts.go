package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/index/indexapi"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

const mountsFormat store.Format = 1

const maxAttached = 32

func (a *App) mountMethods() rpc.Methods {
	return rpc.Methods{
		"workspace.open":  rpc.InOrder(a.openWorkspace),
		"workspace.usage": rpc.Concurrent(a.workspaceUsage),
		"workspace.clear": rpc.InOrder(a.clearWorkspace),
		"mount.add":       rpc.InOrder(a.addMount),
		"mount.remove":    rpc.InOrder(a.removeMount),
	}
}

// Mount is a folder beside the project.
type Mount struct {
	Path     string `json:"path"`
	Label    string `json:"label"`
	Location string `json:"location,omitempty"`
	Virtual  bool   `json:"virtual,omitempty"`
	Lapsed   bool   `json:"lapsed,omitempty"`
}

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
	survey  *indexapi.Client
	virtual *indexapi.Source // the virtual workspace, whether it is the project or a mount
	life    context.Context  // ends when the project is closed
	stop    map[string]context.CancelFunc
	shown   []Mount // guarded by App.mu; replaced, never changed
}

// mountAll gives a project's files with its mounts in place. Without a virtual workspace there are no mounts.
func (a *App) mountAll(life context.Context, name ProjectName, root workspace.FS, survey *indexapi.Client) (workspace.FS, *mountTable, error) {
	root = a.follow(life, survey.Root(), root)
	table := &mountTable{key: "mounts/" + name.ID, survey: survey, life: life, stop: map[string]context.CancelFunc{}}
	switch {
	case a.host.Workspace == nil:
		return root, table, nil
	case name.Virtual:
		table.router, table.virtual = workspace.NewMounts(root, workspace.Virtual), survey.Root()
		table.router.Set(bridgeclient.Mount, bridgeclient.Sandbox{Call: a.machineCall})
	default:
		table.router = workspace.NewMounts(root, "")
		beside, location, err := a.workspaceBeside(name)
		if err != nil {
			return root, table, err
		}
		source := survey.Mount(indexapi.Folder{Path: workspace.Virtual, Location: location, Files: beside})
		table.virtual = source
		table.router.Set(workspace.Virtual, a.follow(life, source, beside))
		table.shown = []Mount{{Path: workspace.Virtual, Label: workspaceName, Virtual: true}}
	}
	var claims []claim
	err := mountsFormat.Load(life, a.host.Store, table.key, &claims)
	for _, one := range claims {
		var files workspace.FS
		if !one.Detached {
			files, _, _ = a.host.OpenFolder(life, one.Location) // it shows as lapsed, and reconnecting it says why
			table.shown = append(table.shown, one.mount(files == nil))
		}
		a.route(table, one, files)
	}
	return table.router, table, err
}

func (c claim) mount(lapsed bool) Mount {
	return Mount{Path: c.Path, Label: c.Label, Location: c.Location, Lapsed: lapsed}
}

// route puts files, or nil, in the place of what was at a mount.
func (a *App) route(table *mountTable, at claim, files workspace.FS) {
	if stop := table.stop[at.Path]; stop != nil {
		stop()
	}
	table.survey.Unmount(at.Path)
	if files != nil {
		life, stop := context.WithCancel(table.life)
		table.stop[at.Path] = stop
		lapse := func() {
			if life.Err() == nil {
				stop()
				table.router.Set(at.Path, nil)
				table.survey.Unmount(at.Path)
				a.showMount(table, at.Path, at.mount(true))
			}
		}
		source := table.survey.Mount(indexapi.Folder{Path: at.Path, Location: at.Location, Files: lapsing{files, lapse}})
		files = lapsing{a.follow(life, source, files), lapse}
	}
	table.router.Set(at.Path, files)
}

// revise changes the stored claims, which other tabs may be changing too.
func (a *App) revise(ctx context.Context, table *mountTable, change func(claims []claim) ([]claim, error)) error {
	unlock, err := a.host.Store.TryLock(ctx, table.key)
	if errors.Is(err, store.ErrLocked) {
		return errors.New("another tab is changing this project's attached folders; try again")
	}
	if err != nil {
		return err
	}
	defer unlock()
	var claims []claim
	if err = mountsFormat.Load(ctx, a.host.Store, table.key, &claims); err == nil {
		claims, err = change(claims)
	}
	if err != nil {
		return err
	}
	return mountsFormat.Save(ctx, a.host.Store, table.key, claims)
}

func (a *App) addMount(ctx context.Context, folder Folder) (State, error) {
	if a.host.Workspace == nil {
		return State{}, errors.New("only the page can attach further folders")
	}
	project, err := a.orWorkspace(ctx)
	if err != nil {
		return State{}, err
	}
	files, name, err := a.openRoot(ctx, folder)
	switch {
	case err != nil:
		return State{}, err
	case name.Virtual || name.ID == project.ID:
		return State{}, fmt.Errorf("%s is already open, so it need not be attached", name.Name)
	}
	var made claim
	err = a.revise(ctx, project.mounts, func(claims []claim) (_ []claim, err error) {
		lost, err := store.WasDamaged(ctx, a.host.Store, project.mounts.key+"/")
		if err == nil {
			claims, made, err = claimFor(claims, folder, lost)
		}
		return claims, err
	})
	if err != nil {
		return State{}, err
	}
	a.route(project.mounts, made, files)
	return a.showMount(project.mounts, made.Path, made.mount(false)), nil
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
			name = fmt.Sprintf("%.13s-%.6s", name, newID())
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

func (a *App) removeMount(ctx context.Context, which MountPath) (State, error) {
	project, err := a.current()
	if err != nil {
		return State{}, err
	}
	path := strings.TrimRight(which.Path, ":/") + ":"
	if path == workspace.Virtual {
		return State{}, errors.New("the workspace is always there; clear it to remove its files")
	}
	err = a.revise(ctx, project.mounts, func(claims []claim) ([]claim, error) {
		for i := range claims {
			if claims[i].Path == path {
				claims[i].Detached = true
				return claims, nil
			}
		}
		return nil, fmt.Errorf("no folder is attached as %.80q", path)
	})
	if err != nil {
		return State{}, err
	}
	a.route(project.mounts, claim{Path: path}, nil)
	return a.showMount(project.mounts, path), nil
}

// showMount announces what has taken the place of the mount at path, if anything.
func (a *App) showMount(table *mountTable, path string, next ...Mount) State {
	defer a.emit("files", struct{}{})
	return a.update(func() {
		var shown []Mount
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
