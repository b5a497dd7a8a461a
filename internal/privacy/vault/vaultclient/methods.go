package vaultclient

import (
	"context"

	"alcove/internal/platform/rpc"
)

// params serves all the methods, since each type costs the core a copy of rpc.Method.
type params struct {
	Name, Value, Host, Text, Password string
	Replace                           bool
}

// Methods gives the protocol's methods that neither return the state nor touch the chosen server's key.
func (k *Keeper) Methods() map[string]rpc.Handler {
	return map[string]rpc.Handler{
		"vault.list": rpc.Method(func(ctx context.Context, _ params) (any, error) { return k.List(ctx) }),
		"vault.add": rpc.Method(func(ctx context.Context, p params) (any, error) {
			return k.Add(ctx, p.Name, p.Value, p.Host, p.Replace)
		}),
		"vault.reveal": rpc.Method(func(ctx context.Context, p params) (any, error) {
			value, err := k.Reveal(ctx, p.Name)
			return map[string]any{"value": value}, err
		}),
		"vault.delete": rpc.Method(func(ctx context.Context, p params) (any, error) { return k.Delete(ctx, p.Name) }),
		"vault.export": rpc.Method(func(ctx context.Context, _ params) (any, error) {
			name, text, err := k.Export(ctx)
			return map[string]any{"name": name, "text": text}, err
		}),
		"vault.import": rpc.Method(func(ctx context.Context, p params) (any, error) {
			return rpc.Later(func() (any, error) { return k.Import(ctx, p.Text, p.Password) }), nil
		}),
	}
}
