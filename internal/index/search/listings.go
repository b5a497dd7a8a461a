package search

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"alcove/internal/index/statcache"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

const (
	// maxWalks is how many starting points are remembered. The root always is.
	maxWalks = 16
	// maxPatches is how many changed paths are worth telling apart.
	maxPatches = 200
)

// listings remembers walks directory by directory, so that a change costs only those around it.
type listings struct {
	project *Project
	snap    *statcache.Snapshot
	turn    pace.Turn
	wanted  atomic.Int32 // counts those who wait for the turn
	version uint64
	walks   map[string]*walked
}

type walked struct {
	known map[string]*filtered
	whole *Listing // nil once a part is forgotten
}

// list gives a listing that the caller must not change, and whether it was made just now.
func (l *listings) list(ctx context.Context, dir string, follow follower) (listing Listing, fresh bool, err error) {
	l.wanted.Add(1)
	err = l.turn.Take(ctx)
	if l.wanted.Add(-1); err != nil {
		return Listing{}, false, err
	}
	defer l.turn.Release()
	l.catchUp(ctx)
	walk := l.walks[dir]
	if walk == nil {
		if len(l.walks) >= maxWalks {
			maps.DeleteFunc(l.walks, func(start string, _ *walked) bool { return start != "." })
		}
		walk = &walked{known: map[string]*filtered{}}
		l.walks[dir] = walk
	}
	if walk.whole != nil {
		return *walk.whole, false, nil
	}
	listing, err = l.project.list(ctx, dir, walk.known, follow)
	if err == nil {
		walk.whole = &listing
	}
	walk.forgetFlaws(dir, listing)
	return listing, true, err
}

// forgetFlaws has the next walk try again where this one could not read.
func (w *walked) forgetFlaws(start string, listing Listing) {
	for dir, one := range w.known {
		if one.flawed {
			w.forget(dir)
		}
	}
	if start != "." && len(listing.Skipped[Unreadable]) > 0 { // a walk that overrides the rules is not in known
		w.whole = nil
	}
}

func (l *listings) catchUp(ctx context.Context) {
	version := l.snap.Version()
	changed, everything := l.snap.Since(l.version)
	l.version = version
	if everything || slices.ContainsFunc(changed, changesRules) {
		clear(l.walks)
		return
	}
	changed = slices.DeleteFunc(changed, workspace.IsGit)
	if len(changed) > maxPatches {
		clear(l.walks)
		return
	}
	for _, name := range changed {
		for start, walk := range l.walks {
			if (within(name, start) || within(start, name)) && !l.stillAFile(ctx, walk, name) {
				walk.forget(name)
			}
		}
	}
}

// changesRules is true of the ignore files, of git's list of tracked files, and of what holds them.
func changesRules(name string) bool {
	switch base := strings.ToLower(path.Base(name)); base {
	case ignoreFile, ".git":
		return true
	case "index", "info", "exclude":
		return workspace.IsGit(name)
	}
	return false
}

func (l *listings) stillAFile(ctx context.Context, walk *walked, name string) bool {
	parent := walk.known[path.Dir(name)]
	if parent == nil {
		return false
	}
	if _, listed := slices.BinarySearch(parent.files, name); !listed {
		return false
	}
	// Stat would also answer for a file that was renamed to another case.
	entries, err := l.snap.List(ctx, path.Dir(name))
	return err == nil && slices.Contains(entries, workspace.Entry{Name: path.Base(name), Kind: workspace.File})
}

// forget drops the directories at, below and above a path.
func (w *walked) forget(name string) {
	w.whole = nil
	maps.DeleteFunc(w.known, func(dir string, _ *filtered) bool { return within(dir, name) || within(name, dir) })
}

// within reports whether name is dir or lies below it. Where a disk ignores case, a change may come in any.
func within(name, dir string) bool {
	return dir == "." || len(name) >= len(dir) && (len(name) == len(dir) || name[len(dir)] == '/') && strings.EqualFold(name[:len(dir)], dir)
}
