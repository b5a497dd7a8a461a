// Package index joins a project's snapshot, its indexed search and its git. It is a module that lives as long as
// the project is open and reads the folders itself. The core calls it through indexapi.
package index

import (
	"context"
	"errors"
	"hash/maphash"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"alcove/internal/index/git/worktree"
	"alcove/internal/index/indexapi"
	"alcove/internal/index/search"
	"alcove/internal/index/statcache"
	"alcove/internal/module"
	"alcove/internal/workspace"
)

// project trusts what it has seen of its folders until its snapshot is told of a change.
type project struct {
	router   *workspace.Mounts
	snapshot *statcache.Snapshot
	search   *search.Project
	git      *worktree.Git
	meter    *meter
	seed     maphash.Seed
	// indexed is set once a search has got through, and overtaken when a recheck came during the first.
	indexed, overtaken atomic.Bool

	mu     sync.Mutex
	mounts []indexapi.Folder
}

// newProject reads nothing until it is asked something.
func newProject(root indexapi.Folder, options search.Options, progress func(done, total int)) *project {
	p := &project{router: workspace.NewMounts(root.Files, root.Path), meter: &meter{report: progress}, seed: maphash.MakeSeed()}
	p.snapshot = statcache.New(p.router)
	p.git = worktree.New(p.snapshot)
	options.Tracked, options.Progress = p.git.Tracked, p.meter.advance
	p.search = search.New(p.snapshot, options)
	return p
}

// mount makes the mounts those given, but for any that has been detached since the call was made.
func (p *project) mount(given []indexapi.Folder, open module.Folders) (err error) {
	var next []indexapi.Folder
	for _, one := range given {
		if one.Files, err = open(one.Location); err == nil {
			next = append(next, one)
		} else if !errors.Is(err, workspace.ErrDetached) {
			return err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	among := func(all []indexapi.Folder, one indexapi.Folder) bool {
		return slices.ContainsFunc(all, func(other indexapi.Folder) bool { return other.Path == one.Path })
	}
	for _, one := range p.mounts {
		if !among(next, one) {
			p.router.Set(one.Path, nil)
			p.snapshot.Changed([]string{one.Path})
		}
	}
	for _, one := range next {
		if p.router.Set(one.Path, one.Files); !among(p.mounts, one) {
			p.snapshot.Changed([]string{one.Path})
		}
	}
	p.mounts = next
	return nil
}

func (p *project) walk(ctx context.Context, dirs indexapi.Dirs) (indexapi.Listing, error) {
	listing, err := p.search.WalkEach(ctx, dirs.Paths)
	if err != nil {
		return indexapi.Listing{}, err
	}
	var digest maphash.Hash
	digest.SetSeed(p.seed)
	for _, paths := range [][]string{listing.Files, {""}, listing.Dirs} {
		for _, path := range paths {
			_, _ = digest.WriteString(path) // it never fails
			_ = digest.WriteByte(0)
		}
	}
	reply := indexapi.Listing{Digest: strconv.FormatUint(digest.Sum64(), 36), Ignored: listing.Ignored, Skipped: listing.Skipped}
	if reply.Digest != dirs.Known {
		reply.Files, reply.Dirs = indexapi.JoinPaths(listing.Files), indexapi.JoinPaths(listing.Dirs)
	}
	return reply, nil
}

func (p *project) find(ctx context.Context, query search.Query) (indexapi.Masked[search.Found], error) {
	found, err := consult(ctx, p, p.search.Find, query)
	return indexapi.Masked[search.Found]{Value: found, Learned: query.Masks.Learned()}, err
}

func (p *project) holding(ctx context.Context, probe indexapi.Probe) (indexapi.Holdings, error) {
	probe.Probe.Paths = indexapi.SplitPaths(probe.Paths)
	holdings, err := consult(ctx, p, p.search.Holding, probe.Probe)
	return indexapi.Holdings{Files: indexapi.JoinHolders(holdings.Files), Skipped: holdings.Skipped}, err
}

// consult runs a search that needs the index, and shows its progress.
func consult[Args, Reply any](ctx context.Context, p *project, run func(context.Context, Args) (Reply, error), args Args) (Reply, error) {
	defer p.meter.begin()()
	if !p.indexed.Load() {
		go func() { _ = p.search.Load(ctx) }() // it fails only when the question is cancelled
	}
	reply, err := run(ctx, args)
	if err != nil {
		return reply, err
	}
	if p.indexed.Store(true); p.overtaken.Swap(false) {
		go func() { _ = p.recheck(context.WithoutCancel(ctx)) }() // the next question meets any failure again
	}
	return reply, nil
}

// recheck searches for what next to no file holds, which checks every file and reads only those that changed.
func (p *project) recheck(ctx context.Context) error {
	if !p.indexed.Load() {
		p.overtaken.Store(p.meter.busy())
		return nil
	}
	defer p.meter.begin()()
	_, err := p.search.Find(ctx, search.Query{Text: "qzjxQ~zqxj", Guarded: true})
	return err
}
