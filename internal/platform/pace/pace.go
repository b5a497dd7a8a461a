// Package pace lets a cancellation into a long computation. On wasm it arrives through the event loop, which runs
// only while every goroutine is blocked, so each job computes on one goroutine, and that one sleeps now and then.
package pace

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	busyTime = 50 * time.Millisecond
	restTime = time.Millisecond
)

// Pacer remembers when its job last rested. The zero value is ready, and it is safe for concurrent use.
type Pacer struct {
	rested atomic.Int64
	steps  atomic.Uint32
}

// Step is Breathe for work of a few microseconds, which reading the clock would slow down.
func (p *Pacer) Step(ctx context.Context) error {
	if p.steps.Add(1)%64 != 0 {
		return nil
	}
	return p.Breathe(ctx)
}

// Breathe rests if the job has been busy for a while, and gives the context's error.
func (p *Pacer) Breathe(ctx context.Context) error {
	now, rested := time.Now().UnixNano(), p.rested.Load()
	if busy := time.Duration(now - rested); rested == 0 || busy < 0 {
		p.rested.Store(now)
	} else if busy > busyTime {
		time.Sleep(restTime)
		p.rested.Store(time.Now().UnixNano())
	}
	return ctx.Err()
}
