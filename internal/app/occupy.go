package app

import "context"

// claim makes run the one thing that is running, or else gives what is.
func (a *App) claim(run *running) (other *running) {
	a.update(func() {
		if other = a.running; other == nil {
			a.running = run
			a.yield()
		}
	})
	return other
}

func (a *App) finish(run *running) {
	run.cancel()
	a.update(func() { a.running = nil })
	close(run.done)
}

// occupy makes the core busy with work that is no turn, so that it can ask and be stopped.
func (a *App) occupy(ctx context.Context, caller string) (_ context.Context, finish func(), other *running) {
	ctx, cancel := context.WithCancel(ctx)
	run := &running{cancel: cancel, done: make(chan struct{}), aside: true, caller: caller}
	if other = a.claim(run); other != nil {
		cancel()
	}
	return ctx, func() { a.finish(run) }, other
}

// awaitTurn is occupy, once the core is free.
func (a *App) awaitTurn(ctx context.Context, caller string) (_ context.Context, finish func(), err error) {
	for {
		work, finish, other := a.occupy(ctx, caller)
		if other == nil {
			return work, finish, nil
		}
		select {
		case <-other.done:
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
}

// occupyProject is occupy for a command of the user's.
func (a *App) occupyProject(ctx context.Context) (_ context.Context, _ *project, finish func(), err error) {
	open, err := a.orWorkspace(ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	ctx, finish, other := a.occupy(ctx, "")
	if other != nil {
		return nil, nil, nil, errBusy
	}
	return ctx, open, finish, nil
}
