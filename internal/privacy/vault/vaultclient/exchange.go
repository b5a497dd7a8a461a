package vaultclient

import (
	"context"
	"crypto/sha256"
	"errors"
	"time"

	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/privacy/vault/vaultapi"
)

const (
	// key names both the record and its lock.
	key = "vault"
	// patience outlasts another tab's change of password, which derives two keys.
	patience = 20 * time.Second
)

var (
	errNone   = fail(vaultapi.CauseLocked, "There is no vault yet. Create one in Settings.")
	errLocked = fail(vaultapi.CauseLocked, "The vault is locked. Unlock it in Settings.")
)

func fail(cause, message string) error {
	failure := &rpc.Error{Code: rpc.CodeFailed, Message: message}
	if cause != "" {
		failure.Data = map[string]any{"cause": cause}
	}
	return failure
}

func asFailure(err error) error {
	if _, ok := errors.AsType[*rpc.Error](err); ok || err == nil {
		return err
	}
	return fail("", err.Error())
}

// load gives the record as it is stored now, since another tab may have changed it, or nil if there is none.
func (c *Client) load(ctx context.Context) ([]byte, error) {
	record, err := c.options.Store.Get(ctx, key)
	exists := err == nil
	if !exists && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	c.mu.Lock()
	c.exists, c.stored = exists, sha256.Sum256(record)
	c.mu.Unlock()
	if !exists {
		c.close(ctx)
		return nil, nil
	}
	return append([]byte{}, record...), nil // an empty record is a damaged vault, not a missing one
}

// exclusively keeps other tabs from changing the record meanwhile.
func (c *Client) exclusively(ctx context.Context, change func() error) error {
	for start := time.Now(); time.Since(start) < patience; time.Sleep(10 * time.Millisecond) {
		unlock, err := c.options.Store.TryLock(ctx, key)
		if err == nil {
			defer unlock()
			return change()
		}
		if !errors.Is(err, store.ErrLocked) {
			return err
		}
	}
	return fail("", "Another tab is busy with the vault. Try again.")
}

// read makes a call that leaves the record as it is.
func read[Args, Value any](ctx context.Context, c *Client, f vaultapi.Func[Args, Value], args Args) (reply vaultapi.Reply[Value], err error) {
	err = c.operate(ctx, func(ctx context.Context) error { return exchange(ctx, c, f, args, &reply) })
	return reply, err
}

// write makes a call that may change the record.
func write[Args, Value any](ctx context.Context, c *Client, f vaultapi.Func[Args, Value], args Args) (reply vaultapi.Reply[Value], err error) {
	err = c.operate(ctx, func(ctx context.Context) error {
		return c.exclusively(ctx, func() error { return exchange(ctx, c, f, args, &reply) })
	})
	return reply, err
}

// exchange takes the stored record to the module, and stores what comes back.
func exchange[Args, Value any](ctx context.Context, c *Client, f vaultapi.Func[Args, Value], args Args, result *vaultapi.Reply[Value]) error {
	record, err := c.load(ctx)
	checking := f.Name == vaultapi.Check.Name
	if err != nil || checking && c.session == "" {
		return err
	}
	if err := c.possible(f.Name, record != nil); err != nil {
		return err
	}
	reply, err := f.Call(ctx, c.options.Modules, vaultapi.Request[Args]{Session: c.session, Record: record, Args: args})
	if err != nil {
		if c.session == "" {
			return err
		}
		reply.Cause, reply.Failure = vaultapi.CauseLocked, "The vault has locked, because "+err.Error()+". Unlock it again."
	}
	if reply.Cause == vaultapi.CauseLocked {
		c.close(ctx)
	}
	if reply.Failure != "" {
		if checking {
			c.close(ctx) // unlocking will say what is wrong with the record
			return nil
		}
		return fail(reply.Cause, reply.Failure)
	}
	if reply.Record != nil {
		if err := c.options.Store.Put(ctx, key, reply.Record); err != nil {
			c.end(ctx, reply.Session)
			return err
		}
		record = reply.Record
	}
	c.accept(ctx, reply.State, record, !checking)
	*result = reply
	return nil
}

// possible refuses, without loading the module, a call that the vault's status rules out.
func (c *Client) possible(call string, exists bool) error {
	switch {
	case !exists && (call == vaultapi.Create.Name || call == vaultapi.Import.Name):
		return nil
	case !exists:
		return errNone
	case call == vaultapi.Create.Name:
		return fail(vaultapi.CauseExists, "There is a vault already. Unlock it, or erase it first if its password is lost.")
	case call != vaultapi.Unlock.Name && c.session == "":
		return errLocked
	}
	return nil
}
