package app

import (
	"context"
	"fmt"
	"slices"

	"alcove/internal/policy"
)

// Permission is a grant, with words for it.
type Permission struct {
	policy.Need
	Label string `json:"label"`
}

// Permissions lists what is always allowed in the project.
func (a *App) Permissions(ctx context.Context, _ struct{}) ([]Permission, error) {
	project, err := a.current()
	if err != nil {
		return nil, err
	}
	grants, err := project.grants.List(ctx)
	permissions := make([]Permission, len(grants))
	for i, grant := range grants {
		permissions[i] = Permission{grant, grant.String()}
	}
	return permissions, err
}

// Revoke takes a grant away, and lists those that are left.
func (a *App) Revoke(ctx context.Context, need policy.Need) ([]Permission, error) {
	project, err := a.current()
	if err != nil {
		return nil, err
	}
	if need.String() == "" {
		return nil, fmt.Errorf("there is no scope %.40q", need.Scope)
	}
	a.consents = slices.DeleteFunc(a.consents, func(consent policy.Need) bool { return consent == need })
	if err := project.grants.Revoke(ctx, need); err != nil {
		return nil, err
	}
	return a.Permissions(ctx, struct{}{})
}
