package workspace

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

// Memory is a folder that lasts as long as the process.
type Memory struct {
	mu   sync.Mutex
	root *node
}

type node struct {
	info     Info
	data     []byte
	children map[string]*node
}

func newDir() *node { return &node{info: Info{Kind: Dir}, children: map[string]*node{}} }

// NewMemory returns an empty folder.
func NewMemory() *Memory { return &Memory{root: newDir()} }

// at runs use on the entry at name, which is nil if absent from its parent.
func (m *Memory) at(name string, use func(parent, entry *node) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.find(name, use)
}

// find is at for a caller that holds the lock.
func (m *Memory) find(name string, use func(parent, entry *node) error) error {
	if !fs.ValidPath(name) {
		return ErrOutside
	}
	parent, entry := m.root, m.root
	if name != "." {
		for part := range strings.SplitSeq(name, "/") {
			if entry == nil {
				return ErrNotFound
			}
			if entry.info.Kind != Dir {
				return ErrNotDir
			}
			parent, entry = entry, entry.children[part]
		}
	}
	return use(parent, entry)
}

func (m *Memory) existing(name string, use func(parent, entry *node) error) error {
	return m.at(name, func(parent, entry *node) error {
		if entry == nil {
			return ErrNotFound
		}
		return use(parent, entry)
	})
}

// List implements FS.
func (m *Memory) List(_ context.Context, dir string) (entries []Entry, err error) {
	err = m.existing(dir, func(_, entry *node) error {
		if entry.info.Kind != Dir {
			return ErrNotDir
		}
		for _, name := range slices.Sorted(maps.Keys(entry.children)) {
			if !IsSwap(name) {
				entries = append(entries, Entry{name, entry.children[name].info.Kind})
			}
		}
		return nil
	})
	return entries, err
}

// Stat implements FS.
func (m *Memory) Stat(_ context.Context, name string) (info Info, err error) {
	err = m.existing(name, func(_, entry *node) error {
		info = entry.info
		return nil
	})
	return info, err
}

// Read implements FS.
func (m *Memory) Read(_ context.Context, name string) (data []byte, err error) {
	err = m.existing(name, func(_, entry *node) error {
		if entry.info.Kind == Dir {
			return ErrIsDir
		}
		data = bytes.Clone(entry.data)
		return nil
	})
	return data, err
}

// Write implements FS.
func (m *Memory) Write(_ context.Context, name string, data []byte, mode fs.FileMode) error {
	return m.at(name, func(parent, old *node) error {
		if old != nil && old.info.Kind == Dir {
			return ErrIsDir
		}
		if old != nil {
			mode = old.info.Mode
		}
		info := Info{Size: int64(len(data)), ModTime: time.Now(), Mode: cmp.Or(mode, 0o644)}
		parent.children[path.Base(name)] = &node{info: info, data: bytes.Clone(data)}
		return nil
	})
}

// Mkdir implements FS.
func (m *Memory) Mkdir(_ context.Context, name string, _ fs.FileMode) error {
	return m.at(name, func(parent, old *node) error {
		if old == nil {
			parent.children[path.Base(name)] = newDir()
		} else if old.info.Kind != Dir {
			return ErrNotDir
		}
		return nil
	})
}

// Remove implements FS.
func (m *Memory) Remove(_ context.Context, name string) error {
	return m.existing(name, func(parent, entry *node) error {
		if entry == m.root {
			return ErrOutside
		}
		if len(entry.children) > 0 {
			return ErrNotEmpty
		}
		delete(parent.children, path.Base(name))
		return nil
	})
}

// Rename implements FS.
func (m *Memory) Rename(_ context.Context, from, to string) error {
	if from == "." || to == "." || strings.HasPrefix(to, from+"/") {
		return ErrOutside
	}
	return m.existing(from, func(source, entry *node) error {
		return m.find(to, func(target, old *node) error {
			if old != nil {
				return ErrExists
			}
			delete(source.children, path.Base(from))
			target.children[path.Base(to)] = entry
			return nil
		})
	})
}

// SetTime implements FS.
func (m *Memory) SetTime(_ context.Context, name string, modified time.Time) error {
	return m.existing(name, func(_, entry *node) error {
		entry.info.ModTime = modified
		return nil
	})
}
