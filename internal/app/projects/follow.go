package projects

import (
	"context"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"alcove/internal/index/indexapi"
	"alcove/internal/workspace"
)

const (
	// The first change of a burst is announced soon, and the rest a few times a second.
	gatherTime = 25 * time.Millisecond
	quietTime  = 200 * time.Millisecond
	// A flood is so many changes in one quiet time. Listing its folders that often would slow it down.
	flood, longestFloodRest = 8, 3 * time.Second
	longestWatchDelay       = time.Minute
	// Past this many paths it is quicker for a listener to look at everything.
	maxEventPaths = 300
)

// watchable is a back end that learns of the changes that others make.
type watchable interface {
	// Watch calls changed until ctx ends, with no paths if anything may have changed. It may take seconds
	// to return. changed must not block.
	Watch(ctx context.Context, changed func(paths []string)) error
}

// fallible is a watchable whose watch can break down after it has started.
type fallible interface{ Watching() bool }

// followed is a back end whose changes go to the index at once, and become files events soon after.
type followed struct {
	workspace.FS
	source *indexapi.Source
	wake   chan struct{}
	heard  atomic.Int64 // counts the changes

	mu       sync.Mutex
	paths    []string
	anything bool
}

// follow announces the changes to a back end until ctx ends.
func (s *Service) follow(ctx context.Context, source *indexapi.Source, files workspace.FS) workspace.FS {
	f := &followed{FS: files, source: source, wake: make(chan struct{}, 1)}
	go func() {
		for f.await(ctx) {
			if paths, due := f.take(); due {
				s.filesChanged(paths)
				f.rest(ctx)
			}
		}
	}()
	if watched, ok := files.(watchable); ok {
		go f.watch(ctx, watched)
	}
	return f
}

// watch may fail. Alcove's own changes are then still announced, and the index checks for the rest.
func (f *followed) watch(ctx context.Context, files watchable) {
	// Starting to observe a large tree keeps the browser as busy as listing it, and then puts all work so far in doubt.
	patience, stop := context.WithTimeout(ctx, longestWatchDelay)
	f.source.AwaitLull(patience)
	stop()
	if err := files.Watch(ctx, f.changed); err != nil || ctx.Err() != nil {
		return
	}
	working := func() bool { return true }
	if mayFail, ok := files.(fallible); ok {
		working = mayFail.Watching
	}
	f.source.Observed(working)
}

func (f *followed) await(ctx context.Context) bool {
	select {
	case <-f.wake:
		pause(ctx, gatherTime)
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// rest follows an announcement, and lasts longer while changes flood in.
func (f *followed) rest(ctx context.Context) {
	for range longestFloodRest / quietTime {
		before := f.heard.Load()
		if pause(ctx, quietTime); f.heard.Load()-before < flood {
			return
		}
	}
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}

func (f *followed) take() (paths []string, due bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.anything {
		paths = f.paths
	}
	due = f.anything || len(f.paths) > 0
	f.paths, f.anything = nil, false
	return paths, due
}

func (f *followed) changed(paths []string) {
	f.source.Changed(paths)
	f.heard.Add(int64(len(paths)))
	f.mu.Lock()
	defer f.mu.Unlock()
	f.anything = f.anything || len(paths) == 0 || slices.Contains(paths, ".")
	for _, path := range paths {
		if f.source.MountedAt != "" {
			path = f.source.MountedAt + "/" + path
		}
		if !f.anything && !workspace.IsSwap(path) && !slices.Contains(f.paths, path) {
			f.paths = append(f.paths, path)
			f.anything = len(f.paths) > maxEventPaths
		}
	}
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

func (f *followed) report(err error, paths ...string) error {
	if err == nil {
		f.changed(paths)
	} else {
		f.source.Changed(paths) // a failure may have left a trace, or been caused by an unseen change
	}
	return err
}

func (f *followed) Write(ctx context.Context, path string, data []byte, mode fs.FileMode) error {
	return f.report(f.FS.Write(ctx, path, data, mode), path)
}

func (f *followed) Mkdir(ctx context.Context, path string, mode fs.FileMode) error {
	return f.report(f.FS.Mkdir(ctx, path, mode), path)
}

func (f *followed) Remove(ctx context.Context, path string) error {
	return f.report(f.FS.Remove(ctx, path), path)
}

func (f *followed) Rename(ctx context.Context, from, to string) error {
	return f.report(f.FS.Rename(ctx, from, to), from, to)
}

func (f *followed) SetTime(ctx context.Context, path string, modified time.Time) error {
	return f.report(f.FS.SetTime(ctx, path, modified), path)
}

// The back end's quicker ways to read are no part of workspace.FS, so they must be passed on by name.

func (f *followed) ReadRange(ctx context.Context, path string, offset int64, length int) ([]byte, error) {
	return workspace.ReadRange(ctx, f.FS, path, offset, length)
}

func (f *followed) StatAll(ctx context.Context, paths []string) ([]workspace.Stamp, error) {
	return workspace.StatAll(ctx, f.FS, paths)
}

func (f *followed) ReadEach(ctx context.Context, paths []string, maxSize int64, visit func(int, workspace.Content) error) error {
	return workspace.ReadEach(ctx, f.FS, paths, maxSize, visit)
}
