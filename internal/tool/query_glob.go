package tool

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
)

// A pattern lists the folders itself. The index leaves out what git ignores, as data often is, and a total would be short.

// maxGlobFolders is the most folders that one pattern looks into.
const maxGlobFolders = 20_000

func isPattern(name string) bool { return strings.ContainsAny(name, "*?[{") }

func tooManyFiles(what string) error {
	return fmt.Errorf("%s covers more than %d files, the limit for one query. Give a narrower pattern", what, sheetapi.MaxQueryFiles)
}

// matchingFiles matches without regard to case, and gives the paths in order.
func (e *Env) matchingFiles(ctx context.Context, typed string) ([]string, error) {
	clean, err := workspace.CleanIn(e.Files, typed)
	if err != nil {
		return nil, fmt.Errorf("%.200s: %w", typed, err)
	}
	dir, info, pattern := e.realStart(ctx, clean)
	if info.Kind != workspace.Dir || pattern == "" {
		return nil, nil
	}
	g := globber{env: e, typed: typed, listed: map[string][]workspace.Entry{}}
	if err := g.match(ctx, dir, strings.Split(strings.ToLower(pattern), "/")); err != nil {
		return nil, err
	}
	slices.Sort(g.found)
	return slices.Compact(g.found), nil
}

type globber struct {
	env    *Env
	typed  string
	listed map[string][]workspace.Entry
	found  []string
}

func (g *globber) match(ctx context.Context, dir string, segments []string) (err error) {
	segments = slices.CompactFunc(slices.Clone(segments), func(a, b string) bool { return a == "**" && b == "**" })
	entries, known := g.listed[dir]
	if !known {
		if len(g.listed) == maxGlobFolders {
			return fmt.Errorf("%s looks into more than %d folders. Give a narrower pattern", g.typed, maxGlobFolders)
		}
		if entries, err = g.env.Files.List(ctx, dir); err != nil {
			return fmt.Errorf("%s may hold files of %s, but cannot be listed: %w", dir, g.typed, err)
		}
		g.listed[dir] = entries
	}
	wanted, rest := segments[0], segments[1:]
	if wanted == "**" {
		if len(rest) == 0 {
			rest = []string{"*"}
		}
		err = g.match(ctx, dir, rest)
		wanted, rest = "*", segments
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		name, isDir := path.Join(dir, entries[i].Name), entries[i].Kind == workspace.Dir
		switch {
		case !matchesName(wanted, strings.ToLower(entries[i].Name)):
		case isDir && len(rest) > 0 && !workspace.IsGit(name) && (segments[0] != "**" || entries[i].Name != "node_modules"):
			err = g.match(ctx, name, rest)
		case !isDir && len(rest) == 0:
			if g.found = append(g.found, name); len(g.found) > sheetapi.MaxQueryFiles {
				err = tooManyFiles(g.typed)
			}
		}
	}
	return err
}

// matchesName passes over what lies beside people's files: Office's ~$ locks, and the hidden files of LibreOffice,
// macOS and Windows.
func matchesName(pattern, name string) bool {
	litter := strings.HasPrefix(name, "~$") || strings.HasPrefix(name, ".~lock.") || name == "thumbs.db" || name == "desktop.ini"
	if litter || name[0] == '.' && pattern[0] != '.' {
		return false
	}
	return pattern == name || doublestar.MatchUnvalidated(pattern, name)
}

func (e *Env) noMatch(ctx context.Context, typed string) error {
	dir, _, _ := e.realStart(ctx, typed)
	listing, _ := e.Search.Walk(ctx, dir) // without a listing there is just no hint
	near := xslices.Filter(listing.Files, func(file string) bool { return strings.EqualFold(path.Ext(file), path.Ext(typed)) })
	if len(near) == 0 {
		near = listing.Files
	}
	if len(near) == 0 {
		return fmt.Errorf("no file matches %.200q. See the files with %s", typed, suggest("tree", "path", dir))
	}
	shape := pairs(typed)
	likeness := func(file string) int { return int(1000 * overlap(shape, pairs(file))) }
	near = slices.Clone(near[:min(len(near), sheetapi.MaxQueryFiles)])
	slices.SortStableFunc(near, func(a, b string) int { return likeness(b) - likeness(a) })
	return fmt.Errorf("no file matches %.200q. Nearest real paths: %s", typed, strings.Join(near[:min(len(near), nearestPaths)], ", "))
}
