package history

import (
	"context"
	"slices"

	"alcove/internal/index/git"
	"alcove/internal/index/git/repo"
	"alcove/internal/workspace"
)

const withheldNote = "Withheld: this file may hold secrets, and the user has not allowed reading it."

func withheld(request git.Request, path string) bool {
	return workspace.IsSecret(path) && !slices.Contains(request.Allowed, path)
}

func (p *Pager) masked(path string, content []byte) []byte {
	return p.request.Masks.File(path, content, slices.Contains(p.request.Allowed, path))
}

// loneBlob is the content of a file that was added or deleted, and so may be one half of a rename.
func loneBlob(d repo.Difference) repo.ID {
	if d.Before.ID != "" && d.After.ID != "" {
		return ""
	}
	return d.Before.ID + d.After.ID
}

// Guard withholds the other half of each rename to or from a secret name.
func (p *Pager) Guard(differences ...repo.Difference) {
	for _, d := range differences {
		if id := loneBlob(d); id != "" && withheld(p.request, d.Path) {
			p.secrets[id] = d.Path
		}
	}
}

// CompareTrees lists the differences at a path, and those that Guard must see, which may lie anywhere.
func CompareTrees(ctx context.Context, r *repo.Repo, before, after repo.ID, path string) (shown, guarded []repo.Difference, err error) {
	shown, err = r.CompareTrees(ctx, before, after, path)
	switch {
	case err != nil || before == "": // a first commit renames nothing
		return shown, nil, err
	case everything(path) || !slices.ContainsFunc(shown, func(d repo.Difference) bool { return loneBlob(d) != "" }):
		return shown, shown, nil
	}
	guarded, err = r.CompareTrees(ctx, before, after, "")
	return shown, guarded, err
}
