package vaultclient

import (
	"context"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/privacy/vault/vaultapi"
)

// Item is a secret in a list, where its Value is empty.
type Item = vaultapi.Secret

// Check looks at the clock and at what other tabs have stored. It is not use, and loads no module while locked.
func (k *Keeper) Check(ctx context.Context) error {
	_, err := k.read(ctx, vaultapi.Request{Op: vaultapi.Check})
	return err
}

// Create makes an empty vault and leaves it open.
func (k *Keeper) Create(ctx context.Context, password string) error {
	_, err := k.write(ctx, vaultapi.Request{Op: vaultapi.Create, Password: password})
	return err
}

// Unlock opens the vault, and has its values masked from now on.
func (k *Keeper) Unlock(ctx context.Context, password string) error {
	_, err := k.read(ctx, vaultapi.Request{Op: vaultapi.Unlock, Password: password})
	return err
}

// Lock drops the key. It cannot fail.
func (k *Keeper) Lock(ctx context.Context) {
	_ = k.operate(ctx, func(ctx context.Context) error {
		k.close(ctx)
		return nil
	})
}

// List gives the secrets by name, without their values.
func (k *Keeper) List(ctx context.Context) ([]Item, error) {
	reply, err := k.read(ctx, vaultapi.Request{Op: vaultapi.List})
	return reply.List, err
}

// Add stores a secret and gives the new list. Host, if not empty, is the address of the server whose key it is.
func (k *Keeper) Add(ctx context.Context, name, value, host string, replace bool) ([]Item, error) {
	secret := vaultapi.Secret{Name: name, Value: value, UpdatedAt: k.options.Now().UnixMilli()}
	if strings.TrimSpace(host) != "" {
		address, err := llm.NormalBaseURL(host)
		if err != nil {
			return nil, fail(string(llm.CauseAddress), err.Error())
		}
		secret.Host = llm.Origin(address)
	}
	reply, err := k.write(ctx, vaultapi.Request{Op: vaultapi.Add, Secret: secret, Replace: replace})
	return reply.List, err
}

// Reveal gives a secret's value.
func (k *Keeper) Reveal(ctx context.Context, name string) (string, error) {
	secret, err := k.Secret(ctx, name)
	return secret.Value, err
}

// Secret gives a secret whole, with its name as it was stored and its host.
func (k *Keeper) Secret(ctx context.Context, name string) (vaultapi.Secret, error) {
	reply, err := k.read(ctx, vaultapi.Request{Op: vaultapi.Reveal, Secret: vaultapi.Secret{Name: name}})
	return reply.Found, err
}

// KeyFor gives the newest secret that was saved for an origin. The name is empty if there is none.
func (k *Keeper) KeyFor(ctx context.Context, origin string) (name, value string, err error) {
	reply, err := k.read(ctx, vaultapi.Request{Op: vaultapi.KeyFor, Secret: vaultapi.Secret{Host: origin}})
	return reply.Found.Name, reply.Found.Value, err
}

// Delete removes a secret and gives the new list. Its value stays masked.
func (k *Keeper) Delete(ctx context.Context, name string) ([]Item, error) {
	reply, err := k.write(ctx, vaultapi.Request{Op: vaultapi.Delete, Secret: vaultapi.Secret{Name: name}})
	return reply.List, err
}

// ChangePassword encrypts the open vault under another password, which locks it in other tabs.
func (k *Keeper) ChangePassword(ctx context.Context, password, next string) error {
	_, err := k.write(ctx, vaultapi.Request{Op: vaultapi.ChangePassword, Password: password, Next: next})
	return err
}

// Export gives a file name and the record as it is stored, even if it is locked, damaged or newer.
func (k *Keeper) Export(ctx context.Context) (name, text string, err error) {
	err = k.operate(ctx, func(ctx context.Context) error {
		record, err := k.load(ctx)
		if err == nil && record == nil {
			return errNone
		}
		text = string(record)
		return err
	})
	return "alcove-vault.json", text, err
}

// Import adds a file's secrets to the open vault. Where there is no vault, the file becomes it and is left open.
func (k *Keeper) Import(ctx context.Context, text, password string) (vaultapi.Imported, error) {
	// One byte too many is enough for the module to refuse it.
	file := []byte(text[:min(len(text), vaultapi.MaxRecord+1)])
	reply, err := k.write(ctx, vaultapi.Request{Op: vaultapi.Import, File: file, Password: password})
	return reply.Imported, err
}

// Erase destroys the vault, whatever state it is in.
func (k *Keeper) Erase(ctx context.Context) error {
	return k.operate(ctx, func(ctx context.Context) error {
		return k.exclusively(ctx, func() error {
			err := k.options.Store.Delete(ctx, key)
			if err == nil {
				_, err = k.load(ctx)
			}
			return err
		})
	})
}
