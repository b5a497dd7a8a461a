// Package overlay is the project as a script sees it: read on demand, with the script's changes kept in memory.
package overlay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"alcove/internal/script/scriptapi"
	"alcove/internal/workspace"
)

// What one script may hold.
const (
	MaxRead    = 128 << 20
	MaxWritten = 256 << 20
	MaxCreated = 50_000
)

var (
	// ErrHidden is the cause of whatever a script may not see.
	ErrHidden = errors.New("it is kept from scripts")
	// ErrFull refuses a write past the limits.
	ErrFull = fmt.Errorf("one script can write %d MB and make %d files. Do a part of the work at a time", MaxWritten>>20, MaxCreated)

	errGuarded = fmt.Errorf("%w, which neither see nor make secret files, links and .git", ErrHidden)
	errOutside = fmt.Errorf("%w, which see only the project, as %s, and an empty %s", ErrHidden, scriptapi.Root, scriptapi.Scratch)
)

// Overlay takes paths that are absolute, or relative to scriptapi.Root. It never writes to the project, and is not
// safe for concurrent use.
type Overlay struct {
	files            workspace.FS
	screen           Screen
	project, scratch *node
	// originals are the entries of the project that have been listed, in that order.
	originals []*node
	// Omitted has the paths of the secret files and links that listings have left out.
	Omitted []string

	screened               map[string][]byte // by origin
	screenedBytes, written int
	created                int
}

// node is a file or a directory, wherever the script has put it.
type node struct {
	dir bool
	// origin is the entry's path in the project, or "" for one that the script made. For a copy it is its source's.
	origin string
	copied bool
	// stamp is how the origin was when the script first looked at it.
	stamp *workspace.Info
	// size is that of the screened content, once that is known.
	size *int64

	written  bool
	data     []byte
	modified time.Time

	children map[string]*node    // nil until the origin has been listed
	alike    map[string][]string // their names, by workspace.Fold
	hidden   []string
}

// New makes an overlay without changes.
func New(files workspace.FS, screen Screen) *Overlay {
	return &Overlay{files: files, screen: screen, project: &node{dir: true, origin: "."}, scratch: newDir(), screened: map[string][]byte{}}
}

func newDir() *node {
	return &node{dir: true, children: map[string]*node{}, alike: map[string][]string{}, modified: time.Now()}
}

func (n *node) add(name string, child *node) {
	if folded := workspace.Fold(name); n.children[name] == nil {
		n.alike[folded] = append(n.alike[folded], name)
	}
	n.children[name] = child
}

func (n *node) drop(name string) {
	folded := workspace.Fold(name)
	n.alike[folded] = slices.DeleteFunc(n.alike[folded], func(other string) bool { return other == name })
	delete(n.children, name)
}

// child finds a name as workspace.Resolve does, so that no twin is made of one that differs in case or accents.
func (n *node) child(name string) (spelled string, _ *node, _ error) {
	if exact := n.children[name]; exact != nil {
		return name, exact, nil
	}
	folded := workspace.Fold(name)
	if slices.ContainsFunc(n.hidden, func(other string) bool { return workspace.Fold(other) == folded }) {
		return "", nil, errGuarded
	}
	if alike := n.alike[folded]; len(alike) > 1 {
		return "", nil, fmt.Errorf("%w: it could be any of %q", workspace.ErrNameRefused, alike)
	} else if len(alike) == 1 {
		return alike[0], n.children[alike[0]], nil
	}
	return name, nil, nil
}

func isGuarded(name string) bool { return workspace.IsGit(name) || workspace.IsSecret(name) }

func (o *Overlay) load(ctx context.Context, dir *node) error {
	if !dir.dir {
		return workspace.ErrNotDir
	}
	if dir.children != nil {
		return nil
	}
	entries, err := o.files.List(ctx, dir.origin)
	if err != nil {
		return err
	}
	dir.children, dir.alike = make(map[string]*node, len(entries)), make(map[string][]string, len(entries))
	for _, entry := range entries {
		child := &node{dir: entry.Kind == workspace.Dir, origin: path.Join(dir.origin, entry.Name)}
		if entry.Kind == workspace.Link || isGuarded(child.origin) {
			dir.hidden = append(dir.hidden, entry.Name)
			continue
		}
		dir.add(entry.Name, child)
		o.originals = append(o.originals, child)
	}
	return nil
}

// place is where a path leads. Its node is nil if nothing is there, and its parent if it is a root.
type place struct {
	*node
	parent *node
	name   string
	// within is the path in the project, or "" for one in the scratch directory.
	within string
}

func (o *Overlay) find(ctx context.Context, typed string) (at place, err error) {
	if !path.IsAbs(typed) {
		typed = scriptapi.Root + "/" + typed
	}
	top, rest, _ := strings.Cut(path.Clean(typed)[1:], "/")
	switch "/" + top {
	case scriptapi.Root:
		at = place{node: o.project, within: "."}
		if isGuarded(rest) {
			return at, errGuarded
		}
	case scriptapi.Scratch:
		at = place{node: o.scratch}
	default:
		return at, errOutside
	}
	for name := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '/' }) {
		if at.node == nil {
			return at, workspace.ErrNotFound
		}
		if err = o.load(ctx, at.node); err != nil {
			return at, err
		}
		at.parent = at.node
		if at.name, at.node, err = at.parent.child(name); err != nil {
			return at, err
		}
		if at.within != "" {
			at.within = path.Join(at.within, at.name)
		}
	}
	return at, nil
}

func (o *Overlay) existing(ctx context.Context, typed string) (place, error) {
	at, err := o.find(ctx, typed)
	if err == nil && at.node == nil {
		err = workspace.ErrNotFound
	}
	return at, err
}

func (o *Overlay) file(ctx context.Context, typed string) (place, error) {
	at, err := o.existing(ctx, typed)
	if err == nil && at.dir {
		err = workspace.ErrIsDir
	}
	return at, err
}

// look takes the stamp by which a later change to the original is noticed.
func (o *Overlay) look(ctx context.Context, n *node) error {
	if n.stamp != nil || n.origin == "" {
		return nil
	}
	info, err := o.files.Stat(ctx, n.origin)
	if err == nil {
		n.stamp = &info
	}
	return err
}

// Stat describes an entry.
func (o *Overlay) Stat(ctx context.Context, name string) (workspace.Info, error) {
	at, err := o.existing(ctx, name)
	if err == nil {
		err = o.look(ctx, at.node)
	}
	if err != nil {
		return workspace.Info{}, err
	}
	info := workspace.Info{Size: int64(len(at.data)), ModTime: at.modified}
	if !at.written && at.stamp != nil {
		if info = *at.stamp; at.size != nil {
			info.Size = *at.size
		}
	}
	if at.dir {
		info.Kind = workspace.Dir
	}
	return info, nil
}

// List gives a directory's entries in order.
func (o *Overlay) List(ctx context.Context, dir string) (entries []workspace.Entry, _ error) {
	at, err := o.existing(ctx, dir)
	if err == nil {
		err = o.load(ctx, at.node)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range at.hidden {
		if name = path.Join(at.origin, name); !workspace.IsGit(name) && !slices.Contains(o.Omitted, name) {
			o.Omitted = append(o.Omitted, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(at.children)) {
		entry := workspace.Entry{Name: name}
		if at.children[name].dir {
			entry.Kind = workspace.Dir
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
