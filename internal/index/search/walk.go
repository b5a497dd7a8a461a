package search

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/index/ignore"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

// maxDepth ends a walk through a loop of links that the back end shows as directories.
const maxDepth = 64

// ErrGit is the answer to a walk of .git or anything in it.
var ErrGit = errors.New("the .git directory is not listed or searched; use a path outside it")

// Listing is what lies below a directory. Paths are sorted and relative to the project's root.
type Listing struct {
	Files   []string
	Dirs    []string
	Ignored int // an ignored directory counts as one
	Skipped Skipped
}

// Walk lists all below dir ("" or "." for the root) that is not ignored. Naming a path overrides the rules:
// a file lists itself, and a directory that is ignored, or holds only ignored files, is listed in full.
func (p *Project) Walk(ctx context.Context, dir string) (Listing, error) {
	return p.walkFollowed(ctx, dir, nil)
}

func (p *Project) walkFollowed(ctx context.Context, dir string, follow follower) (Listing, error) {
	dir = path.Clean(dir)
	if workspace.IsGit(dir) {
		return Listing{}, ErrGit
	}
	info, err := p.files.Stat(ctx, dir)
	if err != nil {
		return Listing{}, fmt.Errorf("%s: %w", dir, err)
	}
	if info.Kind != workspace.Dir {
		return Listing{Files: []string{dir}, Skipped: Skipped{}}, nil
	}
	return p.index.list(ctx, dir, follow)
}

// list is Walk for a directory. It takes the directories that known holds from there, and adds the others.
func (p *Project) list(ctx context.Context, dir string, known map[string]*filtered, follow follower) (Listing, error) {
	start, err := p.descend(ctx, dir)
	if err != nil {
		return Listing{}, err
	}
	listing, err := p.walk(ctx, start, known, follow)
	if err == nil && dir != "." && listing.Ignored > 0 && !slices.ContainsFunc(listing.Files, isContent) {
		return p.walk(ctx, directory{path: dir, unruled: true}, map[string]*filtered{}, follow)
	}
	return listing, err
}

// WalkEach joins the walks of several directories, in the order given. Any but the first that cannot be
// read is named and left out.
func (p *Project) WalkEach(ctx context.Context, dirs []string) (Listing, error) {
	return p.walkEach(ctx, dirs, nil)
}

func (p *Project) walkEach(ctx context.Context, dirs []string, follow follower) (Listing, error) {
	all := Listing{Skipped: Skipped{}}
	for i, dir := range dirs {
		one, err := p.walkFollowed(ctx, dir, follow)
		if err != nil && i > 0 && !isFatal(err) {
			all.Skipped.add(Unreadable, dir)
			continue
		}
		if err != nil {
			return Listing{}, err
		}
		all.Files, all.Dirs = append(all.Files, one.Files...), append(all.Dirs, one.Dirs...)
		all.Ignored, all.Skipped = all.Ignored+one.Ignored, merge(all.Skipped, one.Skipped)
	}
	return all, nil
}

// isContent is false for the files that only keep an otherwise ignored directory in git.
func isContent(file string) bool {
	return !slices.Contains([]string{ignoreFile, ".gitkeep", ".keep"}, path.Base(file))
}

// descend gathers the rules of the directories above dir.
func (p *Project) descend(ctx context.Context, dir string) (directory, error) {
	mount, within := workspace.SplitMount(p.files, dir)
	current := directory{path: path.Clean(mount)} // the project's rules do not reach into a mount
	if within == "." {
		return current, nil
	}
	for name := range strings.SplitSeq(within, "/") {
		parent := p.open(ctx, current)
		if isFatal(parent.err) {
			return current, parent.err
		}
		current = directory{path: path.Join(parent.path, name), rules: parent.rules, repo: parent.repo}
		if current.rules.Match(current.path, true) == ignore.Ignored {
			return directory{path: dir, unruled: true}, nil
		}
	}
	return current, nil
}

// walker is one walk in progress. Only the listing of directories runs on other goroutines.
type walker struct {
	Listing
	known   map[string]*filtered
	waiting []directory
	follow  follower // may be nil
	pacer   *pace.Pacer
}

func (p *Project) walk(ctx context.Context, start directory, known map[string]*filtered, follow follower) (Listing, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w := walker{Listing: Listing{Skipped: Skipped{}}, known: known, follow: follow, pacer: new(pace.Pacer)}
	w.enter(start)
	results := make(chan opened, inFlight)
	for running := 0; running > 0 || len(w.waiting) > 0; running-- {
		for ; running < inFlight && len(w.waiting) > 0; running++ {
			next := w.waiting[0]
			w.waiting = w.waiting[1:]
			go func() { results <- p.open(ctx, next) }()
		}
		dir, err := receive(ctx, results)
		if err == nil {
			err = w.take(ctx, dir)
		}
		if err != nil {
			return Listing{}, err
		}
	}
	w.gather(start.path)
	slices.Sort(w.Dirs)
	return Listing{w.Files, w.Dirs, w.Ignored, merge(Skipped{}, w.Skipped)}, nil
}

func receive[T any](ctx context.Context, from <-chan T) (value T, err error) {
	select {
	case value = <-from:
	case <-ctx.Done():
	}
	return value, ctx.Err()
}

// enter queues the directories from dir down that are not known.
func (w *walker) enter(dir directory) {
	known := w.known[dir.path]
	if known == nil {
		w.waiting = append(w.waiting, dir)
		return
	}
	for _, child := range known.dirs {
		w.enter(child)
	}
}

func (w *walker) take(ctx context.Context, dir opened) error {
	if dir.err != nil {
		if dir.depth == 0 || isFatal(dir.err) {
			return fmt.Errorf("%s: %w", dir.path, dir.err)
		}
		w.known[dir.path] = &filtered{skipped: Skipped{Unreadable: {dir.path}}, unlisted: true, flawed: true}
		return nil
	}
	result, err := filterEntries(ctx, dir, w.pacer)
	if err != nil {
		return err
	}
	w.known[dir.path] = result
	w.enter(dir.directory)
	if w.follow != nil {
		w.follow(result.files)
	}
	return nil
}

// gather adds up the directories from dir down. It meets the files in order, which spares sorting them all.
func (w *walker) gather(dir string) {
	one := w.known[dir]
	w.Ignored += one.ignored
	for reason, paths := range one.skipped {
		w.Skipped.add(reason, paths...)
	}
	files := one.files
	for _, child := range one.dirs {
		before, _ := slices.BinarySearch(files, child.path+"/")
		w.Files, files = append(w.Files, files[:before]...), files[before:]
		if !w.known[child.path].unlisted {
			w.Dirs = append(w.Dirs, child.path)
		}
		w.gather(child.path)
	}
	w.Files = append(w.Files, files...)
}
