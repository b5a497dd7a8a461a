// Package preview shows a folder as it would be after some changes, and makes none of them.
package preview

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// Folder is a workspace.FS that can only be read. Stage must not run beside its other methods.
type Folder struct {
	base  workspace.FS
	nodes map[string]node
	// names has, by directory, those of its entries that have a node.
	names map[string][]string
	// dirs are known to be in base.
	dirs map[string]bool
}

// node is what a change has left at a path. A directory that has one is new, so base has nothing in it.
type node struct {
	gone bool
	// origin is the file of base that was moved or copied here. Without one, info and data say what is here.
	origin string
	info   workspace.Info
	data   []byte
}

// Of shows base as it is, until something is staged.
func Of(base workspace.FS) *Folder {
	return &Folder{base: base, nodes: map[string]node{}, names: map[string][]string{}, dirs: map[string]bool{".": true}}
}

// Unwrap lets workspace.SplitMount and its kin see the mounts.
func (f *Folder) Unwrap() workspace.FS { return f.base }

// Stage shows the changes as journal.Apply would make them. A directory's move must be given file by file.
func (f *Folder) Stage(ctx context.Context, changes []journal.Change) {
	for _, change := range changes {
		switch {
		case change.From != "":
			f.put(ctx, change.Path, f.contentOf(change.From))
			f.set(change.From, node{gone: true})
		case change.Source != "":
			f.put(ctx, change.Path, f.contentOf(change.Source))
		case change.After.IsFile():
			info := workspace.Info{Size: int64(len(change.Data)), Mode: change.After.Mode, ModTime: time.Now()}
			f.put(ctx, change.Path, node{info: info, data: change.Data})
		case change.After.Hash != "":
			f.makeDir(ctx, change.Path)
		case change.Before.IsFile():
			f.set(change.Path, node{gone: true})
		default:
			if entries, err := f.List(ctx, change.Path); err == nil && len(entries) == 0 {
				f.set(change.Path, node{gone: true})
			}
		}
	}
}

func (f *Folder) contentOf(name string) node {
	if staged, known := f.nodes[name]; known {
		return staged
	}
	return node{origin: name}
}

func (f *Folder) set(name string, entry node) {
	if _, known := f.nodes[name]; !known {
		dir := path.Dir(name)
		f.names[dir] = append(f.names[dir], path.Base(name))
	}
	f.nodes[name] = entry
	delete(f.dirs, name)
}

func (f *Folder) put(ctx context.Context, name string, entry node) {
	f.makeDir(ctx, path.Dir(name))
	f.set(name, entry)
}

func (f *Folder) makeDir(ctx context.Context, name string) {
	if f.dirs[name] {
		return
	}
	if _, err := f.Stat(ctx, name); errors.Is(err, workspace.ErrNotFound) {
		f.put(ctx, name, node{info: workspace.Info{Kind: workspace.Dir, ModTime: time.Now()}})
	}
	f.dirs[name] = true
}

// Touched reports whether a change has left something else at a path than base has.
func (f *Folder) Touched(name string) bool {
	_, known := f.nodes[name]
	return known
}

// Gone reports whether a change has taken away what was at a path.
func (f *Folder) Gone(name string) bool { return f.nodes[name].gone }

// Arrival is a file or a directory that a change has put somewhere. Origin is the file of base that it was, if any.
type Arrival struct {
	Path, Origin string
	Dir          bool
}

// Arrivals lists those at or below a path, in no order.
func (f *Folder) Arrivals(below string) (arrivals []Arrival) {
	for name, entry := range f.nodes {
		if !entry.gone && (below == "." || name == below || strings.HasPrefix(name, below+"/")) {
			arrivals = append(arrivals, Arrival{name, entry.origin, entry.info.Kind == workspace.Dir})
		}
	}
	return arrivals
}

// find gives a node whose origin is set wherever base has the answer.
func (f *Folder) find(name string) (node, error) {
	if !fs.ValidPath(name) {
		return node{}, workspace.ErrOutside
	}
	gone := false
	for at := name; at != "."; at = path.Dir(at) {
		switch entry, known := f.nodes[at]; {
		case !known:
		case entry.gone:
			gone = true // unless a file has taken the place of a directory above it
		case at != name && entry.info.Kind == workspace.Dir:
			return node{}, workspace.ErrNotFound
		case at != name:
			return node{}, workspace.ErrNotDir
		default:
			return entry, nil
		}
	}
	if gone {
		return node{}, workspace.ErrNotFound
	}
	return node{origin: name}, nil
}

// List implements workspace.FS.
func (f *Folder) List(ctx context.Context, dir string) (entries []workspace.Entry, err error) {
	entry, err := f.find(dir)
	if err == nil && entry.origin != "" {
		entries, err = f.base.List(ctx, entry.origin)
	} else if err == nil && entry.info.Kind != workspace.Dir {
		err = workspace.ErrNotDir
	}
	if err != nil || len(f.names[dir]) == 0 {
		return entries, err
	}
	byName := make(map[string]workspace.Entry, len(entries))
	for _, one := range entries {
		byName[one.Name] = one
	}
	for _, name := range f.names[dir] {
		if staged := f.nodes[path.Join(dir, name)]; staged.gone {
			delete(byName, name)
		} else {
			byName[name] = workspace.Entry{Name: name, Kind: staged.info.Kind}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b workspace.Entry) int { return cmp.Compare(a.Name, b.Name) }), nil
}

// Stat implements workspace.FS.
func (f *Folder) Stat(ctx context.Context, name string) (workspace.Info, error) {
	entry, err := f.find(name)
	if entry.origin != "" {
		return f.base.Stat(ctx, entry.origin)
	}
	return entry.info, err
}

// Read implements workspace.FS.
func (f *Folder) Read(ctx context.Context, name string) ([]byte, error) {
	entry, err := f.find(name)
	switch {
	case entry.origin != "":
		return f.base.Read(ctx, entry.origin)
	case entry.info.Kind == workspace.Dir:
		return nil, workspace.ErrIsDir
	}
	return bytes.Clone(entry.data), err
}

// ReadRange implements workspace.RangeReader.
func (f *Folder) ReadRange(ctx context.Context, name string, offset int64, length int) ([]byte, error) {
	if entry, _ := f.find(name); entry.origin != "" { // Read gives the error
		return workspace.ReadRange(ctx, f.base, entry.origin, offset, length)
	}
	return workspace.ReadRange(ctx, struct{ workspace.FS }{f}, name, offset, length)
}

// Write refuses, as all the methods that change a folder do.
func (*Folder) Write(context.Context, string, []byte, fs.FileMode) error {
	return workspace.ErrReadOnly
}

// Mkdir refuses.
func (*Folder) Mkdir(context.Context, string, fs.FileMode) error { return workspace.ErrReadOnly }

// Remove refuses.
func (*Folder) Remove(context.Context, string) error { return workspace.ErrReadOnly }

// Rename refuses.
func (*Folder) Rename(context.Context, string, string) error { return workspace.ErrReadOnly }

// SetTime refuses.
func (*Folder) SetTime(context.Context, string, time.Time) error { return workspace.ErrReadOnly }
