package worktree

import (
	"slices"
	"strings"

	"alcove/internal/index/git/indexfile"
	"alcove/internal/workspace"
)

// A finding is a path that is not known to be as the index has it.
type finding struct {
	// path is spelled as in the index, and onDisk as in the listing.
	path, onDisk string
	// code is the second letter of the status, or 0 when doubt says why the path was not checked.
	code       byte
	doubt      doubt
	conversion conversion
}

const (
	modified    = 'M'
	added       = 'A'
	deleted     = 'D'
	typeChanged = 'T'
	untracked   = '?'
)

type doubt uint8

const (
	doubtLink doubt = iota
	doubtSubmodule
	doubtFilter
	doubtName
	doubtUnreadable
	doubtEndings
	doubtKinds
)

// A suspect is a file whose size and time do not settle whether it changed.
type suspect struct {
	finding
	entry *indexfile.Entry
	info  workspace.Info
}

// A folder is what a scan found in one directory. It is used again until a change makes it stale.
type folder struct {
	name     string
	stale    bool
	findings []finding
	suspects []suspect
	// children is keyed by folded name, since a disk may report a change under another spelling.
	children map[string][]*folder
}

func (f *folder) child(name string) *folder {
	if f != nil && len(f.children) > 0 {
		for _, child := range f.children[workspace.Fold(name)] {
			if child.name == name {
				return child
			}
		}
	}
	return nil
}

func (f *folder) adopt(child *folder) {
	if f.children == nil {
		f.children = map[string][]*folder{}
	}
	folded := workspace.Fold(child.name)
	f.children[folded] = append(f.children[folded], child)
}

// forget makes the folders above a folded path stale, and drops those that the path or its rules cover.
func (f *folder) forget(folded string) {
	f.stale = true
	name, rest, deeper := strings.Cut(folded, "/")
	switch {
	case deeper:
		for _, child := range f.children[name] {
			child.forget(rest)
		}
	case name == ignoreFile || name == attributesFile:
		f.children = nil
	default:
		delete(f.children, name)
	}
}

func (f *folder) each(visit func(*folder)) {
	visit(f)
	for _, namesakes := range f.children {
		for _, child := range namesakes {
			child.each(visit)
		}
	}
}

func (f *folder) allFindings() (all []finding) {
	f.each(func(one *folder) { all = append(all, one.findings...) })
	slices.SortFunc(all, func(a, b finding) int { return strings.Compare(a.path, b.path) })
	return all
}

// within reports whether name is scope or lies below it.
func within(name, scope string) bool {
	rest, found := strings.CutPrefix(name, scope)
	return scope == "" || scope == "." || found && (rest == "" || rest[0] == '/')
}

func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}
