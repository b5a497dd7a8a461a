package main

import (
	"context"
	"fmt"

	"alcove/internal/policy"
)

func permissionsCommand(ctx context.Context, args []string) error {
	flags, dir := newFlags("permissions")
	scope := flags.String("revoke", "", "the `scope` to revoke, as the list spells it")
	target := flags.String("target", "", "the host, `file`, command or tool that the scope is about")
	if err := parseFlagsOnly(flags, args); err != nil {
		return err
	}
	core, err := start(ctx, *dir, false)
	if err != nil {
		return err
	}
	permissions, err := core.Permissions.List(ctx, struct{}{})
	if *scope != "" {
		permissions, err = core.Permissions.Revoke(ctx, policy.Need{Scope: policy.Scope(*scope), Target: *target})
	}
	for _, permission := range permissions {
		fmt.Println(printable(fmt.Sprintf("%s\t%s\t%s", permission.Scope, permission.Target, permission.Label)))
	}
	return err
}
