package vaultclient

import (
	"context"
	"crypto/sha256"
	"encoding/json"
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

func (k *Keeper) call(ctx context.Context, request vaultapi.Request) (reply vaultapi.Reply, err error) {
	message, err := json.Marshal(request)
	if err == nil {
		message, err = k.options.Call(ctx, message)
	}
	if err == nil {
		err = json.Unmarshal(message, &reply)
	}
	return reply, err
}

// load gives the record as it is stored now, since another tab may have changed it, or nil if there is none.
func (k *Keeper) load(ctx context.Context) ([]byte, error) {
	record, err := k.options.Store.Get(ctx, key)
	exists := err == nil
	if !exists && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	k.mu.Lock()
	k.exists, k.stored = exists, sha256.Sum256(record)
	k.mu.Unlock()
	if !exists {
		k.close(ctx)
		return nil, nil
	}
	return append([]byte{}, record...), nil // an empty record is a damaged vault, not a missing one
}

// exclusively keeps other tabs from changing the record meanwhile.
func (k *Keeper) exclusively(ctx context.Context, change func() error) error {
	for start := time.Now(); time.Since(start) < patience; time.Sleep(10 * time.Millisecond) {
		unlock, err := k.options.Store.TryLock(ctx, key)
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

// read performs a request that leaves the record as it is.
func (k *Keeper) read(ctx context.Context, request vaultapi.Request) (reply vaultapi.Reply, err error) {
	err = k.operate(ctx, func(ctx context.Context) error { return k.exchange(ctx, request, &reply) })
	return reply, err
}

// write performs a request that may change the record.
func (k *Keeper) write(ctx context.Context, request vaultapi.Request) (reply vaultapi.Reply, err error) {
	err = k.operate(ctx, func(ctx context.Context) error {
		return k.exclusively(ctx, func() error { return k.exchange(ctx, request, &reply) })
	})
	return reply, err
}

// exchange takes the stored record to the module, and stores what comes back.
func (k *Keeper) exchange(ctx context.Context, request vaultapi.Request, result *vaultapi.Reply) (err error) {
	if request.Record, err = k.load(ctx); err != nil {
		return err
	}
	request.Session = k.session
	if request.Op == vaultapi.Check && k.session == "" {
		return nil
	}
	if err := possible(request); err != nil {
		return err
	}
	reply, err := k.call(ctx, request)
	if err != nil {
		if k.session == "" {
			return err
		}
		reply = vaultapi.Reply{Cause: vaultapi.CauseLocked, Failure: "The vault has locked, because " + err.Error() + ". Unlock it again."}
	}
	if reply.Cause == vaultapi.CauseLocked {
		k.close(ctx)
	}
	if reply.Failure != "" {
		if request.Op == vaultapi.Check {
			k.close(ctx) // unlocking will say what is wrong with the record
			return nil
		}
		return fail(reply.Cause, reply.Failure)
	}
	if reply.Record != nil {
		if err := k.options.Store.Put(ctx, key, reply.Record); err != nil {
			k.end(ctx, reply.Session)
			return err
		}
		request.Record = reply.Record
	}
	k.accept(ctx, reply, request.Record, request.Op != vaultapi.Check)
	*result = reply
	return nil
}

// possible refuses, without loading the module, what the vault's status rules out.
func possible(request vaultapi.Request) error {
	switch none := request.Record == nil; {
	case none && (request.Op == vaultapi.Create || request.Op == vaultapi.Import):
		return nil
	case none:
		return errNone
	case request.Op == vaultapi.Create:
		return fail(vaultapi.CauseExists, "There is a vault already. Unlock it, or erase it first if its password is lost.")
	case request.Op != vaultapi.Unlock && request.Session == "":
		return errLocked
	}
	return nil
}
