package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"alcove/internal/llm"
)

const (
	maxAttempts = 6
	firstWait   = 500 * time.Millisecond
	// longestWait is the most that a server can ask for before the user is told instead.
	longestWait = 2 * time.Minute
)

var waiting = Activity{Label: "Waiting for the model"}

// silent tells the user that nothing is coming, long before the request is given up.
func silent(silence llm.Silence) Activity {
	if silence.For == 0 {
		return waiting
	}
	return Activity{Silent: true, Label: fmt.Sprintf("The server has sent nothing for %s; waiting up to %s in case it is only slow",
		llm.InWords(silence.For), llm.InWords(silence.Limit))}
}

// withRetries is retry for a request of the turn's own.
func (t *Turn) withRetries(ctx context.Context, attempt func() error) error {
	return retry(ctx, t.Watcher, func() error {
		if err := t.passHosts(ctx); err != nil {
			return err
		}
		t.Watcher.Activity(waiting)
		return attempt()
	})
}

func (t *Turn) passHosts(ctx context.Context) error {
	return t.Gate.Pass(ctx, Question{Title: "Use the model's server"}, t.Hosts...)
}

// retry tries again, in view of the user, for as long as the server's trouble looks passing.
func retry(ctx context.Context, watcher Watcher, attempt func() error) error {
	for count := 1; ; count++ {
		err := attempt()
		failure, ok := errors.AsType[*llm.Error](err)
		if !ok || !failure.Retryable() || count == maxAttempts || failure.RetryAfter > longestWait {
			return err
		}
		watcher.Delta(Delta{Reset: true})
		label := fmt.Sprintf("%s; trying again (%d of %d)", troubleOf(failure), count+1, maxAttempts)
		if err := countDown(ctx, watcher, label, cmp.Or(failure.RetryAfter, firstWait<<(count-1))); err != nil {
			return err
		}
	}
}

func troubleOf(failure *llm.Error) string {
	switch failure.Cause {
	case llm.CauseBusy:
		return "The server is busy"
	case llm.CauseDropped:
		return "The reply broke off"
	default:
		return "The server failed"
	}
}

func countDown(ctx context.Context, watcher Watcher, label string, wait time.Duration) error {
	for ; wait > 0; wait -= time.Second {
		watcher.Activity(Activity{Label: label, SecondsLeft: int((wait + time.Second - 1) / time.Second), Retrying: true})
		select {
		case <-time.After(min(wait, time.Second)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
