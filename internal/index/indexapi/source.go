package indexapi

import (
	"slices"
	"sync/atomic"

	"alcove/internal/module"
	"alcove/internal/workspace"
)

// Source is one folder of a project, through which the index hears of its changes.
type Source struct {
	Folder
	// MountedAt comes before the folder's paths. It is empty for the project's own folder, even where that is the workspace.
	MountedAt string
	client    *Client
	revocable bool
	working   atomic.Value // a func() bool, once an observer has started
}

// Root is the source for the project's own folder.
func (c *Client) Root() *Source { return c.root }

// Mount adds a folder beside the project, in the place of any of that name.
func (c *Client) Mount(folder Folder) *Source {
	source := &Source{Folder: folder, MountedAt: folder.Path, client: c, revocable: folder.Path != workspace.Virtual}
	c.replace(folder.Path, source)
	return source
}

// Unmount takes a mount away, if it is there.
func (c *Client) Unmount(path string) { c.replace(path) }

func (c *Client) replace(path string, next ...*Source) {
	c.mu.Lock()
	for _, one := range c.mounts {
		if one.Path != path {
			next = append(next, one)
		}
	}
	c.mounts = next
	c.mu.Unlock()
	c.changed([]string{path})
}

func (c *Client) mounted() []*Source {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.mounts
}

// Changed reports paths within the folder, or with none that anything in it may have changed.
func (s *Source) Changed(paths []string) {
	everything := len(paths) == 0 || slices.Contains(paths, ".")
	switch {
	case s.MountedAt == "" && everything:
		paths = nil
	case everything:
		paths = []string{s.MountedAt}
	case s.MountedAt != "":
		paths = slices.Clone(paths)
		for i := range paths {
			paths[i] = s.MountedAt + "/" + paths[i]
		}
	}
	s.client.changed(paths)
}

// Observed says that from now on every change to the folder is reported, whenever working is true. What
// changed before is looked for at once, so that the next question need not wait for it.
func (s *Source) Observed(working func() bool) {
	s.Changed(nil)
	s.working.Store(working)
	go func() { _, _ = ask(s.client.life, s.client, Recheck, module.None{}) }() // the next question meets any failure again
}

// distrust has an unobserved folder's sizes and times checked by the next question.
func (s *Source) distrust() {
	if working, started := s.working.Load().(func() bool); !started || !working() {
		s.Changed(nil)
	}
}
