package search

import (
	"context"
	"sync"
	"time"

	"alcove/internal/index/search/trigram"
	"alcove/internal/workspace/text"
)

const (
	aheadBatch = 4096
	// maxBacklog keeps a walk so close before the reading that a browser still has the handles that it listed.
	maxBacklog  = 16_000
	backlogWait = 20 * time.Millisecond
)

// A follower is told of each directory's files as a walk lists them anew. It may hold the walk up.
type follower func(files []string)

// chooser picks, from listed files, those that a search will read.
type chooser func(files []string) ([]string, error)

// readAhead brings the index up to date with a walk that is still going on. It is only a head start: the scan
// that follows meets again whatever failed here.
type readAhead struct {
	*index
	choose chooser
	plan   *trigram.Plan

	mu      sync.Mutex
	backlog []string
	running bool
	idle    sync.WaitGroup
	// Only the reading goroutine has these.
	done     int
	reported bool
}

// ahead starts on the files of a walk while it goes on. Call wait once the walk has ended.
func (x *index) ahead(ctx context.Context, choose chooser, plan *trigram.Plan) (follow follower, wait func()) {
	r := &readAhead{index: x, choose: choose, plan: plan}
	follow = func(files []string) {
		r.queue(ctx, files)
		// Another walk must not wait for all this reading.
		for r.waiting() > maxBacklog && x.listings.wanted.Load() == 0 && ctx.Err() == nil {
			time.Sleep(backlogWait)
		}
	}
	return follow, func() {
		if r.idle.Wait(); r.reported {
			x.Progress(r.done, r.done)
		}
	}
}

func (r *readAhead) queue(ctx context.Context, files []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.backlog = append(r.backlog, files...); !r.running {
		r.running = true
		r.idle.Go(func() { r.drain(ctx) })
	}
}

func (r *readAhead) waiting() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.backlog)
}

func (r *readAhead) next() (batch []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	size := min(len(r.backlog), aheadBatch)
	batch, r.backlog, r.running = r.backlog[:size], r.backlog[size:], size > 0
	return batch
}

func (r *readAhead) drain(ctx context.Context) {
	for batch := r.next(); len(batch) > 0; batch = r.next() {
		paths, err := r.choose(batch)
		if err != nil || r.turn.Take(ctx) != nil {
			continue
		}
		before := r.done
		_, _ = r.pass(ctx, scan{paths: paths, maxSize: text.MaxSize, plan: r.plan}, func(done, total int) {
			if r.done = before + done; r.Progress != nil && done < total {
				r.reported = true
				r.Progress(r.done, before+total+r.waiting())
			}
		})
		r.turn.Release()
	}
}
