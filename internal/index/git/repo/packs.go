package repo

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

const (
	blockBudget = 16 << 20
	baseBudget  = 24 << 20
)

// packSet is the packs of a repository, and the caches that they share.
type packSet struct {
	dir      string
	hashSize int
	pacer    *pace.Pacer
	objects  atomic.Uint64 // in the packs opened so far

	mu     sync.Mutex
	listed bool
	packs  []*pack // the last to have an object comes first
	blocks blocks
	bases  cache
}

func newPackSet(files workspace.FS, dir string, hashSize int, pacer *pace.Pacer) *packSet {
	return &packSet{
		dir: dir, hashSize: hashSize, pacer: pacer,
		blocks: blocks{files, cache{budget: blockBudget}}, bases: cache{budget: baseBudget},
	}
}

func (s *packSet) rescan(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.list(ctx)
}

func (s *packSet) list(ctx context.Context) error {
	entries, err := listNow(ctx, s.blocks.files, s.dir)
	if err != nil && !absent(err) {
		return err
	}
	known := map[string]*pack{}
	for _, p := range s.packs {
		known[p.file] = p
	}
	s.packs, s.listed = nil, true
	for _, entry := range entries {
		name, isIndex := strings.CutSuffix(s.dir+"/"+entry.Name, ".idx")
		if !isIndex || strings.HasPrefix(entry.Name, ".") {
			continue
		}
		p := known[name+".pack"]
		if p == nil {
			p = &pack{set: s, file: name + ".pack", index: packIndex{blocks: &s.blocks, file: name + ".idx", hashSize: s.hashSize}}
		}
		s.packs = append(s.packs, p)
	}
	return nil
}

// read gives an object and the pack it is in, or workspace.ErrNotFound. A pack that is gone or damaged does not
// hide a good copy in another.
func (s *packSet) read(ctx context.Context, id ID) (Object, string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.listed {
		if err := s.list(ctx); err != nil {
			return Object{}, "", err
		}
	}
	failure := workspace.ErrNotFound
	for i, p := range s.packs {
		switch object, err := p.read(ctx, id); {
		case err == nil:
			copy(s.packs[1:], s.packs[:i])
			s.packs[0] = p
			s.countObjects()
			return object, p.file, nil
		case errors.Is(err, ErrDamaged):
			failure = err
		case !absent(err):
			return Object{}, "", err
		}
	}
	if s.countObjects(); !absent(failure) {
		// Forget the damage, so that a repair is seen.
		s.packs, s.listed = nil, false
		s.blocks.clear()
		s.bases.clear()
	}
	return Object{}, "", failure
}

func (s *packSet) countObjects() {
	var total int64
	for _, p := range s.packs {
		if p.index.fanout != nil {
			total += p.index.count()
		}
	}
	s.objects.Store(uint64(total))
}

func (s *packSet) withPrefix(ctx context.Context, digits string) (ids []ID, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.list(ctx); err != nil {
		return nil, err
	}
	for _, p := range s.packs {
		found, err := p.index.withPrefix(ctx, digits)
		if err != nil && !absent(err) {
			return nil, err
		}
		ids = append(ids, found...)
	}
	return ids, nil
}
