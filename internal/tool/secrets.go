package tool

import (
	"context"
	"errors"
	"slices"

	"alcove/internal/llm"
	"alcove/internal/policy"
)

var secretsTool = Tool{
	ToolSpec: llm.ToolSpec{Name: "secrets", Description: "List the names of the secrets in the user's vault. Their values are never shown."},
	Brief:    "list the names in the vault",
	Example:  `{}`,
	plan: func(_ context.Context, env *Env, _ Args) (Plan, error) {
		return Plan{Title: "List the vault's names", Needs: []policy.Need{{Scope: policy.Vault}}, Apply: func(context.Context) (Result, error) {
			names := env.Secrets()
			if len(names) == 0 {
				return Result{}, errors.New("the vault is locked or empty. The user can open it in Settings")
			}
			return Result{Text: "The vault holds " + counted(len(names), "secret") + ": " + Some(names, env.Budget/2)}, nil
		}}, nil
	},
}

// WithSecrets adds the tool for an open vault. Add it last, so that prompts with and without it start alike.
func (s Set) WithSecrets() Set { return append(slices.Clip(s), secretsTool) }
