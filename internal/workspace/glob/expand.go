package glob

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

const (
	// MaxFolders is the most that one pattern looks into.
	MaxFolders  = 20_000
	listsAtOnce = 32
	// dependencies is entered only by a pattern that names it.
	dependencies = "node_modules"
)

// ErrTooMany ends an expansion at its limit.
var ErrTooMany = errors.New("too many files match")

// Matches is what a pattern found. Each list is sorted.
type Matches struct {
	Files []string
	// These fit the pattern but are not among the files. Hidden has what a Narrow pattern passed over.
	Folders, Links, Hidden []string
	// Unentered and Unreadable are folders that may hold more: dependencies, and those that could not be listed.
	Unentered, Unreadable []string
}

// IsLitter reports whether a name is one that lies beside people's files: a lock of Office or LibreOffice, or what
// Windows and macOS keep about a folder.
func IsLitter(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "~$") || strings.HasPrefix(name, ".~lock.") || name == "thumbs.db" || name == "desktop.ini" || name == ".ds_store"
}

// Expand lists the folders below dir itself, so it also finds what git ignores, as data and photos often are.
func (p Pattern) Expand(ctx context.Context, files workspace.FS, dir string, maxFiles int) (found Matches, err error) {
	var pacer pace.Pacer
	waiting := []string{dir}
	for listed := 0; len(waiting) > 0; {
		some := waiting[:min(len(waiting), listsAtOnce)]
		if waiting, listed = waiting[len(some):], listed+len(some); listed > MaxFolders {
			return found, fmt.Errorf("it looks into more than %d folders. Give a narrower pattern", MaxFolders)
		}
		listings, failures := listAll(ctx, files, some)
		for i, parent := range some {
			if failures[i] != nil && (parent == dir || workspace.Fatal(ctx, failures[i]) != nil) {
				return found, fmt.Errorf("%s cannot be listed: %w", parent, failures[i])
			} else if failures[i] != nil {
				found.Unreadable = append(found.Unreadable, parent)
			}
			for _, entry := range listings[i] {
				name := path.Join(parent, entry.Name)
				if p.sort(&found, name, strings.TrimPrefix(name, dir+"/"), entry) {
					waiting = append(waiting, name)
				}
				if err := pacer.Step(ctx); err != nil {
					return found, err
				}
			}
			if len(found.Files) > maxFiles {
				return found, ErrTooMany
			}
		}
	}
	for _, list := range [][]string{found.Files, found.Folders, found.Links, found.Hidden, found.Unentered, found.Unreadable} {
		slices.Sort(list)
	}
	return found, nil
}

func listAll(ctx context.Context, files workspace.FS, dirs []string) ([][]workspace.Entry, []error) {
	listings, failures := make([][]workspace.Entry, len(dirs)), make([]error, len(dirs))
	var calls sync.WaitGroup
	for i, dir := range dirs {
		calls.Go(func() { listings[i], failures[i] = files.List(ctx, dir) })
	}
	calls.Wait()
	return listings, failures
}

// sort puts an entry in its list, and reports whether to look into it. Inside is its path below the pattern's start.
func (p Pattern) sort(found *Matches, name, inside string, entry workspace.Entry) (enter bool) {
	if workspace.IsGit(entry.Name) || IsLitter(entry.Name) && !p.names(entry.Name) {
		return false
	}
	isDir, wide := entry.Kind == workspace.Dir, Pattern{p.alternatives, Wide}
	matches, enter := p.Match(inside), isDir && p.fits(inside, mayHold)
	switch {
	case enter && entry.Name == dependencies && !p.names(dependencies):
		found.Unentered = append(found.Unentered, name)
		return false
	case enter && (!matches || p.Match(inside+"/*")): // a folder is not left out if all in it is taken
	case matches && isDir:
		found.Folders = append(found.Folders, name)
	case matches && entry.Kind == workspace.Link:
		found.Links = append(found.Links, name)
	case matches:
		found.Files = append(found.Files, name)
	case entry.Name[0] == '.' && (wide.Match(inside) || isDir && wide.fits(inside, mayHold)):
		found.Hidden = append(found.Hidden, name)
	}
	return enter
}

// names reports whether the pattern spells a name out.
func (p Pattern) names(name string) bool {
	return slices.ContainsFunc(p.alternatives, func(segments []string) bool { return slices.Contains(segments, workspace.Fold(name)) })
}
