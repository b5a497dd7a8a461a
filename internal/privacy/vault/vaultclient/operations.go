package vaultclient

import (
	"context"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/module"
	"alcove/internal/privacy/vault/vaultapi"
)

// Item is a secret in a list, where its Value is empty.
type Item = vaultapi.Secret

// Check looks at the clock and at what other tabs have stored. It is not use, and loads no module while locked.
func (c *Client) Check(ctx context.Context) error {
	_, err := read(ctx, c, vaultapi.Check, module.None{})
	return err
}

// Create makes an empty vault and leaves it open.
func (c *Client) Create(ctx context.Context, password string) error {
	_, err := write(ctx, c, vaultapi.Create, password)
	return err
}

// Unlock opens the vault, and has its values masked from now on.
func (c *Client) Unlock(ctx context.Context, password string) error {
	_, err := read(ctx, c, vaultapi.Unlock, password)
	return err
}

// Lock drops the key. It cannot fail.
func (c *Client) Lock(ctx context.Context) {
	_ = c.operate(ctx, func(ctx context.Context) error {
		c.close(ctx)
		return nil
	})
}

// List gives the secrets by name, without their values.
func (c *Client) List(ctx context.Context) ([]Item, error) {
	reply, err := read(ctx, c, vaultapi.List, module.None{})
	return reply.List, err
}

// Add stores a secret and gives the new list. Host, if not empty, is the address of the server whose key it is.
func (c *Client) Add(ctx context.Context, name, value, host string, replace bool) ([]Item, error) {
	secret := vaultapi.Secret{Name: name, Value: value, UpdatedAt: c.options.Now().UnixMilli()}
	if strings.TrimSpace(host) != "" {
		address, err := llm.NormalBaseURL(host)
		if err != nil {
			return nil, fail(string(llm.CauseAddress), err.Error())
		}
		secret.Host = llm.Origin(address)
	}
	reply, err := write(ctx, c, vaultapi.Add, vaultapi.Addition{Secret: secret, Replace: replace})
	return reply.List, err
}

// Reveal gives a secret's value.
func (c *Client) Reveal(ctx context.Context, name string) (string, error) {
	secret, err := c.Secret(ctx, name)
	return secret.Value, err
}

// Secret gives a secret whole, with its name as it was stored and its host.
func (c *Client) Secret(ctx context.Context, name string) (vaultapi.Secret, error) {
	reply, err := read(ctx, c, vaultapi.Reveal, name)
	return reply.Value, err
}

// KeyFor gives the newest secret that was saved for an origin. The name is empty if there is none.
func (c *Client) KeyFor(ctx context.Context, origin string) (name, value string, err error) {
	reply, err := read(ctx, c, vaultapi.KeyFor, origin)
	return reply.Value.Name, reply.Value.Value, err
}

// Delete removes a secret and gives the new list. Its value stays masked.
func (c *Client) Delete(ctx context.Context, name string) ([]Item, error) {
	reply, err := write(ctx, c, vaultapi.Delete, name)
	return reply.List, err
}

// ChangePassword encrypts the open vault under another password, which locks it in other tabs.
func (c *Client) ChangePassword(ctx context.Context, password, next string) error {
	_, err := write(ctx, c, vaultapi.ChangePassword, vaultapi.Passwords{Current: password, Next: next})
	return err
}

// Export gives a file name and the record as it is stored, even if it is locked, damaged or newer.
func (c *Client) Export(ctx context.Context) (name, text string, err error) {
	err = c.operate(ctx, func(ctx context.Context) error {
		record, err := c.load(ctx)
		if err == nil && record == nil {
			return errNone
		}
		text = string(record)
		return err
	})
	return "alcove-vault.json", text, err
}

// Import adds a file's secrets to the open vault. Where there is no vault, the file becomes it and is left open.
func (c *Client) Import(ctx context.Context, text, password string) (vaultapi.Imported, error) {
	// One byte too many is enough for the module to refuse it.
	file := []byte(text[:min(len(text), vaultapi.MaxRecord+1)])
	reply, err := write(ctx, c, vaultapi.Import, vaultapi.File{Record: file, Password: password})
	return reply.Value, err
}

// Erase destroys the vault, whatever state it is in.
func (c *Client) Erase(ctx context.Context) error {
	return c.operate(ctx, func(ctx context.Context) error {
		return c.exclusively(ctx, func() error {
			err := c.options.Store.Delete(ctx, key)
			if err == nil {
				_, err = c.load(ctx)
			}
			return err
		})
	})
}
