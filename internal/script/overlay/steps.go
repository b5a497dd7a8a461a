package overlay

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"alcove/internal/workspace"
)

// Action says what a Step does.
type Action int

// A Park takes a file out of another's way, and a later Move takes it on.
const (
	Write Action = iota
	Copy
	Move
	Park
	Delete
	MakeDir
	RemoveDir
)

// Step is one change to the project. Replaces and Origin are paths as they were before any step.
type Step struct {
	Action Action
	Path   string
	// From is where a Move or a Park finds its file.
	From string
	// Origin is the file that is moved or copied, or the directory that a new one stands for.
	Origin string
	// Replaces is the file whose bytes a Write, a Copy or a Delete does away with, if any.
	Replaces string
	Data     []byte
}

// Stamps gives the files that the script has looked at, as they were then.
func (o *Overlay) Stamps() map[string]workspace.Info {
	stamps := map[string]workspace.Info{}
	for _, n := range o.originals {
		if n.stamp != nil && !n.dir {
			stamps[n.origin] = *n.stamp
		}
	}
	return stamps
}

// entry is a node where the script has left it.
type entry struct {
	*node
	path string
	// continues is the project's file that this one is, by a move, a write or neither.
	continues string
}

func gather(dir *node, within string, entries []entry) []entry {
	for _, name := range slices.Sorted(maps.Keys(dir.children)) {
		one := entry{node: dir.children[name], path: path.Join(within, name)}
		entries = gather(one.node, one.path, append(entries, one))
	}
	return entries
}

// match gives each of the project's files to the entry that continues it: itself, else a copy, else what took its path.
func match(entries []entry, isDir map[string]bool) (paths map[string]string) {
	paths = map[string]string{}
	for _, claim := range []func(entry) (origin string, ok bool){
		func(e entry) (string, bool) { return e.origin, !e.copied },
		func(e entry) (string, bool) { return e.origin, e.origin == e.path },
		func(e entry) (string, bool) { return e.origin, true },
		func(e entry) (string, bool) { return e.path, true },
	} {
		for i, one := range entries {
			origin, ok := claim(one)
			if dir, exists := isDir[origin]; ok && exists && !dir && !one.dir && one.continues == "" && paths[origin] == "" {
				entries[i].continues, paths[origin] = origin, one.path
			}
		}
	}
	return paths
}

// Steps gives the net effect of the script on the project, in an order in which nothing is ever overwritten by a move.
// What is deleted goes last, unless its name is needed. The tag makes the names of parked files unique.
func (o *Overlay) Steps(tag string) []Step {
	entries, wasDir := gather(o.project, ".", nil), map[string]bool{}
	for _, n := range o.originals {
		wasDir[n.origin] = n.dir
	}
	goesTo, needed := match(entries, wasDir), map[string]bool{}
	for _, one := range entries {
		if one.dir && wasDir[one.path] {
			goesTo[one.path] = one.path
		} else if one.continues != one.path {
			needed[workspace.Fold(one.path)] = true
		}
	}
	var first, last []Step
	parked := map[string]string{}
	for _, n := range slices.Backward(o.originals) { // a directory after all that it holds
		step, obstacle := Step{Action: Delete, Path: n.origin, Replaces: n.origin}, ""
		if goesTo[n.origin] != n.origin {
			obstacle = outermostNeeded(needed, n.origin)
		}
		if n.dir {
			step = Step{Action: RemoveDir, Path: n.origin}
		}
		switch stays := goesTo[n.origin] != ""; {
		case stays && obstacle != "":
			parked[n.origin] = path.Join(path.Dir(obstacle), fmt.Sprintf("renaming-%s-%d-%.50s", tag, len(parked), path.Base(n.origin)))
			first = append(first, Step{Action: Park, From: n.origin, Path: parked[n.origin]})
		case stays:
		case obstacle != "":
			first = append(first, step)
		default:
			last = append(last, step)
		}
	}
	return slices.Concat(filesFirst(first), arrivals(entries, wasDir, parked), filesFirst(last))
}

func outermostNeeded(needed map[string]bool, name string) (obstacle string) {
	for ; name != "."; name = path.Dir(name) {
		if needed[workspace.Fold(name)] {
			obstacle = name
		}
	}
	return obstacle
}

// filesFirst puts like steps together, which the journal then makes together, and keeps the order of directories.
func filesFirst(steps []Step) []Step {
	slices.SortStableFunc(steps, func(a, b Step) int {
		if a.Action != b.Action || a.Action == RemoveDir {
			return int(a.Action - b.Action)
		}
		return strings.Compare(a.Path, b.Path)
	})
	return steps
}

func arrivals(entries []entry, wasDir map[string]bool, parked map[string]string) []Step {
	var dirs, moves, writes []Step
	for _, one := range entries {
		if one.continues != "" && one.continues != one.path {
			step := Step{Action: Move, Path: one.path, From: one.continues, Origin: one.continues}
			if place, isParked := parked[one.continues]; isParked {
				step.From = place
			}
			moves = append(moves, step)
		}
		switch {
		case one.dir && wasDir[one.path], one.origin == "" && isCache(one.path), one.written && isCache(one.path):
		case one.dir:
			dirs = append(dirs, Step{Action: MakeDir, Path: one.path, Origin: one.origin})
		case one.written:
			writes = append(writes, Step{Action: Write, Path: one.path, Replaces: one.continues, Data: one.data})
		case one.origin != one.continues:
			writes = append(writes, Step{Action: Copy, Path: one.path, Replaces: one.continues, Origin: one.origin})
		}
	}
	return slices.Concat(dirs, moves, writes)
}

// isCache is true of what an interpreter or a test runner leaves behind for itself.
func isCache(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == "__pycache__" || part == ".pytest_cache" })
}
