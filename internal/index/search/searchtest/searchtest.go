// Package searchtest gives tests a searcher that need not be told of changes.
package searchtest

import (
	"context"

	"alcove/internal/index/library"
	"alcove/internal/index/search"
	"alcove/internal/index/statcache"
	"alcove/internal/module"
	"alcove/internal/workspace"
)

// Fresh indexes its folder anew for each call.
type Fresh struct {
	Files workspace.FS
	// Modules has documents searched too. It may be nil.
	Modules module.Caller
}

func (f Fresh) project() *search.Project {
	return search.New(statcache.New(f.Files), search.Options{Documents: library.Options{Modules: f.Modules}})
}

// Walk is search.Project's.
func (f Fresh) Walk(ctx context.Context, dir string) (search.Listing, error) {
	return f.project().Walk(ctx, dir)
}

// Find is search.Project's.
func (f Fresh) Find(ctx context.Context, query search.Query) (search.Found, error) {
	return f.project().Find(ctx, query)
}

// Holding is search.Project's.
func (f Fresh) Holding(ctx context.Context, probe search.Probe) (search.Holdings, error) {
	return f.project().Holding(ctx, probe)
}
