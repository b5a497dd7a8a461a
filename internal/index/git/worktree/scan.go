package worktree

import (
	"context"
	"errors"
	"sort"
	"strings"
	"sync"

	"alcove/internal/index/git/indexfile"
	"alcove/internal/index/ignore"
	"alcove/internal/index/statcache"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

const (
	ignoreFile     = ".gitignore"
	attributesFile = ".gitattributes"
	// scanWidth is how many directories are read at once.
	scanWidth = 32
)

// A slot is an index entry under the spelling by which it is matched with the disk.
type slot struct {
	key   string
	entry *indexfile.Entry
}

// A place is a directory to scan, with what it inherits.
type place struct {
	dir string
	// prefix is the directory's key with a final slash, or "" at the root.
	prefix     string
	slots      []slot
	rules      *ignore.Rules
	attributes attributes
	// ignored is set where only tracked files matter.
	ignored bool
}

// scanner compares the working tree with the index, a goroutine for each directory.
type scanner struct {
	*stage
	snap    *statcache.Snapshot
	pacer   *pace.Pacer
	permits chan struct{}
	running sync.WaitGroup
	fail    context.CancelCauseFunc
}

// scan looks again at the stale parts of an earlier result, which may be nil and is not changed.
func scan(ctx context.Context, snap *statcache.Snapshot, staged *stage, earlier *folder, pacer *pace.Pacer) (*folder, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	s := &scanner{stage: staged, snap: snap, pacer: pacer, permits: make(chan struct{}, scanWidth), fail: fail}
	root := s.start(ctx, ".", earlier, place{
		dir: ".", slots: staged.slots, attributes: builtInAttributes,
		rules: (*ignore.Rules)(nil).With(".", []byte(staged.key(staged.excludes))),
	})
	s.running.Wait()
	return root, context.Cause(ctx)
}

func (s *scanner) start(ctx context.Context, name string, earlier *folder, at place) *folder {
	if earlier != nil && !earlier.stale {
		return earlier
	}
	v := &visit{scanner: s, place: at, earlier: earlier, result: &folder{name: name}}
	s.running.Go(func() {
		s.permits <- struct{}{}
		defer func() { <-s.permits }()
		if err := v.run(ctx); err != nil {
			s.fail(err)
		}
	})
	return v.result
}

// visit is the scan of one directory.
type visit struct {
	*scanner
	place
	earlier, result *folder
	// tracked holds the index's names in this directory, in order, and byKey finds them.
	tracked []trackedName
	byKey   map[string]int
}

// A trackedName is a name that the index holds as a file, as a directory or, in a conflict, as both.
type trackedName struct {
	files, below []slot
	// listed is the zero value when the directory has no such name.
	listed workspace.Entry
}

func (v *visit) run(ctx context.Context) error {
	if err := v.pacer.Breathe(ctx); err != nil {
		return err
	}
	listing, err := v.snap.List(ctx, v.dir)
	if err != nil && (v.dir == "." || workspace.Fatal(ctx, err) != nil) {
		return err
	}
	if err != nil && !isAbsent(err) {
		v.note(finding{path: v.dir + "/", doubt: doubtUnreadable})
		return nil
	}
	if err := v.pacer.Breathe(ctx); err != nil {
		return err
	}
	if v.dir != "." && len(v.slots) == 0 && isRepository(ctx, v.snap, v.dir, listing) {
		v.note(finding{path: v.dir + "/", code: untracked})
		return nil
	}
	v.groupTracked()
	if err := v.readRules(ctx, listing); err != nil {
		return err
	}
	for i, entry := range listing {
		if i%1024 == 1023 && v.pacer.Breathe(ctx) != nil {
			return ctx.Err()
		}
		if entry.Name != ".git" {
			v.sortListed(ctx, entry)
		}
	}
	return v.checkTracked(ctx)
}

func (v *visit) note(found finding) { v.result.findings = append(v.result.findings, found) }

func (v *visit) groupTracked() {
	v.byKey = map[string]int{}
	for rest := v.slots; len(rest) > 0; {
		first := rest[0].key
		name, _, isDir := strings.Cut(first[len(v.prefix):], "/")
		at, known := v.byKey[name]
		if !known {
			at, v.byKey[name] = len(v.tracked), len(v.tracked)
			v.tracked = append(v.tracked, trackedName{})
		}
		n := 1
		if isDir {
			prefix := first[:len(v.prefix)+len(name)+1]
			n = sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].key, prefix) })
			v.tracked[at].below = rest[:n]
		} else {
			for n < len(rest) && rest[n].key == first {
				n++
			}
			v.tracked[at].files = rest[:n]
		}
		rest = rest[n:]
	}
}

