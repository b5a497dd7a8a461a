package indexapi

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/index/git"
	"alcove/internal/index/search"
	"alcove/internal/module"
	"alcove/internal/workspace"
)

const gatherTime = 100 * time.Millisecond

// Client calls one project's index, and sees to it that no answer is stale. It is safe for concurrent use.
type Client struct {
	life    context.Context
	module  module.Instance
	root    *Source
	traffic *traffic
	started atomic.Int64 // counts the urgent questions
	// OnReading hears of the documents being read in the background, with a total of 0 at the end. Set it before the first search.
	OnReading func(done, total int)
	watching  atomic.Bool

	unsent struct {
		sync.Mutex
		paths         []string
		due, anything bool
	}

	mu     sync.Mutex
	mounts []*Source // replaced, never changed
	// listing is the latest of the whole project, and digest stands for it.
	listing search.Listing
	digest  string
}

// Open starts an index that lasts until life ends. The progress listener of life gets a total of 0 when work is over.
func Open(life context.Context, modules module.Host, root Folder) *Client {
	c := &Client{life: life, traffic: newTraffic()}
	c.root = &Source{Folder: root, client: c}
	c.module = modules.Start(life, name, c.folder)
	return c
}

func (c *Client) folder(location string) (workspace.FS, error) {
	for _, source := range append([]*Source{c.root}, c.mounted()...) {
		if source.Location == location {
			return source.Files, nil
		}
	}
	return nil, workspace.ErrDetached
}

// changed takes effect before any later call. It does not block. A message for each of thousands of files would
// cost a good part of what changing them does, so they are gathered for a moment.
func (c *Client) changed(paths []string) {
	c.unsent.Lock()
	defer c.unsent.Unlock()
	if !c.unsent.due {
		time.AfterFunc(gatherTime, func() {
			if c.life.Err() == nil {
				c.sendChanges()
			}
		})
	}
	c.unsent.due, c.unsent.anything = true, c.unsent.anything || len(paths) == 0
	c.unsent.paths = append(c.unsent.paths, paths...)
}

func (c *Client) sendChanges() {
	c.unsent.Lock()
	defer c.unsent.Unlock()
	if c.unsent.anything {
		c.unsent.paths = nil
	}
	if c.unsent.due {
		_ = Changed.Notify(c.module, Request[Paths]{Root: c.root.Folder, Args: JoinPaths(c.unsent.paths)}) // strings always encode
	}
	c.unsent.paths, c.unsent.due, c.unsent.anything = nil, false, false
}

// ask is call for a question that somebody waits for.
func ask[Args, Reply any](ctx context.Context, c *Client, f module.Func[Request[Args], Reply], args Args) (Reply, error) {
	c.traffic.count(1, 1)
	defer c.traffic.count(-1, -1)
	c.root.distrust()
	c.started.Add(1)
	return call(ctx, c, f, args)
}

func call[Args, Reply any](ctx context.Context, c *Client, f module.Func[Request[Args], Reply], args Args) (Reply, error) {
	for _, source := range c.mounted() {
		// What is remembered of a folder must not outlast the leave to read it. A lapse unmounts it.
		if source.revocable {
			_, _ = source.Files.List(ctx, ".")
		}
	}
	request := Request[Args]{Root: c.root.Folder, Args: args}
	for _, source := range c.mounted() {
		source.distrust()
		request.Mounts = append(request.Mounts, source.Folder)
	}
	c.sendChanges()
	return f.Call(ctx, c.module, request)
}

// Walk is search.Project's.
func (c *Client) Walk(ctx context.Context, dir string) (search.Listing, error) {
	return c.WalkEach(ctx, []string{dir})
}

// WalkEach is search.Project's. The listing is the caller's to change.
func (c *Client) WalkEach(ctx context.Context, dirs []string) (search.Listing, error) {
	c.mu.Lock()
	listing, known := c.listing, c.digest
	c.mu.Unlock()
	reply, err := ask(ctx, c, Walk, Dirs{dirs, known})
	if err != nil {
		return search.Listing{}, err
	}
	if listing.Ignored, listing.Skipped = reply.Ignored, reply.Skipped; reply.Digest != known {
		listing.Files, listing.Dirs = SplitPaths(reply.Files), SplitPaths(reply.Dirs)
		if slices.Contains(dirs, ".") {
			c.mu.Lock()
			c.listing, c.digest = listing, reply.Digest
			c.mu.Unlock()
		}
	}
	listing.Files, listing.Dirs = slices.Clone(listing.Files), slices.Clone(listing.Dirs)
	return listing, nil
}

// Find is search.Project's. A module cannot be sent query.Withhold, so guard secrets with query.Guarded.
func (c *Client) Find(ctx context.Context, query search.Query) (search.Found, error) {
	query.Guarded, query.Withhold = query.Guarded || query.Withhold != nil, nil
	c.watch()
	reply, err := ask(ctx, c, Find, query)
	query.Masks.Learn(reply.Learned)
	return reply.Value, err
}

// watch follows the reading of documents, until the module ends. The next search then does so again.
func (c *Client) watch() {
	if c.OnReading != nil && c.watching.CompareAndSwap(false, true) {
		go func() {
			var shown atomic.Bool
			_, _ = Watch.Call(module.WithProgress(c.life, func(done, total int) {
				shown.Store(total > 0)
				c.OnReading(done, total)
			}), c.module, Request[module.None]{Root: c.root.Folder})
			if shown.Load() {
				c.OnReading(0, 0)
			}
			c.watching.Store(false)
		}()
	}
}

// KeptText gives the unmasked text of a document whose content has this SHA-256, if a search has had it extracted.
func (c *Client) KeptText(ctx context.Context, path, hash string) (documentapi.Text, bool) {
	reply, _ := KeptText.Call(ctx, c.module, Request[Extracted]{Root: c.root.Folder, Args: Extracted{Path: path, Hash: hash}})
	return reply.Text, reply.Found
}

// KeepText hands over a text that was recognised elsewhere, to be searched and kept.
func (c *Client) KeepText(ctx context.Context, path, hash string, text documentapi.Text) {
	request := Request[Extracted]{Root: c.root.Folder, Args: Extracted{Path: path, Hash: hash, Text: text}}
	_, _ = KeepText.Call(ctx, c.module, request) // at worst it is recognised again
}

// Holding is search.Project's.
func (c *Client) Holding(ctx context.Context, probe search.Probe) (search.Holdings, error) {
	paths := JoinPaths(probe.Paths)
	probe.Paths = nil
	reply, err := ask(ctx, c, Holding, Probe{probe, paths})
	return search.Holdings{Files: splitHolders(reply.Files), Skipped: reply.Skipped}, err
}

// Summary gives the state of the project's repository. A status line asks for it unprompted, so it gives way
// to other questions.
func (c *Client) Summary(ctx context.Context) (summary git.Summary, err error) {
	before := c.started.Load()
	err = c.traffic.yielding(ctx, func(ctx context.Context) error {
		// What a later question has looked at is new enough.
		if c.started.Load() == before {
			c.root.distrust()
		}
		summary, err = call(ctx, c, Summary, module.None{})
		return err
	})
	return summary, err
}

// Run implements tool.Git.
func (c *Client) Run(ctx context.Context, request git.Request) (string, error) {
	reply, err := ask(ctx, c, Run, request)
	request.Masks.Learn(reply.Learned)
	return reply.Value, err
}

// HeadFile gives a file as the last commit has it.
func (c *Client) HeadFile(ctx context.Context, path string) (content []byte, exists bool, err error) {
	file, err := ask(ctx, c, HeadFile, path)
	return file.Content, file.Exists, err
}
