package search

import (
	"context"
	"time"
)

const (
	// verdictSlice is the longest that a search waits for its turn behind this work, a large file aside.
	verdictSlice = 10 * time.Millisecond
	// Looking through a larger file would hold up a search, so it is left until one shows it.
	maxJudgedAhead = 4 << 20
)

// judgeSoon looks for secrets in the texts at hand once scans have paused, so that later searches need not.
// The verdicts are never stored, since a later release may know more kinds of secret.
func (x *index) judgeSoon() {
	if x.judging.CompareAndSwap(false, true) {
		time.AfterFunc(storeDelay, x.judgeAll)
	}
}

func (x *index) judgeAll() {
	defer x.judging.Store(false)
	var waiting []*entry
	x.inTurn(func() {
		for _, one := range x.entries {
			if !one.verdict.known.Load() && (one.content != nil || one.spilled) && one.textSize <= maxJudgedAhead {
				waiting = append(waiting, one)
			}
		}
	})
	for ; len(waiting) > 0; time.Sleep(time.Millisecond) {
		x.inTurn(func() {
			for end := time.Now().Add(verdictSlice); len(waiting) > 0 && time.Now().Before(end); waiting = waiting[1:] {
				x.judge(waiting[0])
			}
		})
	}
}

func (x *index) judge(one *entry) {
	file := one.content
	if file == nil && !one.dropped {
		file = x.overflow.get(one)
	}
	if file != nil {
		data, _ := file.lines(false)
		one.verdict.isPlain(one.path, data)
	}
}

func (x *index) inTurn(work func()) {
	_ = x.turn.Take(context.Background()) // it fails only when cancelled
	defer x.turn.Release()
	work()
}
