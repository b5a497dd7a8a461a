package worktree

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/index/git/indexfile"
	"alcove/internal/index/git/repo"
	"alcove/internal/platform/pace"
)

// A stagedChange is a path at which the index differs from a tree, or is in conflict.
type stagedChange struct {
	path   string
	before repo.Entry
	stages []indexfile.Entry
}

// conflictCodes is indexed by the stages present: 1 for the base, 2 for ours and 4 for theirs.
var conflictCodes = [8]string{1: "DD", 2: "AU", 3: "UD", 4: "UA", 5: "DU", 6: "AA", 7: "UU"}

// code has two letters for a conflict, and otherwise the first one.
func (c *stagedChange) code() string {
	present := 0
	for _, entry := range c.stages {
		present |= 1 << entry.Stage >> 1
	}
	switch {
	case present != 0:
		return conflictCodes[present]
	case len(c.stages) == 0 || c.stages[0].IntentToAdd:
		return string(deleted)
	case c.before.ID == "":
		return string(added)
	case (uint32(c.before.Mode)^c.stages[0].Mode)&indexfile.TypeMask != 0:
		return string(typeChanged)
	}
	return string(modified)
}

// compareIndex lists by path where the index differs from a tree. The empty id is the empty tree.
func (s *stage) compareIndex(ctx context.Context, tree repo.ID, pacer *pace.Pacer) ([]stagedChange, error) {
	c := &treeComparison{stage: s, pacer: pacer}
	err := c.compare(ctx, "", tree, s.file.Entries)
	slices.SortFunc(c.changes, func(a, b stagedChange) int { return strings.Compare(a.path, b.path) })
	return c.changes, err
}

type treeComparison struct {
	*stage
	pacer   *pace.Pacer
	changes []stagedChange
}

// compare merges a tree with the entries below prefix. Both are in the same order.
func (c *treeComparison) compare(ctx context.Context, prefix string, tree repo.ID, entries []indexfile.Entry) error {
	if tree != "" && c.file.Trees[prefix] == string(tree) {
		return nil
	}
	if err := c.pacer.Breathe(ctx); err != nil {
		return err
	}
	listed, err := c.repo.Tree(ctx, tree)
	if err != nil {
		return err
	}
	for _, before := range listed {
		path := prefix + before.Name
		if before.Mode == repo.ModeTree {
			path += "/"
		}
		for len(entries) > 0 && entries[0].Path < path {
			entries = c.compareFile(entries[0].Path, repo.Entry{}, entries)
		}
		if before.Mode != repo.ModeTree {
			entries = c.compareFile(path, before, entries)
			continue
		}
		below := indexfile.Below(entries, path)
		if err := c.compare(ctx, path, before.ID, below); err != nil {
			return err
		}
		entries = entries[len(below):]
	}
	for len(entries) > 0 {
		entries = c.compareFile(entries[0].Path, repo.Entry{}, entries)
	}
	return nil
}

// compareFile consumes the stages of path from the start of entries.
func (c *treeComparison) compareFile(path string, before repo.Entry, entries []indexfile.Entry) (rest []indexfile.Entry) {
	n := 0
	for n < len(entries) && entries[n].Path == path {
		n++
	}
	var after repo.Entry
	if n > 0 && !entries[0].IntentToAdd {
		after = treeEntry(entries[0])
	}
	if n > 0 && entries[n-1].Stage != 0 || after.ID != before.ID || after.Mode != before.Mode {
		c.changes = append(c.changes, stagedChange{path, before, entries[:n]})
	}
	return entries[n:]
}

func treeEntry(entry indexfile.Entry) repo.Entry {
	return repo.Entry{Mode: repo.Mode(entry.Mode), ID: repo.ID(entry.ID)}
}
