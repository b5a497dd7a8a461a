package statcache

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"alcove/internal/workspace"
)

// A directory holds what is known of the names in it. Dropping one forgets everything below it.
// The root's own stamp is kept in the root, as ".".
type directory struct {
	listing  *listing
	stamps   map[string]packedStamp
	children map[string]*directory
	// spellings gives, by folded name, the names in use that differ from it. Where a disk ignores case, a
	// change is reported under one spelling and holds for all.
	spellings map[string][]string
	// changes counts the changes in and below the directory.
	changes uint64
}

// find follows a prefix such as "a/b/", and gives nil if nothing is known there.
func (d *directory) find(prefix string) *directory {
	for d != nil && prefix != "" {
		slash := strings.IndexByte(prefix, '/')
		d, prefix = d.children[prefix[:slash]], prefix[slash+1:]
	}
	return d
}

// reach is find, making the nodes on the way.
func (d *directory) reach(prefix string) *directory {
	for prefix != "" {
		slash := strings.IndexByte(prefix, '/')
		child := d.children[prefix[:slash]]
		if child == nil {
			if d.children == nil {
				d.children = map[string]*directory{}
			}
			child = &directory{}
			d.children[d.adopt(prefix[:slash])] = child
		}
		d, prefix = child, prefix[slash+1:]
	}
	return d
}

// adopt notes a name's spelling, and copies it so that it does not keep a longer string alive.
func (d *directory) adopt(name string) string {
	name = strings.Clone(name)
	if folded := workspace.Fold(name); folded != name && !slices.Contains(d.spellings[folded], name) {
		if d.spellings == nil {
			d.spellings = map[string][]string{}
		}
		d.spellings[folded] = append(d.spellings[folded], name)
	}
	return name
}

// forget drops a path, all below it, its parent's listing and the stamps of the directories above it.
func (d *directory) forget(path string) {
	name, rest, deeper := strings.Cut(path, "/")
	d.changes++
	// A directory further up may be as new as the path.
	if !deeper || !d.listsDirectory(name) {
		d.listing = nil
	}
	folded := workspace.Fold(name)
	for _, spelling := range append([]string{folded}, d.spellings[folded]...) {
		delete(d.stamps, spelling)
		if !deeper {
			delete(d.children, spelling)
		} else if child := d.children[spelling]; child != nil {
			child.forget(rest)
		}
	}
	if !deeper {
		delete(d.spellings, folded)
	}
}

func (d *directory) listsDirectory(name string) bool {
	if d.listing == nil || !d.listing.ready() {
		return false
	}
	at, found := slices.BinarySearchFunc(d.listing.entries, name, func(entry workspace.Entry, name string) int {
		return strings.Compare(entry.Name, name)
	})
	return found && d.listing.entries[at].Kind == workspace.Dir
}

// recall fills in the stamps that are remembered, and gives the indexes of the others.
func (s *Snapshot) recall(paths []string, stamps []Stamp) (unknown []int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	node, nodePrefix := s.root, ""
	for i, file := range paths {
		prefix, name := path.Split(file)
		if prefix != nodePrefix {
			node, nodePrefix = s.root.find(prefix), prefix
		}
		if node != nil {
			if packed, known := node.stamps[name]; known {
				stamps[i] = packed.unpack()
				continue
			}
		}
		unknown = append(unknown, i)
	}
	return unknown
}

// A claim is taken before the back end is asked. A change in between voids it: either the directory's count
// has moved on, or the directory is no longer in the tree.
type claim struct {
	parent  *directory // nil for an invalid path
	changes uint64
}

func (s *Snapshot) claim(paths []string) []claim {
	claims := make([]claim, len(paths))
	s.mu.Lock()
	defer s.mu.Unlock()
	node, nodePrefix := s.root, ""
	for i, file := range paths {
		if !fs.ValidPath(file) {
			continue
		}
		if prefix, _ := path.Split(file); prefix != nodePrefix {
			node, nodePrefix = s.root.reach(prefix), prefix
		}
		claims[i] = claim{node, node.changes}
	}
	return claims
}

func (s *Snapshot) remember(c claim, file string, stamp Stamp) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.parent == nil || c.parent.changes != c.changes || !lasting(stamp.Err) {
		return
	}
	if c.parent.stamps == nil {
		c.parent.stamps = map[string]packedStamp{}
	}
	_, name := path.Split(file)
	c.parent.stamps[c.parent.adopt(name)] = pack(stamp)
	s.noteAge(file, stamp)
}
