package wasi

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	wasi "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/sys"

	"alcove/internal/document/documentapi"
)

// What one run may do. Nothing is given back for a file that is deleted.
const (
	maxCreated   = 10_000
	maxWritten   = 128 << 20
	maxOpen      = 1024
	maxPathBytes = 4096
)

// node is a file, or a directory if it has children.
type node struct {
	inode    sys.Inode
	children map[string]*node
	data     []byte
	// borrowed is set while data is still the request's, which must stay as it is to be compared with.
	borrowed bool
}

func (n *node) isDir() bool { return n.children != nil }

func (n *node) stat() sys.Stat_t {
	if n.isDir() {
		return sys.Stat_t{Ino: n.inode, Mode: fs.ModeDir | 0o755, Nlink: 1}
	}
	return sys.Stat_t{Ino: n.inode, Mode: 0o644, Nlink: 1, Size: int64(len(n.data))}
}

// fileSystem is all that a guest sees. It has no links, modes or times.
type fileSystem struct {
	wasi.UnimplementedFS
	root          *node
	inodes, given sys.Inode
	written       int64
	open          int
}

func newFileSystem(files []documentapi.File) (*fileSystem, error) {
	f := &fileSystem{}
	f.root = f.newNode(true)
	for _, file := range files {
		at, parts := f.root, strings.Split(file.Path, "/")
		for i, part := range parts {
			if !at.isDir() {
				return nil, fmt.Errorf("%s lies below a file", file.Path)
			}
			if part == "" || part == "." {
				continue
			}
			if at.children[part] == nil {
				at.children[part] = f.newNode(i < len(parts)-1)
			}
			at = at.children[part]
		}
		at.data, at.borrowed = file.Data, true
	}
	f.given = f.inodes
	return f, nil
}

func (f *fileSystem) newNode(isDir bool) *node {
	f.inodes++
	made := &node{inode: f.inodes}
	if isDir {
		made.children = map[string]*node{}
	}
	return made
}

// place is where a path leads. Its node is nil if nothing is there, and its parent is nil for the root.
type place struct {
	parent, node *node
	name         string
}

func (f *fileSystem) locate(name string) (place, wasi.Errno) {
	if len(name) > maxPathBytes {
		return place{}, wasi.ENAMETOOLONG
	}
	if name = path.Clean(name); !fs.ValidPath(name) {
		return place{}, wasi.EINVAL
	}
	at := place{node: f.root}
	if name == "." {
		return at, 0
	}
	for part := range strings.SplitSeq(name, "/") {
		if at.node == nil {
			return place{}, wasi.ENOENT
		}
		if !at.node.isDir() {
			return place{}, wasi.ENOTDIR
		}
		at = place{parent: at.node, node: at.node.children[part], name: part}
	}
	return at, 0
}

func (f *fileSystem) existing(name string) (place, wasi.Errno) {
	at, errno := f.locate(name)
	if errno == 0 && at.node == nil {
		errno = wasi.ENOENT
	}
	return at, errno
}

func (f *fileSystem) create(at place, isDir bool) *node {
	if f.inodes-f.given >= maxCreated {
		exceed("%d new files", maxCreated)
	}
	at.parent.children[at.name] = f.newNode(isDir)
	return at.parent.children[at.name]
}

func (f *fileSystem) OpenFile(name string, flag wasi.Oflag, _ fs.FileMode) (wasi.File, wasi.Errno) {
	at, errno := f.locate(name)
	writes := flag&(wasi.O_RDWR|wasi.O_WRONLY) != 0
	switch {
	case errno != 0:
		return nil, errno
	case at.node == nil && flag&wasi.O_CREAT == 0:
		return nil, wasi.ENOENT
	case at.node == nil:
		at.node = f.create(at, false)
	case flag&wasi.O_CREAT != 0 && flag&wasi.O_EXCL != 0:
		return nil, wasi.EEXIST
	case at.node.isDir() && writes:
		return nil, wasi.EISDIR
	case !at.node.isDir() && flag&wasi.O_DIRECTORY != 0:
		return nil, wasi.ENOTDIR
	case flag&wasi.O_TRUNC != 0:
		at.node.data = nil
	}
	if f.open++; f.open > maxOpen {
		exceed("%d open files", maxOpen)
	}
	return &handle{files: f, node: at.node, writes: writes, appends: flag&wasi.O_APPEND != 0}, 0
}

