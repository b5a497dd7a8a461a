package workspace

import (
	"context"
	"slices"
	"sync"
)

type listingsKey struct{}

type listed struct {
	in  *Mounts
	dir string
}

// ListingOnce gives a context in which Mounts lists no directory twice, which takes a browser long for a large one.
// It is for planning, which changes nothing and whose findings the journal checks again.
func ListingOnce(ctx context.Context) context.Context {
	return context.WithValue(ctx, listingsKey{}, &sync.Map{})
}

// listOnce calls list, unless ctx has its answer.
func listOnce(ctx context.Context, key listed, list func() ([]Entry, error)) ([]Entry, error) {
	known, remembers := ctx.Value(listingsKey{}).(*sync.Map)
	if !remembers {
		return list()
	}
	kept, _ := known.Load(key)
	if entries, found := kept.([]Entry); found {
		return slices.Clone(entries), ctx.Err()
	}
	entries, err := list()
	if err == nil {
		known.Store(key, slices.Clone(entries))
	}
	return entries, err
}
