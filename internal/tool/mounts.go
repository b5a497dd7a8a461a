package tool

import (
	"context"
	"strings"

	"alcove/internal/workspace"
)

const mountsRoom = 160

// mountsBeside names, for a call on the root, the mounts that hold anything.
func (e *Env) mountsBeside(ctx context.Context, dir string) (names []string) {
	if dir != "." {
		return nil
	}
	for _, name := range workspace.MountsOf(e.Files) {
		// One that cannot be listed is named too: the call on it says what is wrong.
		if entries, err := e.Files.List(ctx, name); err != nil || len(entries) > 0 {
			names = append(names, name+"/")
		}
	}
	return names
}

// UnlistedMounts is a closing line for a listing of dir.
func (e *Env) UnlistedMounts(ctx context.Context, dir string) string {
	names := e.mountsBeside(ctx, dir)
	if len(names) == 0 {
		return ""
	}
	return "\nMore files are in " + Some(names, mountsRoom) + " - call " + suggest("tree", "path", names[0])
}

// unsearchedMounts is a closing line for search.
func (e *Env) unsearchedMounts(ctx context.Context, dir string) string {
	names := e.mountsBeside(ctx, dir)
	if len(names) == 0 {
		return ""
	}
	return "\nNot searched: " + Some(names, mountsRoom) + ` - to search there, add "path": "` + names[0] + `"`
}

// namesakes finds a path in the project and the mounts, for a call that named the wrong one of them.
func (e *Env) namesakes(ctx context.Context, within string) (found []string) {
	for _, mount := range append([]string{""}, workspace.MountsOf(e.Files)...) {
		name := strings.TrimPrefix(mount+"/"+within, "/")
		if _, err := e.Files.Stat(ctx, name); err == nil {
			found = append(found, name)
		}
	}
	return found
}
