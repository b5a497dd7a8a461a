package search

import (
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/index/ignore"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

// filtered is one directory's share of a listing.
type filtered struct {
	files    []string    // sorted
	dirs     []directory // sorted as the paths below them are
	ignored  int
	skipped  Skipped
	unlisted bool
	flawed   bool // something could not be read that may be readable next time
}

func filterEntries(ctx context.Context, dir opened, pacer *pace.Pacer) (*filtered, error) {
	result := &filtered{skipped: Skipped{}, flawed: len(dir.unreadRules) > 0}
	for _, file := range dir.unreadRules {
		result.skipped.add(Unreadable, file)
	}
	prefix := dir.path + "/"
	if dir.path == "." {
		prefix = ""
	}
	for _, entry := range dir.entries {
		if err := pacer.Step(ctx); err != nil {
			return nil, err
		}
		if !isGit(entry.Name) {
			result.place(dir.directory, prefix+entry.Name, entry)
		}
	}
	if result.ignored > 0 && dir.repo != nil && dir.repo.err != nil { // some of them may be tracked
		result.skipped.add(Unreadable, path.Join(dir.repo.dir, gitIndexFile))
	}
	slices.Sort(result.files)
	slices.SortFunc(result.dirs, func(a, b directory) int { return strings.Compare(a.path+"/", b.path+"/") })
	return result, nil
}

// isGit spares most names the slow check: every spelling of .git starts with a dot, a g, or outside ASCII.
func isGit(name string) bool {
	return (name[0] == '.' || name[0]|0x20 == 'g' || name[0] >= 0x80) && workspace.IsGit(name)
}

func (s *filtered) place(parent directory, name string, entry workspace.Entry) {
	child := parent
	child.path, child.depth = name, parent.depth+1
	verdict := parent.rules.Match(name, entry.Kind == workspace.Dir)
	child.ignored = parent.ignored || verdict == ignore.Ignored
	if child.dependencies == "" && entry.Name == "node_modules" && entry.Kind == workspace.Dir && verdict == ignore.Unmentioned {
		child.dependencies = name
	}
	hidden := (child.ignored || child.dependencies != "") && !parent.repo.tracks(name, entry.Kind)
	switch {
	case hidden && child.ignored:
		s.ignored++
	case hidden:
		s.skipped[Dependencies] = slices.Compact(append(s.skipped[Dependencies], child.dependencies))
	case entry.Kind == workspace.File:
		s.files = append(s.files, name)
	case entry.Kind == workspace.Link:
		s.skipped.add(Link, name)
	case parent.depth == maxDepth:
		s.skipped.add(TooDeep, name)
	default:
		s.dirs = append(s.dirs, child)
	}
}
