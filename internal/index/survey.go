// Package index joins a project's snapshot, its indexed search and its git. It runs in the process
// natively, and as a module in the tab; package ask is how the core talks to it.
package index

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"alcove/internal/index/git/worktree"
	"alcove/internal/index/indexapi"
	"alcove/internal/index/search"
	"alcove/internal/index/statcache"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

// Options say what a survey has to work with.
type Options struct {
	// Store keeps this project's index between visits. It may be nil.
	Store store.Store
	// Scratch is as for search.Options. It may be nil.
	Scratch search.Scratch
	// Progress is as for indexapi.Opener.
	Progress func(done, total int)
}

// Survey implements indexapi.Surveyor. It trusts what it has seen until Changed says otherwise.
type Survey struct {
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

// New reads nothing until it is asked something.
func New(root indexapi.Folder, options Options) *Survey {
	s := &Survey{router: workspace.NewMounts(root.Files, root.Path), meter: &meter{report: options.Progress}, seed: maphash.MakeSeed()}
	s.snapshot = statcache.New(s.router)
	s.git = worktree.New(s.snapshot)
	s.search = search.NewIndexed(s.snapshot, search.Options{
		Store: options.Store, Key: "index", Scratch: options.Scratch, Tracked: s.git.Tracked, Progress: s.meter.advance,
	})
	return s
}

// Changed implements indexapi.Surveyor.
func (s *Survey) Changed(paths []string) { s.snapshot.Changed(paths) }

// Flush stores the index now.
func (s *Survey) Flush(ctx context.Context) error { return s.search.Flush(ctx) }

// Ask implements indexapi.Surveyor.
func (s *Survey) Ask(ctx context.Context, question indexapi.Question) (answer indexapi.Answer, err error) {
	s.mount(question.Mounts)
	if err := s.snapshot.CheckNewest(ctx); err != nil {
		return answer, err
	}
	switch question.Kind {
	case indexapi.Walk:
		return s.walk(ctx, question)
	case indexapi.Find, indexapi.Holding:
		return s.consultIndex(ctx, question)
	case indexapi.Recheck:
		err = s.recheck(ctx)
	case indexapi.Summary:
		answer.Summary, err = s.git.Summary(ctx)
	case indexapi.Run:
		var text string
		text, err = s.git.Run(ctx, question.Git)
		answer.Content = []byte(text)
	case indexapi.HeadFile:
		answer.Content, answer.Exists, err = s.git.HeadFile(ctx, question.Git.Path)
	default:
		err = fmt.Errorf("the survey module does not know question %d; reload the page", question.Kind)
	}
	return answer, err
}

// mount makes the mounts those given.
func (s *Survey) mount(next []indexapi.Folder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	among := func(all []indexapi.Folder, one indexapi.Folder) bool {
		return slices.ContainsFunc(all, func(other indexapi.Folder) bool { return other.Path == one.Path })
	}
	for _, one := range s.mounts {
		if !among(next, one) {
			s.router.Set(one.Path, nil)
			s.Changed([]string{one.Path})
		}
	}
	for _, one := range next {
		if s.router.Set(one.Path, one.Files); !among(s.mounts, one) {
			s.Changed([]string{one.Path})
		}
	}
	s.mounts = next
}

func (s *Survey) walk(ctx context.Context, question indexapi.Question) (indexapi.Answer, error) {
	listing, err := s.search.WalkEach(ctx, question.Paths)
	if err != nil {
		return indexapi.Answer{}, err
	}
	var digest maphash.Hash
	digest.SetSeed(s.seed)
	for _, paths := range [][]string{listing.Files, {""}, listing.Dirs} {
		for _, path := range paths {
			_, _ = digest.WriteString(path) // it never fails
			_ = digest.WriteByte(0)
		}
	}
	answer := indexapi.Answer{Listing: listing, Digest: strconv.FormatUint(digest.Sum64(), 36)}
	if answer.Digest == question.Known {
		answer.Listing.Files, answer.Listing.Dirs = nil, nil
	}
	return answer, nil
}

func (s *Survey) consultIndex(ctx context.Context, question indexapi.Question) (answer indexapi.Answer, err error) {
	defer s.meter.begin()()
	if !s.indexed.Load() {
		go func() { _ = s.search.Load(ctx) }() // it fails only when the question is cancelled
	}
	if question.Kind == indexapi.Find {
		answer.Found, err = s.search.Find(ctx, question.Query)
	} else {
		answer.Holdings, err = s.search.Holding(ctx, question.Probe)
	}
	if err != nil {
		return answer, err
	}
	if s.indexed.Store(true); s.overtaken.Swap(false) {
		go func() { _ = s.recheck(context.WithoutCancel(ctx)) }() // the next question meets any failure again
	}
	return answer, nil
}

// recheck searches for what next to no file holds, which checks every file and reads only those that changed.
func (s *Survey) recheck(ctx context.Context) error {
	if !s.indexed.Load() {
		s.overtaken.Store(s.meter.busy())
		return nil
	}
	defer s.meter.begin()()
	_, err := s.search.Find(ctx, search.Query{Text: "qzjxQ~zqxj", Guarded: true})
	return err
}
