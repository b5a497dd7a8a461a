package automation

import (
	"context"
	"errors"
	"path"
	"strings"

	"alcove/internal/workspace"
	"alcove/internal/workspace/nearest"
)

// Missing says that a watched folder does not exist, and which one may have been meant. It is empty for one that does.
func Missing(ctx context.Context, files workspace.FS, source string) string {
	if _, err := files.Stat(ctx, source); !errors.Is(err, workspace.ErrNotFound) {
		return ""
	}
	var hint string
	if meant := nearestFolder(ctx, files, source); meant != "" && meant != source {
		hint = " Did you mean " + spellFolder(meant) + "?"
	}
	return "The watch must wait, since the folder " + spellFolder(source) + " does not exist." + hint
}

// nearestFolder follows a path through the folders whose names are most like its parts, or gives "".
func nearestFolder(ctx context.Context, files workspace.FS, wrong string) string {
	dir := "."
	for part := range strings.SplitSeq(wrong, "/") {
		if !workspace.Exists(ctx, files, path.Join(dir, part)) {
			entries, _ := files.List(ctx, dir) // without a listing there is just no hint
			var folders []string
			for _, entry := range entries {
				if entry.Kind == workspace.Dir {
					folders = append(folders, entry.Name)
				}
			}
			near := nearest.Paths(part, folders)
			if len(near) == 0 {
				return ""
			}
			part = near[0]
		}
		dir = path.Join(dir, part)
	}
	return dir
}
