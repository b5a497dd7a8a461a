// Package statcache remembers a folder's listings, sizes and times until it is told that they have changed.
package statcache

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"alcove/internal/workspace"
)

type (
	// Stamp is the outcome of a Stat.
	Stamp = workspace.Stamp
	// File is the outcome of a read.
	File = workspace.Content
)

// Snapshot is a workspace.FS whose List and Stat are remembered. Content never is, nor is any error but
// ErrNotFound. It knows of the changes made through it, and must be told of all others.
type Snapshot struct {
	files workspace.FS
	// forget passes changes on to the back end.
	forget func(paths []string)

	mu      sync.Mutex
	root    *directory
	version uint64
	// recent holds changed paths, oldest first. It is complete after version horizon.
	recent  []change
	horizon uint64
	newest  []dated
}

// New returns a snapshot that knows nothing yet.
func New(files workspace.FS) *Snapshot {
	s := &Snapshot{files: files, forget: func([]string) {}, root: &directory{}}
	if faster, ok := files.(workspace.Rememberer); ok {
		s.files, s.forget = faster.Remembering()
	}
	return s
}

// A listing is shared by all who ask for it while it is being read.
type listing struct {
	done    chan struct{}
	entries []workspace.Entry
	err     error
}

func lasting(err error) bool { return err == nil || errors.Is(err, workspace.ErrNotFound) }

// List implements workspace.FS.
func (s *Snapshot) List(ctx context.Context, dir string) ([]workspace.Entry, error) {
	if !fs.ValidPath(dir) {
		return nil, workspace.ErrOutside
	}
	for ctx.Err() == nil {
		shared, mine := s.listOnce(ctx, dir)
		if !shared.ready() {
			select {
			case <-shared.done:
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
		// Another asker's failure may be its own cancel.
		if mine || lasting(shared.err) {
			return slices.Clone(shared.entries), shared.err
		}
	}
	return nil, ctx.Err()
}

// listOnce reads the listing unless another asker has, or is doing so.
func (s *Snapshot) listOnce(ctx context.Context, dir string) (shared *listing, mine bool) {
	s.mu.Lock()
	node := s.root
	if dir != "." {
		node = node.reach(dir + "/")
	}
	if shared = node.listing; shared != nil {
		s.mu.Unlock()
		return shared, false
	}
	// A change takes this out of the tree, so an answer that the change overtook is not kept.
	shared = &listing{done: make(chan struct{})}
	node.listing = shared
	s.mu.Unlock()

	shared.entries, shared.err = s.files.List(ctx, dir)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !lasting(shared.err) && node.listing == shared {
		node.listing = nil
	}
	close(shared.done)
	return shared, true
}

func (l *listing) ready() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

// Stat implements workspace.FS.
func (s *Snapshot) Stat(ctx context.Context, path string) (workspace.Info, error) {
	stamps := make([]Stamp, 1)
	if len(s.recall([]string{path}, stamps)) == 0 {
		return stamps[0].Info, stamps[0].Err
	}
	claims := s.claim([]string{path})
	info, err := s.files.Stat(ctx, path)
	s.remember(claims[0], path, Stamp{Info: info, Err: err})
	return info, err
}

// StatAll is workspace.StatAll, asking the back end only for what is not remembered.
func (s *Snapshot) StatAll(ctx context.Context, paths []string) ([]Stamp, error) {
	stamps := make([]Stamp, len(paths))
	unknown := s.recall(paths, stamps)
	if len(unknown) == 0 {
		return stamps, ctx.Err()
	}
	asked := make([]string, len(unknown))
	for at, i := range unknown {
		asked[at] = paths[i]
	}
	claims := s.claim(asked)
	found, err := workspace.StatAll(ctx, s.files, asked)
	if err != nil {
		return nil, err
	}
	for at, i := range unknown {
		stamps[i] = found[at]
		s.remember(claims[at], asked[at], found[at])
	}
	return stamps, nil
}

// ReadEach is workspace.ReadEach, and remembers the stamps. visit may call the snapshot.
func (s *Snapshot) ReadEach(ctx context.Context, paths []string, maxSize int64, visit func(i int, file File) error) error {
	claims := s.claim(paths)
	return workspace.ReadEach(ctx, s.files, paths, maxSize, func(i int, file File) error {
		s.remember(claims[i], paths[i], file.Stamp)
		return visit(i, file)
	})
}

// Read implements workspace.FS.
func (s *Snapshot) Read(ctx context.Context, path string) ([]byte, error) {
	return s.files.Read(ctx, path)
}

// ReadRange implements workspace.RangeReader.
func (s *Snapshot) ReadRange(ctx context.Context, path string, offset int64, length int) ([]byte, error) {
	return workspace.ReadRange(ctx, s.files, path, offset, length)
}

// Write implements workspace.FS.
func (s *Snapshot) Write(ctx context.Context, path string, data []byte, mode fs.FileMode) error {
	defer s.Changed([]string{path})
	return s.files.Write(ctx, path, data, mode)
}

// Mkdir implements workspace.FS.
func (s *Snapshot) Mkdir(ctx context.Context, path string, mode fs.FileMode) error {
	defer s.Changed([]string{path})
	return s.files.Mkdir(ctx, path, mode)
}

// Remove implements workspace.FS.
func (s *Snapshot) Remove(ctx context.Context, path string) error {
	defer s.Changed([]string{path})
	return s.files.Remove(ctx, path)
}

// Rename implements workspace.FS.
func (s *Snapshot) Rename(ctx context.Context, from, to string) error {
	defer s.Changed([]string{from, to})
	return s.files.Rename(ctx, from, to)
}

// SetTime implements workspace.FS.
func (s *Snapshot) SetTime(ctx context.Context, path string, modified time.Time) error {
	defer s.Changed([]string{path})
	return s.files.SetTime(ctx, path, modified)
}

// Unwrap gives the back end, so that workspace.SplitMount and its kin see the mounts in it.
func (s *Snapshot) Unwrap() workspace.FS { return s.files }