func (v *visit) readRules(ctx context.Context, listing []workspace.Entry) error {
	dir := v.key(v.dir)
	if content := v.ruleFile(ctx, listing, ignoreFile); content != nil {
		v.rules = v.rules.With(dir, []byte(v.key(string(content))))
	}
	if content := v.ruleFile(ctx, listing, attributesFile); content != nil {
		v.attributes = v.attributes.with(dir, content, v.key)
	}
	return ctx.Err()
}

// ruleFile falls back on the index as git does: for attributes always, for ignore rules in a sparse checkout.
func (v *visit) ruleFile(ctx context.Context, listing []workspace.Entry, name string) (content []byte) {
	var err error
	if lists(listing, name, workspace.File) {
		content, err = v.snap.Read(ctx, join(v.dir, name))
	} else if at, known := v.byKey[name]; known && len(v.tracked[at].files) > 0 {
		if entry := v.tracked[at].files[0].entry; entry.SkipWorktree || name == attributesFile {
			content, err = v.blob(ctx, entry.ID)
		}
	}
	if err != nil && !isAbsent(err) {
		v.note(finding{path: join(v.dir, name), doubt: doubtUnreadable})
	}
	return content
}

// sortListed pairs a listed name with the index, and enters it or notes it as untracked.
func (v *visit) sortListed(ctx context.Context, entry workspace.Entry) {
	key, isDir := v.key(entry.Name), entry.Kind == workspace.Dir
	var tracked trackedName
	if at, known := v.byKey[key]; known {
		v.tracked[at].listed = entry
		tracked = v.tracked[at]
	}
	if len(tracked.files) > 0 && (!isDir || tracked.files[0].entry.Mode == indexfile.ModeSubmodule) {
		return
	}
	ignored := v.ignored || v.rules.Match(v.prefix+key, isDir) == ignore.Ignored
	switch path := join(v.dir, entry.Name); {
	case isDir && (!ignored || len(tracked.below) > 0):
		v.result.adopt(v.start(ctx, entry.Name, v.earlier.child(entry.Name), place{
			dir: path, prefix: v.prefix + key + "/", slots: tracked.below,
			rules: v.rules, attributes: v.attributes, ignored: ignored,
		}))
	case !ignored:
		v.note(finding{path: v.compose(path), code: untracked})
	}
}

func lists(listing []workspace.Entry, name string, kind workspace.Kind) bool {
	at := sort.Search(len(listing), func(i int) bool { return listing[i].Name >= name })
	return at < len(listing) && listing[at] == workspace.Entry{Name: name, Kind: kind}
}

// isRepository is git's test for a nested repository, except that a .git file's target is taken on trust.
func isRepository(ctx context.Context, files workspace.FS, dir string, listing []workspace.Entry) bool {
	if lists(listing, ".git", workspace.File) {
		start, err := workspace.ReadRange(ctx, files, dir+"/.git", 0, len("gitdir: "))
		return err == nil && string(start) == "gitdir: "
	}
	if !lists(listing, ".git", workspace.Dir) {
		return false
	}
	inside, err := files.List(ctx, dir+"/.git")
	return err == nil && lists(inside, "HEAD", workspace.File) &&
		lists(inside, "objects", workspace.Dir) && lists(inside, "refs", workspace.Dir)
}

func isAbsent(err error) bool {
	return errors.Is(err, workspace.ErrNotFound) || errors.Is(err, workspace.ErrNotDir)
}
