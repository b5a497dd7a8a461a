package app

import (
	"context"
	"fmt"
	"slices"

	"alcove/internal/extension"
	"alcove/internal/platform/rpc"
	"alcove/internal/policy"
	"alcove/internal/tool"
)

// ExtensionVersion names the exact content of one extension.
type ExtensionVersion struct {
	Path string `json:"path"`
	Hash string `json:"hash"`
}

// extensions is what a project brings along, at one moment.
type extensions struct {
	files  []extension.File
	guests []tool.WASITool
	grants []policy.Need
}

// extensionMethods includes the two methods that can end the servers' leave to run.
func (a *App) extensionMethods() rpc.Methods {
	return rpc.Methods{
		"extensions.list":  rpc.Concurrent(a.Extensions),
		"extensions.trust": rpc.Concurrent(a.Trust),
		"permissions.revoke": rpc.Staged(func(ctx context.Context, need policy.Need) (rpc.Reply[[]Permission], error) {
			left, err := a.Revoke(ctx, need)
			return afterStopping(ctx, a, err == nil && extension.Concerns(need, extension.ServersPath), left), err
		}),
		"configure": rpc.Staged(func(ctx context.Context, change SettingsChange) (rpc.Reply[State], error) {
			before := a.State().Settings
			wasLocal, wasReadOnly := before.LocalOnly, before.PermissionMode == policy.ModeReadOnly
			state, err := a.Configure(ctx, change)
			return afterStopping(ctx, a, err == nil && (state.Settings.LocalOnly && !wasLocal || a.readOnly() && !wasReadOnly), state), err
		}),
	}
}

// afterStopping puts an answer off until the servers have stopped, which must not hold up a cancel.
func afterStopping[R any](ctx context.Context, a *App, stop bool, answer R) rpc.Reply[R] {
	if !stop || !a.connected() {
		return rpc.Reply[R]{Result: answer}
	}
	return rpc.Later(func() (R, error) {
		a.stopServers(ctx)
		return answer, nil
	})
}

func (p *project) extensions(ctx context.Context) (found extensions, err error) {
	if found.grants, err = p.grants.List(ctx); err != nil {
		return found, err
	}
	found.files = []extension.File{}
	if file, there := extension.ReadHooks(ctx, p.files); there {
		found.files = append(found.files, file)
	}
	if file, there := extension.ReadServers(ctx, p.files); there {
		found.files = append(found.files, file)
	}
	found.guests, err = tool.FindWASITools(ctx, p.files)
	for _, guest := range found.guests {
		found.files = append(found.files, guestFile(guest))
	}
	for i, file := range found.files {
		found.files[i] = file.Judged(found.grants)
	}
	return found, err
}

func guestFile(guest tool.WASITool) extension.File {
	return extension.File{
		Kind: extension.KindWASI, Path: guest.Path, Name: guest.Name, Hash: guest.Hash, Summary: guest.Summary, Text: guest.Text, Problem: guest.Problem,
	}
}

// at gives the zero File if there is none.
func (e extensions) at(path string) extension.File {
	for _, file := range e.files {
		if file.Path == path {
			return file
		}
	}
	return extension.File{}
}

// onceTrusted reports whether some version of a file has the user's trust.
func (e extensions) onceTrusted(path string) bool {
	return slices.ContainsFunc(e.grants, func(grant policy.Need) bool { return extension.Concerns(grant, path) })
}

// Extensions lists the project's hooks, MCP servers and WASI tools, and stops servers whose trust has ended.
func (a *App) Extensions(ctx context.Context, _ struct{}) ([]extension.File, error) {
	project, err := a.current()
	if err != nil {
		return nil, err
	}
	found, err := project.extensions(ctx)
	if err == nil {
		a.stopDistrusted(ctx, found)
	}
	return found.files, err
}

// Trust lets one version of an extension run, in the place of any other, and lists them all.
func (a *App) Trust(ctx context.Context, version ExtensionVersion) ([]extension.File, error) {
	project, err := a.current()
	if err != nil {
		return nil, err
	}
	found, err := project.extensions(ctx)
	file := found.at(version.Path)
	switch {
	case err != nil:
		return nil, err
	case file.Path == "":
		return nil, fmt.Errorf("%.200q is not among this project's hooks, MCP servers and WASI tools", version.Path)
	case file.Problem != "":
		return nil, fmt.Errorf("%s cannot be trusted as it is: %s", file.Path, file.Problem)
	case file.Hash != version.Hash:
		return nil, fmt.Errorf("%s has changed since it was shown, so it was not trusted; read it again", file.Path)
	case file.Trusted:
		return found.files, nil
	}
	a.stopDistrusted(ctx, found)
	for _, grant := range found.grants {
		// A tool's name may now stand for another program, so "always" is asked anew.
		if extension.Concerns(grant, file.Path) || grant.Scope == policy.Use && file.Kind == extension.KindServers {
			if err := project.grants.Revoke(ctx, grant); err != nil {
				return nil, err
			}
		}
	}
	if err := project.grants.Add(ctx, file.Need()); err != nil {
		return nil, err
	}
	return a.Extensions(ctx, struct{}{})
}
