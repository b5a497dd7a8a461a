package tool

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/workspace"
)

// standInRoots are the names that models make up for a root that they were never told.
var standInRoots = []string{"workspace", "project", "repo"}

// fromAbsolute takes a path that starts at a root for one of the project, where it can mean nothing else.
// Any other is refused, since a file of the same name in another folder is another file.
func (e *Env) fromAbsolute(ctx context.Context, typed string) (string, error) {
	if below, inside := workspace.BelowRoot(e.Files, typed); inside {
		return workspace.CleanIn(e.Files, below)
	}
	parts := strings.Split(strings.ReplaceAll(typed, `\`, "/"), "/")
	if slices.Contains(parts, "..") {
		return "", workspace.ErrOutside
	}
	// from gives the path of the parts from one on, and whether the project has it.
	from := func(first int) (string, bool) {
		name, err := workspace.CleanIn(e.Files, path.Join(parts[first:]...))
		if mount, _ := workspace.SplitMount(e.Files, name); err != nil || mount != "" {
			return "", false
		}
		return name, workspace.Exists(ctx, e.Files, name)
	}
	if len(parts) > 1 && parts[0] == "" && !workspace.IsElsewhere(e.Files, typed) {
		name, exists := from(1)
		top, _, _ := strings.Cut(name, "/")
		if exists || name != "" && workspace.Exists(ctx, e.Files, top) {
			return name, nil
		}
		if name, _ := from(2); name != "" && slices.Contains(standInRoots, parts[1]) {
			return name, nil
		}
	}
	for first := 1; first < len(parts); first++ {
		if name, exists := from(first); exists && name != "." {
			return "", fmt.Errorf("%w. The project has %s", workspace.ErrOutside, name)
		}
	}
	return "", workspace.ErrOutside
}
