package pace

import "context"

// Turn is a lock whose wait can be cancelled.
type Turn chan struct{}

// NewTurn returns one that nobody holds.
func NewTurn() Turn { return make(Turn, 1) }

// Take waits for the turn, or fails with the context's error.
func (t Turn) Take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Release ends a turn that was taken.
func (t Turn) Release() { <-t }
