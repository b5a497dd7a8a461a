// Package permissions lists and revokes what the user has always allowed.
package permissions

import (
	"context"
	"fmt"

	"alcove/internal/app/commands"
	"alcove/internal/app/projects"
	"alcove/internal/app/settings"
	"alcove/internal/extension"
	"alcove/internal/platform/rpc"
	"alcove/internal/policy"
)

// Service works on the open project's grants.
type Service struct {
	Settings *settings.Service
	Projects *projects.Service
	Bridge   *commands.Bridge
}

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"permissions.list":   rpc.InOrder(s.List),
		"permissions.revoke": rpc.Staged(s.revoke),
	}
}

// Permission is a grant, with words for it.
type Permission struct {
	policy.Need
	Label string `json:"label"`
}

// List lists what is always allowed in the project.
func (s *Service) List(ctx context.Context, _ struct{}) ([]Permission, error) {
	project, err := s.Projects.Current()
	if err != nil {
		return nil, err
	}
	grants, err := project.Grants.List(ctx)
	permissions := make([]Permission, len(grants))
	for i, grant := range grants {
		permissions[i] = Permission{grant, grant.String()}
	}
	return permissions, err
}

// Revoke takes a grant away, and lists those that are left.
func (s *Service) Revoke(ctx context.Context, need policy.Need) ([]Permission, error) {
	project, err := s.Projects.Current()
	if err != nil {
		return nil, err
	}
	if need.String() == "" {
		return nil, fmt.Errorf("there is no scope %.40q", need.Scope)
	}
	s.Settings.Withdraw(need)
	if err := project.Grants.Revoke(ctx, need); err != nil {
		return nil, err
	}
	return s.List(ctx, struct{}{})
}

// revoke puts its answer off until the servers that have lost their trust have stopped, which must not hold up a cancel.
func (s *Service) revoke(ctx context.Context, need policy.Need) (rpc.Reply[[]Permission], error) {
	left, err := s.Revoke(ctx, need)
	if err != nil || !extension.Concerns(need, extension.ServersPath) || !s.Bridge.Connected() {
		return rpc.Reply[[]Permission]{Result: left}, err
	}
	return rpc.Later(func() ([]Permission, error) {
		s.Bridge.StopServers(ctx)
		return left, nil
	}), nil
}
