package undo

import (
	"context"
	"fmt"
	"sync"

	"alcove/internal/agent"
	"alcove/internal/module"
	"alcove/internal/platform/rpc"
)

// stoppable keeps a short undo or redo in order with the other requests. One that takes long enough to report its
// progress becomes a job, which the chat shows and cancel stops.
func stoppable[P, R any](s *Service, replay func(context.Context, P) (R, error), doing string) func(context.Context, P) (rpc.Reply[R], error) {
	return func(ctx context.Context, what P) (rpc.Reply[R], error) {
		var (
			replayed R
			err      error
			finish   func()
		)
		ctx, stop := context.WithCancel(ctx)
		long, ended := make(chan struct{}), make(chan struct{})
		becomeJob := sync.OnceFunc(func() {
			if job, done, other := s.Work.Occupy(ctx, ""); other == nil {
				finish = done
				context.AfterFunc(job, stop)
				close(long)
			}
		})
		go func() {
			defer close(ended)
			defer stop()
			replayed, err = replay(module.WithProgress(ctx, func(done, total int) {
				if becomeJob(); finish != nil {
					s.Work.Activity(agent.Activity{Label: fmt.Sprintf("%s: %d of %d done", doing, done, total), Done: done, Total: total})
				}
			}), what)
			if finish != nil {
				finish()
			}
		}()
		select {
		case <-long:
		case <-ended:
			return rpc.Reply[R]{Result: replayed}, err
		}
		return rpc.Later(func() (R, error) {
			<-ended
			return replayed, err
		}), nil
	}
}
