package indexapi

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"alcove/internal/index/git"
	"alcove/internal/index/search"
)

// Client asks a surveyor, and sees to it that no answer is stale. It is safe for concurrent use.
type Client struct {
	life     context.Context
	surveyor Surveyor
	root     *Source
	traffic  *traffic
	started  atomic.Int64 // counts the urgent questions

	mu     sync.Mutex
	mounts []*Source // replaced, never changed
	last   Answer    // the latest listing of the project
}

// NewClient returns the client of a survey that lasts until life ends.
func NewClient(life context.Context, surveyor Surveyor) *Client {
	c := &Client{life: life, surveyor: surveyor, traffic: newTraffic()}
	c.root = &Source{client: c}
	return c
}

func (c *Client) ask(ctx context.Context, question Question) (Answer, error) {
	c.traffic.count(1, 1)
	defer c.traffic.count(-1, -1)
	c.root.distrust()
	c.started.Add(1)
	return c.put(ctx, question)
}

func (c *Client) put(ctx context.Context, question Question) (Answer, error) {
	for _, source := range c.mounted() {
		// What is remembered of a folder must not outlast the leave to read it. A lapse unmounts it.
		if source.revocable {
			_, _ = source.Files.List(ctx, ".")
		}
	}
	for _, source := range c.mounted() {
		source.distrust()
		question.Mounts = append(question.Mounts, source.Folder)
	}
	return c.surveyor.Ask(ctx, question)
}

// Walk is search.Project's.
func (c *Client) Walk(ctx context.Context, dir string) (search.Listing, error) {
	return c.WalkEach(ctx, []string{dir})
}

// WalkEach is search.Project's. The listing is the caller's to change.
func (c *Client) WalkEach(ctx context.Context, dirs []string) (search.Listing, error) {
	c.mu.Lock()
	last := c.last
	c.mu.Unlock()
	answer, err := c.ask(ctx, Question{Kind: Walk, Paths: dirs, Known: last.Digest})
	if err != nil {
		return search.Listing{}, err
	}
	if answer.Digest == last.Digest {
		answer.Listing.Files, answer.Listing.Dirs = last.Listing.Files, last.Listing.Dirs
	} else if slices.Contains(dirs, ".") {
		c.mu.Lock()
		c.last = answer
		c.mu.Unlock()
	}
	listing := answer.Listing
	listing.Files, listing.Dirs = slices.Clone(listing.Files), slices.Clone(listing.Dirs)
	return listing, nil
}

// Find is search.Project's. A module cannot be sent query.Withhold, so guard secrets with query.Guarded.
func (c *Client) Find(ctx context.Context, query search.Query) (search.Found, error) {
	query.Guarded, query.Withhold = query.Guarded || query.Withhold != nil, nil
	answer, err := c.ask(ctx, Question{Kind: Find, Query: query})
	return answer.Found, err
}

// Holding is search.Project's.
func (c *Client) Holding(ctx context.Context, probe search.Probe) (search.Holdings, error) {
	answer, err := c.ask(ctx, Question{Kind: Holding, Probe: probe})
	return answer.Holdings, err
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
		answer, err := c.put(ctx, Question{Kind: Summary})
		summary = answer.Summary
		return err
	})
	return summary, err
}

// Run implements tool.Git.
func (c *Client) Run(ctx context.Context, request git.Request) (string, error) {
	answer, err := c.ask(ctx, Question{Kind: Run, Git: request})
	return string(answer.Content), err
}

// HeadFile gives a file as the last commit has it.
func (c *Client) HeadFile(ctx context.Context, path string) (content []byte, exists bool, err error) {
	answer, err := c.ask(ctx, Question{Kind: HeadFile, Git: git.Request{Path: path}})
	return answer.Content, answer.Exists, err
}