func (f *fileSystem) Stat(name string) (sys.Stat_t, wasi.Errno) {
	at, errno := f.existing(name)
	if errno != 0 {
		return sys.Stat_t{}, errno
	}
	return at.node.stat(), 0
}

func (f *fileSystem) Lstat(name string) (sys.Stat_t, wasi.Errno) { return f.Stat(name) }

func (f *fileSystem) Utimens(name string, _, _ int64) wasi.Errno {
	_, errno := f.existing(name)
	return errno
}

func (f *fileSystem) Readlink(name string) (string, wasi.Errno) {
	if _, errno := f.existing(name); errno != 0 {
		return "", errno
	}
	return "", wasi.EINVAL
}

func (f *fileSystem) Mkdir(name string, _ fs.FileMode) wasi.Errno {
	at, errno := f.locate(name)
	if errno == 0 && at.node != nil {
		return wasi.EEXIST
	}
	if errno == 0 {
		f.create(at, true)
	}
	return errno
}

func (f *fileSystem) Unlink(name string) wasi.Errno { return f.remove(name, false) }
func (f *fileSystem) Rmdir(name string) wasi.Errno  { return f.remove(name, true) }

func (f *fileSystem) remove(name string, isDir bool) wasi.Errno {
	at, errno := f.existing(name)
	if errno == 0 {
		errno = at.vacate(isDir)
	}
	return errno
}

// vacate takes away a file, or an empty directory.
func (at place) vacate(isDir bool) wasi.Errno {
	switch {
	case at.node.isDir() && !isDir:
		return wasi.EISDIR
	case !at.node.isDir() && isDir:
		return wasi.ENOTDIR
	case len(at.node.children) > 0:
		return wasi.ENOTEMPTY
	case at.parent == nil:
		return wasi.EPERM
	}
	delete(at.parent.children, at.name)
	return 0
}

func (f *fileSystem) Rename(fromName, toName string) wasi.Errno {
	from, errno := f.existing(fromName)
	if errno != 0 {
		return errno
	}
	to, errno := f.locate(toName)
	switch {
	case errno != 0 || from.node == to.node:
		return errno
	case from.parent == nil || strings.HasPrefix(path.Clean(toName), path.Clean(fromName)+"/"):
		return wasi.EINVAL
	case to.node != nil:
		if errno := to.vacate(from.node.isDir()); errno != 0 {
			return errno
		}
	}
	delete(from.parent.children, from.name)
	to.parent.children[to.name] = from.node
	return 0
}

// changes compares the files with those given. Directories count only through their files.
func (f *fileSystem) changes(given []documentapi.File) (written []documentapi.File, deleted []string) {
	before := map[string][]byte{}
	for _, file := range given {
		if !strings.HasSuffix(file.Path, "/") {
			before[file.Path] = file.Data
		}
	}
	var walk func(prefix string, dir *node)
	walk = func(prefix string, dir *node) {
		if len(prefix) > maxPathBytes { // renames can nest directories deeper than any one path could
			exceed("%d bytes in a path", maxPathBytes)
		}
		for _, name := range slices.Sorted(maps.Keys(dir.children)) {
			child := dir.children[name]
			if name = prefix + name; child.isDir() {
				walk(name+"/", child)
				continue
			}
			if old, was := before[name]; !was || !bytes.Equal(old, child.data) {
				written = append(written, documentapi.File{Path: name, Data: child.data})
			}
			delete(before, name)
		}
	}
	walk("", f.root)
	return written, slices.Sorted(maps.Keys(before))
}
