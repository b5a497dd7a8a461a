package search

import (
	"cmp"
	"container/list"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"alcove/internal/index/library"
	"alcove/internal/index/search/trigram"
	"alcove/internal/index/statcache"
	"alcove/internal/platform/pace"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

// Options shape an indexed project. Each may be left out.
type Options struct {
	// Store keeps the index between visits, below Key, which is a key of that store and names the folder.
	Store store.Store
	Key   string
	// Budget is the bytes of memory for the index and cached text together. Past it, only text is dropped.
	Budget int64
	// Scratch takes the text that is dropped. It is first written to when the budget is spent.
	Scratch Scratch
	// Tracked lists what git tracks in the repository at repoDir, sorted and relative to it.
	Tracked func(ctx context.Context, repoDir string) ([]string, error)
	// Progress counts the files being indexed or checked. Its last call has done equal to total, even after a failure.
	Progress func(done, total int)
	// Documents has them searched too, if it has Modules.
	Documents library.Options
}

// defaultBudget leaves a tab that searches Go's own source below 400 MB.
const defaultBudget = 48 << 20

// New returns a searcher that remembers what it has read until the snapshot says that it changed.
func New(snap *statcache.Snapshot, options Options) *Project {
	options.Budget = cmp.Or(options.Budget, defaultBudget)
	p := &Project{files: snap, tracked: options.Tracked}
	if options.Documents.Modules != nil {
		p.library = library.New(snap, options.Documents, prepare)
	}
	p.index = &index{
		Options: options, snap: snap, turn: pace.NewTurn(), storing: pace.NewTurn(),
		listings: listings{project: p, snap: snap, turn: pace.NewTurn(), walks: map[string]*walked{}},
		entries:  map[string]*entry{}, secrets: map[string]bool{}, epoch: 1, overflow: overflow{file: options.Scratch},
	}
	return p
}

// index keeps a signature of every text file, and as many texts as its budget allows.
type index struct {
	Options
	snap     *statcache.Snapshot
	listings listings
	// present is the root's newest listing, until the entries that it lacks have been dropped.
	present atomic.Pointer[[]string]

	secretsMu sync.Mutex
	secrets   map[string]bool
	judged    atomic.Pointer[judged]

	judging atomic.Bool // see judgeSoon

	storing  pace.Turn // guards unstored
	unstored [shardCount]bool

	// turn guards the rest. A scan holds it throughout, so that a second one waits instead of reading too.
	turn     pace.Turn
	entries  map[string]*entry
	order    []*entry // as the last wide scan met them, which spares the next its look-ups
	version  uint64   // of the snapshot, when its changes were last taken in
	epoch    int      // grows whenever anything may have changed
	scans    int
	cached   list.List // of the entries with content, the longest unused first
	bytes    int64
	overflow overflow
	signer   trigram.Signer
	loaded   bool
	dirty    [shardCount]bool
	timer    *time.Timer
}

func (x *index) list(ctx context.Context, dir string, follow follower) (Listing, error) {
	kept, fresh, err := x.listings.list(ctx, dir, follow)
	if err != nil {
		return Listing{}, err
	}
	if fresh && dir == "." {
		x.present.Store(&kept.Files)
	}
	return Listing{slices.Clone(kept.Files), slices.Clone(kept.Dirs), kept.Ignored, merge(Skipped{}, kept.Skipped)}, nil
}

type judged struct {
	paths  []string
	secret []bool
}

// secretAmong tells of each path whether it is secret. Neither slice may be changed afterwards: it keeps its last
// answer, as most searches ask about the same list.
func (x *index) secretAmong(paths []string) []bool {
	last := x.judged.Load()
	if last == nil || !slices.Equal(last.paths, paths) {
		last = &judged{paths, make([]bool, len(paths))}
		for i, path := range paths {
			last.secret[i] = x.isSecret(path)
		}
		x.judged.Store(last)
	}
	return last.secret
}

// maxVerdicts bounds the remembered answers of isSecret.
const maxVerdicts = 1 << 20

// isSecret remembers, as judging every name anew would take longer than a search.
func (x *index) isSecret(path string) bool {
	x.secretsMu.Lock()
	defer x.secretsMu.Unlock()
	secret, known := x.secrets[path]
	if !known {
		if len(x.secrets) == maxVerdicts {
			clear(x.secrets)
		}
		secret = workspace.IsSecret(path)
		x.secrets[path] = secret
	}
	return secret
}

// catchUp drops the entries that the snapshot names as changed.
func (x *index) catchUp() {
	version := x.snap.Version()
	changed, everything := x.snap.Since(x.version)
	x.version = version
	if everything {
		x.epoch++
	}
	others := map[string]bool{} // directories, new files, or other spellings
	for _, name := range changed {
		if known := x.entries[name]; known != nil {
			x.drop(known)
		} else if !workspace.IsGit(name) {
			others[strings.ToLower(name)] = true
		}
	}
	if len(others) == 0 {
		return
	}
	var lengths [256]bool // spares most look-ups
	for name := range others {
		lengths[byte(len(name))] = true
	}
	for name, one := range x.entries {
		for lower := strings.ToLower(name); lower != ""; lower = lower[:max(strings.LastIndexByte(lower, '/'), 0)] {
			if lengths[byte(len(lower))] && others[lower] {
				x.drop(one)
				break
			}
		}
	}
}

// prune drops the entries of files that went while nobody was watching.
func (x *index) prune() {
	present := x.present.Swap(nil)
	if present == nil {
		return
	}
	for name, one := range x.entries {
		if one.checked == x.epoch || isMounted(name) {
			continue
		}
		if _, listed := slices.BinarySearch(*present, name); !listed {
			x.drop(one)
		}
	}
}

// isMounted is true of the paths in an attached folder, whose name may mean another folder on the next visit.
func isMounted(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return strings.HasSuffix(first, ":")
}
