package module

import "context"

type progressKey struct{}

// WithProgress has the calls that are made with the returned context report to listen, which must not block.
func WithProgress(ctx context.Context, listen func(done, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, listen)
}

// Progress gives the function with which a handler says how far it has come. In the tab each report is a message.
func Progress(ctx context.Context) func(done, total int) {
	if listen, ok := ctx.Value(progressKey{}).(func(done, total int)); ok {
		return listen
	}
	return func(int, int) {}
}
