package repo

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	maxTreeDepth   = 512
	maxTreeEntries = 2_000_000 // met in one walk or comparison
)

// Mode is an entry's type, with the numbers that trees and the index use.
type Mode uint32

// The modes of an Entry.
const (
	ModeTree       Mode = 0o040000
	ModeFile       Mode = 0o100644
	ModeExecutable Mode = 0o100755
	ModeSymlink    Mode = 0o120000
	ModeSubmodule  Mode = 0o160000
)

// Entry is one name in a tree. The zero Entry is none.
type Entry struct {
	Name string
	Mode Mode
	ID   ID
}

// Difference is a path that is not a directory and differs between two trees.
type Difference struct {
	Path          string
	Before, After Entry
}

// Tree lists one directory in git's order. The empty id is the empty tree.
func (r *Repo) Tree(ctx context.Context, id ID) ([]Entry, error) {
	if id == "" {
		return nil, nil
	}
	data, err := r.data(ctx, id, KindTree)
	if err != nil {
		return nil, err
	}
	entries, err := parseTree(string(data), r.hashSize)
	if err != nil {
		return nil, damaged("tree "+id.String(), err)
	}
	return entries, nil
}

var errTreeEntry = errors.New("it has a bad entry")

func parseTree(data string, hashSize int) (entries []Entry, err error) {
	for data != "" {
		header, rest, _ := strings.Cut(data, "\x00")
		digits, name, _ := strings.Cut(header, " ")
		bits, err := strconv.ParseUint(digits, 8, 32)
		if err != nil || len(rest) < hashSize || name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
			return nil, errTreeEntry
		}
		mode := Mode(bits) & 0o170000
		switch mode {
		case ModeTree, ModeSymlink, ModeSubmodule:
		case 0o100000:
			if mode = ModeFile; bits&0o100 != 0 {
				mode = ModeExecutable
			}
		default:
			return nil, errTreeEntry
		}
		entries = append(entries, Entry{name, mode, ID(rest[:hashSize])})
		data = rest[hashSize:]
	}
	return entries, nil
}

// Lookup finds a path in a tree, or gives the zero Entry. The paths "" and "." are the tree itself.
func (r *Repo) Lookup(ctx context.Context, tree ID, path string) (Entry, error) {
	found := Entry{Mode: ModeTree, ID: tree}
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." {
			continue
		}
		entries, err := r.Tree(ctx, found.subtree())
		if err != nil {
			return Entry{}, err
		}
		found = Entry{}
		for _, entry := range entries {
			if entry.Name == name {
				found = entry
			}
		}
	}
	return found, nil
}

func (e Entry) subtree() ID {
	if e.Mode != ModeTree {
		return ""
	}
	return e.ID
}

// sortKey orders entries as git does, which is the byte order of the whole paths of files.
func (e Entry) sortKey() string {
	if e.Mode == ModeTree {
		return e.Name + "/"
	}
	return e.Name
}

// WalkTree visits everything below a tree in the index's order. It enters a directory if visit returns true for it.
func (r *Repo) WalkTree(ctx context.Context, tree ID, visit func(path string, entry Entry) (enter bool)) error {
	w := treeWalk{repo: r, visit: func(d Difference) bool { return visit(d.Path, d.After) }}
	return w.compare(ctx, "", "", tree, 0)
}

// CompareTrees lists, by path, the files that differ at or below within, which is "" or "." for all. It reads no
// directory that is the same in both. The empty id is the empty tree.
func (r *Repo) CompareTrees(ctx context.Context, before, after ID, within string) (found []Difference, err error) {
	everything := within == "" || within == "."
	w := treeWalk{repo: r, visit: func(d Difference) bool {
		inside := everything || d.Path == within || strings.HasPrefix(d.Path, within+"/")
		if inside && d.Before.Mode != ModeTree && d.After.Mode != ModeTree {
			found = append(found, d)
		}
		return inside || strings.HasPrefix(within, d.Path+"/")
	}}
	if err := w.compare(ctx, "", before, after, 0); err != nil {
		return nil, err
	}
	return found, nil
}

type treeWalk struct {
	repo  *Repo
	visit func(Difference) (enter bool)
	met   int
}

func (w *treeWalk) compare(ctx context.Context, prefix string, before, after ID, depth int) error {
	if before == after {
		return nil
	}
	old, err := w.repo.Tree(ctx, before)
	if err != nil {
		return err
	}
	now, err := w.repo.Tree(ctx, after)
	if err != nil {
		return err
	}
	if w.met += max(len(old), len(now)); w.met > maxTreeEntries || depth > maxTreeDepth {
		return fmt.Errorf("git trees are read up to %d entries and %d directories deep; name a narrower path", maxTreeEntries, maxTreeDepth)
	}
	for len(old)+len(now) > 0 {
		var d Difference
		switch {
		case len(now) == 0 || len(old) > 0 && old[0].sortKey() < now[0].sortKey():
			d.Path, d.Before, old = old[0].Name, old[0], old[1:]
		case len(old) == 0 || old[0].sortKey() > now[0].sortKey():
			d.Path, d.After, now = now[0].Name, now[0], now[1:]
		default:
			d, old, now = Difference{now[0].Name, old[0], now[0]}, old[1:], now[1:]
		}
		if d.Before == d.After {
			continue
		}
		if d.Path = prefix + d.Path; w.visit(d) {
			if err := w.compare(ctx, d.Path+"/", d.Before.subtree(), d.After.subtree(), depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}
