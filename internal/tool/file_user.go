package tool

import "context"

// Move does what the file tool does, without a gate: it is for the user's own acts, on paths that are spelled right.
func (e *Env) Move(ctx context.Context, from, to string) (Result, error) {
	return e.act(ctx, Args{"action": "move", "path": from, "to": to})
}

// Delete is Move's counterpart for deleting.
func (e *Env) Delete(ctx context.Context, path string) (Result, error) {
	return e.act(ctx, Args{"action": "delete", "path": path})
}

func (e *Env) act(ctx context.Context, args Args) (Result, error) {
	env := *e
	env.exact = true
	plan, err := planFile(ctx, &env, args)
	if err != nil {
		return Result{}, err
	}
	return plan.Apply(ctx)
}
