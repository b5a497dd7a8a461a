package tool

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"alcove/internal/workspace"
)

// A route is where one of many files goes.
type route struct{ from, to string }

// landscape knows the names that are taken around the targets of a job, in any spelling. It lists each directory once.
type landscape struct {
	files  workspace.FS
	listed map[string]bool
	// taken has what is on disk and the directories that the job will make, by their folded paths.
	taken map[string][]workspace.Entry
}

func (l *landscape) list(ctx context.Context, dir string) error {
	if l.listed[dir] {
		return nil
	}
	entries, err := l.files.List(ctx, dir)
	if err != nil && !errors.Is(err, workspace.ErrNotFound) {
		return fmt.Errorf("%s: %w", dir, err)
	}
	l.listed[dir] = true
	for _, entry := range entries {
		l.add(dir, entry)
	}
	return nil
}

func (l *landscape) add(dir string, entry workspace.Entry) {
	key := dir + "/" + workspace.Fold(entry.Name)
	l.taken[key] = append(l.taken[key], entry)
}

// at gives the entries of a directory that some disk would take a name for.
func (l *landscape) at(ctx context.Context, dir, name string) ([]workspace.Entry, error) {
	err := l.list(ctx, dir)
	return l.taken[dir+"/"+workspace.Fold(name)], err
}

// directory spells one as the disk does, or as the first file that goes there did. Obstacle is a file in its way.
func (l *landscape) directory(ctx context.Context, dir string) (spelled, obstacle string, err error) {
	if _, within := workspace.SplitMount(l.files, dir); within == "." || l.listed[dir] {
		return dir, "", nil
	}
	parent, obstacle, err := l.directory(ctx, path.Dir(dir))
	if err != nil || obstacle != "" {
		return "", obstacle, err
	}
	chosen := workspace.Entry{Name: path.Base(dir), Kind: workspace.Dir}
	alike, err := l.at(ctx, parent, chosen.Name)
	if len(alike) == 0 {
		l.add(parent, chosen)
	}
	for i, entry := range alike {
		if i == 0 || entry.Name == path.Base(dir) {
			chosen = entry
		}
	}
	if spelled = path.Join(parent, chosen.Name); chosen.Kind != workspace.Dir {
		return "", spelled, err
	}
	return spelled, "", err
}

// settleRoutes gives each target the spelling of the directories that are there, and names every clash. Names that
// differ only in case clash too, since the folder may be on a disk that cannot tell them apart.
func (e *Env) settleRoutes(ctx context.Context, routes []route, moving bool) (clashes []string, err error) {
	land := landscape{files: e.Files, listed: map[string]bool{}, taken: map[string][]workspace.Entry{}}
	obstacles := make([]string, len(routes))
	for i, one := range routes {
		var dir string
		if dir, obstacles[i], err = land.directory(ctx, path.Dir(one.to)); err != nil {
			return nil, err
		}
		if obstacles[i] == "" {
			routes[i].to = path.Join(dir, path.Base(one.to))
		}
	}
	rivals := map[string][]string{}
	for _, one := range routes {
		rivals[workspace.Fold(one.to)] = append(rivals[workspace.Fold(one.to)], one.from)
	}
	for i, one := range routes {
		if obstacles[i] != "" {
			clashes = append(clashes, fmt.Sprintf("%s cannot go to %s, since %s is no directory", one.from, one.to, obstacles[i]))
			continue
		}
		if one.to == one.from {
			continue
		}
		alike, err := land.at(ctx, path.Dir(one.to), path.Base(one.to))
		if err != nil {
			return nil, err
		}
		var occupant string
		for _, entry := range alike {
			if name := path.Join(path.Dir(one.to), entry.Name); name != one.from || !moving {
				occupant = name
			}
		}
		if sources := rivals[workspace.Fold(one.to)]; occupant != "" {
			clashes = append(clashes, fmt.Sprintf("%s cannot go to %s, since %s exists", one.from, one.to, occupant))
		} else if len(sources) > 1 && sources[0] == one.from {
			clashes = append(clashes, fmt.Sprintf("%s would share the name %s", Some(sources, namesRoom), one.to))
		}
	}
	return clashes, nil
}

func clashError(clashes []string, room int) error {
	var lines strings.Builder
	for i, clash := range clashes {
		if lines.Len()+len(clash) > room && i > 0 {
			fmt.Fprintf(&lines, "\nand %d more", len(clashes)-i)
			break
		}
		lines.WriteString("\n" + clash)
	}
	return fmt.Errorf("nothing was changed, because names clash and nothing is ever overwritten:%s\n"+
		"Narrow the glob, or make the names differ with placeholders in to, as in new/{path}, new/{folder}-{name} or new/{stem}-{n}.{ext}", lines.String())
}
