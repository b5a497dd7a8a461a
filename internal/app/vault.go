package app

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/privacy/vault/vaultclient"
	"alcove/internal/tool"
)

// credential is the chosen server's key. One that the vault released has a name, and App.locks as it then was.
type credential struct {
	value, name string
	locks       int
}

func (a *App) now() time.Time {
	if a.host.Clock.Now == nil {
		return time.Now()
	}
	return time.UnixMilli(a.host.Clock.Now())
}

func (a *App) newVault() *vaultclient.Client {
	a.masks.Key = a.tagKey
	return vaultclient.New(vaultclient.Options{
		Store: a.host.Store, Now: a.now, Masks: &a.masks, Changed: func() { a.update(func() {}) },
		Learned: func() { go a.maskStored() },
		Modules: a.host.Modules,
	})
}

const (
	tagKeyFormat store.Format = 1
	tagKeyKey                 = "marker-key"
)

// tagKey is stored, so that a marker in a conversation still stands for its value after a reload.
func (a *App) tagKey() (key []byte) {
	ctx := context.Background()
	if tagKeyFormat.Load(ctx, a.host.Store, tagKeyKey, &key) == nil && len(key) == 0 {
		key = []byte(rand.Text())
		_ = tagKeyFormat.Save(ctx, a.host.Store, tagKeyKey, key) // without it an old marker is refused, and nothing is lost
	}
	return key
}

// VaultPassword opens or makes the vault.
type VaultPassword struct {
	Password string `json:"password"`
}

// PasswordChange has the password in force, and the one to follow it.
type PasswordChange struct {
	Password string `json:"password"`
	Next     string `json:"next"`
}

// vaultMethods are handled in order, so that a lock cannot overtake the unlock before it.
func (a *App) vaultMethods() rpc.Methods {
	methods := a.vault.Methods()
	methods["vault.create"] = thenState(a, func(ctx context.Context, r VaultPassword) error { return a.vault.Create(ctx, r.Password) })
	methods["vault.changePassword"] = thenState(a, func(ctx context.Context, r PasswordChange) error {
		return a.vault.ChangePassword(ctx, r.Password, r.Next)
	})
	methods["vault.unlock"] = thenState(a, a.unlockVault)
	methods["vault.useKey"] = thenState(a, a.useKey)
	methods["vault.check"] = thenState(a, func(ctx context.Context, _ struct{}) error {
		a.localOnly()
		return a.vault.Check(ctx)
	})
	methods["vault.lock"] = thenState(a, func(ctx context.Context, _ struct{}) error {
		a.takeBackKey()
		a.vault.Lock(ctx)
		return nil
	})
	methods["vault.erase"] = thenState(a, func(ctx context.Context, _ struct{}) error {
		err := a.vault.Erase(ctx)
		if err == nil {
			a.takeBackKey()
		}
		return err
	})
	return methods
}

func (a *App) unlockVault(ctx context.Context, request VaultPassword) error {
	a.unlocking.Lock()
	defer a.unlocking.Unlock()
	err := a.vault.Unlock(ctx, request.Password)
	if state := a.State(); err == nil && !state.HasKey && state.Settings.BaseURL != "" {
		// The vault is open either way, and vault.useKey says what is wrong with a key.
		if name, value, _ := a.vault.KeyFor(ctx, llm.Origin(state.Settings.BaseURL)); name != "" {
			_ = a.release(name, value)
		}
	}
	return err
}

func (a *App) useKey(ctx context.Context, request vaultclient.SecretName) error {
	secret, err := a.vault.Secret(ctx, request.Name)
	switch chosen := llm.Origin(a.State().Settings.BaseURL); {
	case err != nil:
		return err
	case chosen == "":
		return errors.New("choose a server first, and then its key")
	case secret.Host != "" && secret.Host != chosen:
		return fmt.Errorf("%s was saved for %s, so it is not sent to %s; choose that server, or another key", secret.Name, secret.Host, chosen)
	}
	return a.release(secret.Name, secret.Value)
}

func (a *App) release(name, value string) error {
	if value = strings.TrimSpace(value); !llm.ValidKey(value) {
		return fmt.Errorf("%s holds a line break or another character that no key has; choose another secret", name)
	}
	a.update(func() { a.key, a.model = credential{value, name, a.locks}, nil })
	return nil
}

func (a *App) takeBackKey() {
	a.update(func() {
		if a.locks++; a.key.name != "" {
			a.key, a.model = credential{}, nil
		}
	})
}

// revoked stops a running turn, which has its own copy of the key, from using one that has been taken back.
func (a *App) revoked(key credential) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if key.name == "" || key.locks == a.locks || key.value == a.key.value {
		return nil
	}
	return &llm.Error{Cause: llm.CauseKey, Message: "Nothing was sent, because locking the vault took back the server's key. Unlock it in Settings."}
}

func (a *App) withSecrets(tools tool.Set) tool.Set {
	if len(a.vault.Names()) == 0 {
		return tools
	}
	return tools.With(tool.HasVault)
}
