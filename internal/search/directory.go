package search

import (
	"context"
	"errors"
	"path"
	"slices"

	"alcove/internal/ignore"
	"alcove/internal/workspace"
)

const (
	ignoreFile    = ".gitignore"
	excludeFile   = ".git/info/exclude"
	maxIgnoreSize = 4 << 20
)

// directory is a place that a walk has yet to list.
type directory struct {
	path    string
	depth   int // below the start of the walk
	rules   *ignore.Rules
	unruled bool // ignore files do not apply
}

// opened is a directory with its entries, and with its own ignore files added to its rules.
type opened struct {
	directory
	entries     []workspace.Entry
	unreadRules []string
	err         error
}

func (p *Project) open(ctx context.Context, dir directory) opened {
	result := opened{directory: dir}
	result.entries, result.err = p.files.List(ctx, dir.path)
	if result.err != nil || dir.unruled {
		return result
	}
	if result.holds(".git", workspace.Dir) {
		result.rules = nil // a repository does not inherit from the one around it
		p.addRules(ctx, &result, excludeFile)
	} else if result.holds(".git", workspace.File) {
		result.rules = nil
	}
	if result.holds(ignoreFile, workspace.File) {
		p.addRules(ctx, &result, ignoreFile)
	}
	return result
}

func (o *opened) holds(name string, kind workspace.Kind) bool {
	return slices.Contains(o.entries, workspace.Entry{Name: name, Kind: kind})
}

func (p *Project) addRules(ctx context.Context, dir *opened, name string) {
	file := path.Join(dir.path, name)
	content, _, err := p.readUpTo(ctx, file, maxIgnoreSize)
	switch {
	case err == nil:
		dir.rules = dir.rules.With(dir.path, content)
	case isFatal(err):
		dir.err = err
	case !errors.Is(err, workspace.ErrNotFound):
		dir.unreadRules = append(dir.unreadRules, file)
	}
}
