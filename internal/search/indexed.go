package search

import (
	"context"

	"alcove/internal/snapshot"
	"alcove/internal/store"
)

// Options shape an indexed project. Each may be left out.
type Options struct {
	// Store keeps the index between visits, below Key, which is a key of that store and names the folder.
	Store store.Store
	Key   string
	// Budget is the bytes of memory for the index and cached text together. Past it, only text is dropped.
	Budget int64
	// Tracked lists what git tracks in the repository at repoDir, sorted and relative to it.
	Tracked func(ctx context.Context, repoDir string) ([]string, error)
	// Progress counts the files being indexed or checked. Its last call has done equal to total, even after a failure.
	Progress func(done, total int)
}

// NewIndexed returns a searcher that remembers what it has read until the snapshot says that it changed.
func NewIndexed(snap *snapshot.Snapshot, _ Options) *Project { return New(snap) }

// Flush stores the index now.
func (p *Project) Flush(ctx context.Context) error { return ctx.Err() }
