package tool

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"alcove/internal/llm"
	"alcove/internal/mask"
	"alcove/internal/policy"
	"alcove/internal/text"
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

var errMarker = errors.New("nothing was changed: " + mask.Marker + "NAME] stands for a value that is hidden from you, and is not in the file. " +
	"Use edit around that line, and leave the marker out of old_string and new_string")

// addsMarker reports whether a change puts a secret's marker in a file, where it would displace the value.
// Before is nil for a new file.
func addsMarker(before, after *text.Document) bool {
	surplus := map[string]int{}
	tally := func(doc *text.Document, step int) {
		for _, rest := range bytes.Split(doc.Bytes(), []byte(mask.Marker))[1:] {
			const longestName = 200
			name, _, _ := bytes.Cut(rest[:min(len(rest), longestName)], []byte("]"))
			name, _, _ = bytes.Cut(name, []byte("\n"))
			surplus[string(name)] += step
		}
	}
	if tally(after, 1); before != nil && len(surplus) > 0 {
		tally(before, -1)
	}
	for _, count := range surplus {
		if count > 0 {
			return true
		}
	}
	return false
}
