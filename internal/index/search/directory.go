package search

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"alcove/internal/index/ignore"
	"alcove/internal/workspace"
)

const (
	ignoreFile    = ".gitignore"
	excludeFile   = ".git/info/exclude"
	gitIndexFile  = ".git/index"
	maxIgnoreSize = 4 << 20
)

// directory is a place that a walk has yet to list.
type directory struct {
	path    string
	depth   int // below the start of the walk
	rules   *ignore.Rules
	unruled bool // ignore files do not apply
	repo    *repository
	// In a directory that is ignored, or lies in the dependencies named here, only tracked files are listed.
	ignored      bool
	dependencies string
}

// repository is what git tracks below dir.
type repository struct {
	dir     string
	tracked []string
	err     error
}

// tracks reports whether git tracks a path, or something below it.
func (r *repository) tracks(name string, kind workspace.Kind) bool {
	if r == nil {
		return false
	}
	if r.dir != "." {
		name = name[len(r.dir)+1:]
	}
	if _, found := slices.BinarySearch(r.tracked, name); found || kind != workspace.Dir {
		return found
	}
	at, _ := slices.BinarySearch(r.tracked, name+"/")
	return at < len(r.tracked) && strings.HasPrefix(r.tracked[at], name+"/")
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
		p.enterRepository(ctx, &result)
		p.addRules(ctx, &result, excludeFile)
	} else if result.holds(".git", workspace.File) {
		p.enterRepository(ctx, &result)
	}
	if result.holds(ignoreFile, workspace.File) {
		p.addRules(ctx, &result, ignoreFile)
	}
	return result
}

// enterRepository starts afresh, as a repository does not inherit from the one around it.
func (p *Project) enterRepository(ctx context.Context, dir *opened) {
	dir.directory = directory{path: dir.path, depth: dir.depth}
	if p.tracked == nil {
		return
	}
	dir.repo = &repository{dir: dir.path}
	if dir.repo.tracked, dir.repo.err = p.tracked(ctx, dir.path); isFatal(dir.repo.err) {
		dir.err = dir.repo.err
	}
}

func (o *opened) holds(name string, kind workspace.Kind) bool {
	return slices.Contains(o.entries, workspace.Entry{Name: name, Kind: kind})
}

func (p *Project) addRules(ctx context.Context, dir *opened, name string) {
	file := path.Join(dir.path, name)
	content, err := p.readUpTo(ctx, file, maxIgnoreSize)
	switch {
	case err == nil:
		dir.rules = dir.rules.With(dir.path, content)
	case isFatal(err):
		dir.err = err
	case !errors.Is(err, workspace.ErrNotFound):
		dir.unreadRules = append(dir.unreadRules, file)
	}
}
