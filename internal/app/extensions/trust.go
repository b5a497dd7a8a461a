// Package extensions gives turns the hooks, MCP servers and WASI tools of a project, as far as the user trusts them.
package extensions

import (
	"context"
	"fmt"
	"slices"

	"alcove/internal/app/commands"
	"alcove/internal/app/connectors"
	"alcove/internal/app/projects"
	"alcove/internal/app/settings"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/extension"
	"alcove/internal/platform/rpc"
	"alcove/internal/policy"
	"alcove/internal/privacy/mask"
	"alcove/internal/tool"
)

// Service reads what the open project brings along. It keeps nothing, so that a change holds at once.
type Service struct {
	Settings   *settings.Service
	Projects   *projects.Service
	Bridge     *commands.Bridge
	Connectors *connectors.Service
	Masks      *mask.Set
	InTab      bool
	// EditorServers need no trust, since the user has set them up in the editor. They are set before the first turn.
	EditorServers []bridgeapi.Server
}

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"extensions.list":  rpc.Concurrent(s.List),
		"extensions.trust": rpc.Concurrent(s.Trust),
	}
}

// ExtensionVersion names the exact content of one extension.
type ExtensionVersion struct {
	Path string `json:"path"`
	Hash string `json:"hash"`
}

// inventory is what a project brings along, at one moment.
type inventory struct {
	files     []extension.File
	wasiTools []tool.WASITool
	grants    []policy.Need
}

func find(ctx context.Context, p *projects.Project) (found inventory, err error) {
	if found.grants, err = p.Grants.List(ctx); err != nil {
		return found, err
	}
	found.files = []extension.File{}
	if file, there := extension.ReadHooks(ctx, p.Files); there {
		found.files = append(found.files, file)
	}
	if file, there := extension.ReadServers(ctx, p.Files); there {
		found.files = append(found.files, file)
	}
	found.wasiTools, err = tool.FindWASITools(ctx, p.Files)
	for _, one := range found.wasiTools {
		found.files = append(found.files, one.File)
	}
	for i, file := range found.files {
		found.files[i] = file.Judged(found.grants)
	}
	return found, err
}

// at gives the zero File if there is none.
func (e inventory) at(path string) extension.File {
	for _, file := range e.files {
		if file.Path == path {
			return file
		}
	}
	return extension.File{}
}

// onceTrusted reports whether some version of a file has the user's trust.
func (e inventory) onceTrusted(path string) bool {
	return slices.ContainsFunc(e.grants, func(grant policy.Need) bool { return extension.Concerns(grant, path) })
}

// List lists the project's hooks, MCP servers and WASI tools, and stops servers whose trust has ended.
func (s *Service) List(ctx context.Context, _ struct{}) ([]extension.File, error) {
	project, err := s.Projects.Current()
	if err != nil {
		return nil, err
	}
	found, err := find(ctx, project)
	if err == nil {
		s.stopDistrusted(ctx, found)
	}
	return found.files, err
}

// Trust lets one version of an extension run, in the place of any other, and lists them all.
func (s *Service) Trust(ctx context.Context, version ExtensionVersion) ([]extension.File, error) {
	project, err := s.Projects.Current()
	if err != nil {
		return nil, err
	}
	found, err := find(ctx, project)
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
	s.stopDistrusted(ctx, found)
	for _, grant := range found.grants {
		// A tool's name may now stand for another program, so "always" is asked anew.
		if extension.Concerns(grant, file.Path) || grant.Scope == policy.Use && file.Kind == extension.KindServers {
			if err := project.Grants.Revoke(ctx, grant); err != nil {
				return nil, err
			}
		}
	}
	if err := project.Grants.Add(ctx, file.Need()); err != nil {
		return nil, err
	}
	return s.List(ctx, struct{}{})
}
