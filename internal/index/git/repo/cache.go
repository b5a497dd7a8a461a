package repo

import (
	"context"

	"alcove/internal/workspace"
)

type place struct {
	file   string
	offset int64
}

// cache holds what was used lately, within a budget. It has two generations, and drops the older as a whole.
type cache struct {
	budget, used int
	young, old   map[place]Object
}

func (c *cache) get(at place) (Object, bool) {
	if object, ok := c.young[at]; ok {
		return object, true
	}
	object, ok := c.old[at]
	if ok {
		c.put(at, object)
	}
	return object, ok
}

func (c *cache) put(at place, object Object) {
	const overhead = 100
	cost := cap(object.Data) + overhead
	if cost > c.budget/2 {
		return
	}
	if c.young == nil || c.used+cost > c.budget/2 {
		c.young, c.old, c.used = map[place]Object{}, c.young, 0
	}
	c.young[at] = object
	c.used += cost
}

func (c *cache) clear() { *c = cache{budget: c.budget} }

// blocks reads files in aligned pieces, because in a browser a call costs more than its bytes.
type blocks struct {
	files workspace.FS
	cache
}

// from gives the bytes from offset to the end of their block, or none past the end of the file.
func (b *blocks) from(ctx context.Context, file string, offset, blockSize int64) ([]byte, error) {
	at := place{file, offset - offset%blockSize}
	block, ok := b.get(at)
	if !ok {
		var err error
		if block.Data, err = workspace.ReadRange(ctx, b.files, file, at.offset, int(blockSize)); err != nil {
			return nil, err
		}
		b.put(at, block)
	}
	return block.Data[min(int(offset-at.offset), len(block.Data)):], nil
}
