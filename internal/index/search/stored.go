package search

import (
	"context"
	"fmt"
	"hash/crc32"
	"time"

	"alcove/internal/platform/pace"
	"alcove/internal/platform/store"
)

const (
	// shardCount makes a change rewrite only a small part of the stored index.
	shardCount = 64
	storeDelay = 2 * time.Second
)

func shardOf(path string) int { return int(crc32.ChecksumIEEE([]byte(path)) % shardCount) }

// Load takes in the stored index, which a search would otherwise do once it has listed the folder.
func (p *Project) Load(ctx context.Context) error {
	x := p.index
	if err := x.turn.Take(ctx); err != nil {
		return err
	}
	defer x.turn.Release()
	return x.load(ctx)
}

// load takes in the stored records, as entries that have yet to be checked. What cannot be read is built again.
func (x *index) load(ctx context.Context) error {
	if x.loaded || x.Store == nil {
		return nil
	}
	shards, _ := x.Store.Values(ctx, x.Key+"/")
	pacer := new(pace.Pacer)
	for _, shard := range shards {
		if err := pacer.Breathe(ctx); err != nil {
			return err
		}
		for _, one := range decodeShard(shard) {
			if x.entries[one.path] == nil {
				x.add(&entry{record: one})
			}
		}
	}
	x.loaded = ctx.Err() == nil
	return ctx.Err()
}

// touch notes that an entry came or went.
func (x *index) touch(one *entry) {
	if x.Store != nil && one.isStorable() {
		x.dirty[shardOf(one.path)] = true
	}
}

// storeSoon stores the index once scans have paused. What fails to be stored goes out with the next change.
func (x *index) storeSoon() {
	if x.dirty == [shardCount]bool{} {
		return
	}
	if x.timer != nil {
		x.timer.Stop()
	}
	x.timer = time.AfterFunc(storeDelay, func() { _ = x.flush(context.Background()) })
}

func (x *index) flush(ctx context.Context) error {
	if x.Store == nil {
		return nil
	}
	if err := x.storing.Take(ctx); err != nil {
		return err
	}
	defer x.storing.Release()
	shards, err := x.changedShards(ctx)
	if err != nil {
		return err
	}
	// The shards go out without the turn, so that a search need not wait for the store.
	for number, records := range shards {
		if !x.unstored[number] {
			continue
		}
		if err := putShard(ctx, x.Store, fmt.Sprintf("%s/%02d", x.Key, number), records); err != nil {
			return fmt.Errorf("the search index was not stored: %w", err)
		}
		x.unstored[number] = false
	}
	return nil
}

// changedShards gives the records of each shard that is yet to be stored.
func (x *index) changedShards(ctx context.Context) (shards [shardCount][]*record, err error) {
	if err := x.turn.Take(ctx); err != nil {
		return shards, err
	}
	defer x.turn.Release()
	if !x.loaded {
		return shards, nil
	}
	if x.timer != nil {
		x.timer.Stop()
	}
	x.catchUp()
	for number, dirty := range x.dirty {
		x.unstored[number], x.dirty[number] = x.unstored[number] || dirty, false
	}
	for name, one := range x.entries {
		if number := shardOf(name); x.unstored[number] && one.isStorable() {
			shards[number] = append(shards[number], &one.record)
		}
	}
	return shards, nil
}

func putShard(ctx context.Context, to store.Store, key string, records []*record) error {
	if len(records) == 0 {
		return to.Delete(ctx, key)
	}
	return to.Put(ctx, key, encodeShard(records))
}
