package indexapi

import (
	"context"
	"sync"
	"time"
)

// lull is how long no question must have been open before work that can wait begins.
const lull = 200 * time.Millisecond

// traffic keeps work that can wait out of the way of the questions that somebody waits for. In a folder that
// is not observed each question starts from nothing, so two at once would undo each other's work.
type traffic struct {
	mu     sync.Mutex
	urgent int
	open   int
	ended  time.Time
	// overtaken ends when the next urgent question comes.
	overtaken context.Context
	overtake  context.CancelFunc
}

func newTraffic() *traffic {
	t := &traffic{ended: time.Now()}
	t.overtaken, t.overtake = context.WithCancel(context.Background())
	return t
}

func (t *traffic) count(urgent, open int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.urgent, t.open, t.ended = t.urgent+urgent, t.open+open, time.Now()
	if urgent > 0 {
		t.overtake()
		t.overtaken, t.overtake = context.WithCancel(context.Background())
	}
}

// await returns once ready holds, with a context that ends at the next urgent question.
func (t *traffic) await(ctx context.Context, ready func() bool) context.Context {
	for {
		t.mu.Lock()
		done, overtaken := ready(), t.overtaken
		t.mu.Unlock()
		if done || ctx.Err() != nil {
			return overtaken
		}
		time.Sleep(lull / 8)
	}
}

// yielding runs work between urgent questions, and again if one overtakes it.
func (t *traffic) yielding(ctx context.Context, work func(context.Context) error) error {
	t.count(0, 1)
	defer t.count(0, -1)
	for {
		overtaken := t.await(ctx, func() bool { return t.urgent == 0 })
		attempt, cancel := context.WithCancel(ctx)
		unhook := context.AfterFunc(overtaken, cancel)
		err := work(attempt)
		unhook()
		if cancel(); err == nil || ctx.Err() != nil || overtaken.Err() == nil {
			return err
		}
	}
}

// AwaitLull returns once no question has been open for a moment. After ctx has ended any gap between urgent
// questions will do, but one that is under way, as a first search may be for minutes, is not disturbed.
func (s *Source) AwaitLull(ctx context.Context) {
	t := s.client.traffic
	t.await(ctx, func() bool { return t.open == 0 && time.Since(t.ended) >= lull })
	t.await(s.client.life, func() bool { return t.urgent == 0 })
}
