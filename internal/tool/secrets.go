package tool

import (
	"context"
	"errors"

	"alcove/internal/policy"
)

var errVaultClosed = errors.New("the vault is locked or empty. The user can open it in Settings")

var secretsTool = Tool{
	Name:        "secrets",
	Description: "List the names of the secrets in the user's vault. Their values are never shown.",
	Brief:       "list the names in the vault",
	Example:     `{}`,
	Effect:      OnlyLooks,
	Scopes:      []policy.Scope{policy.Vault},
	Requires:    HasVault,
	Planner: func(_ context.Context, env *Env, _ Args) (Plan, error) {
		return Plan{Title: "List the vault's names", Apply: func(context.Context) (Result, error) {
			names := env.Secrets()
			if len(names) == 0 {
				return Result{}, errVaultClosed
			}
			return Result{Text: "The vault holds " + counted(len(names), "secret") + ": " + Some(names, env.Budget/2)}, nil
		}}, nil
	},
}
