// Package vault opens and locks the user's secrets, releases a server's key, and holds work back until they can be masked.
package vault

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"alcove/internal/app/events"
	"alcove/internal/app/settings"
	"alcove/internal/app/work"
	"alcove/internal/llm"
	"alcove/internal/module"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/vault/vaultclient"
	"alcove/internal/tool"
)

// Service is this core's hold on the vault.
type Service struct {
	Events   *events.Hub
	Work     *work.Runner
	Settings *settings.Service
	Store    store.Store
	Masks    *mask.Set
	// Connectors hold keys from the vault, as Settings does.
	Connectors interface {
		VaultOpened(context.Context)
		VaultLocked()
	}

	// Client is set by Start.
	Client *vaultclient.Client

	unlocking sync.Mutex // held while the vault is unlocked and its key released
}

// Start connects to the module, and does no I/O.
func (s *Service) Start(modules module.Host, now func() time.Time) {
	s.Masks.Key = s.tagKey
	s.Client = vaultclient.New(vaultclient.Options{
		Store: s.Store, Now: now, Masks: s.Masks, Changed: s.Events.Changed,
		Learned: func() { go s.maskStored() },
		Modules: modules,
	})
}

// Describe fills in its part of the state.
func (s *Service) Describe(state *events.State) { state.Vault = s.Client.Status() }

const (
	tagKeyFormat store.Format = 1
	tagKeyKey                 = "marker-key"
)

// tagKey is stored, so that a marker in a conversation still stands for its value after a reload.
func (s *Service) tagKey() (key []byte) {
	ctx := context.Background()
	if tagKeyFormat.Load(ctx, s.Store, tagKeyKey, &key) == nil && len(key) == 0 {
		key = []byte(rand.Text())
		_ = tagKeyFormat.Save(ctx, s.Store, tagKeyKey, key) // without it an old marker is refused, and nothing is lost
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

// Methods are handled in order, so that a lock cannot overtake the unlock before it.
func (s *Service) Methods() rpc.Methods {
	methods := s.Client.Methods()
	methods["vault.create"] = events.ThenState(s.Events, func(ctx context.Context, r VaultPassword) error {
		defer s.Connectors.VaultOpened(ctx)
		return s.Client.Create(ctx, r.Password)
	})
	methods["vault.changePassword"] = events.ThenState(s.Events, func(ctx context.Context, r PasswordChange) error {
		return s.Client.ChangePassword(ctx, r.Password, r.Next)
	})
	methods["vault.unlock"] = events.ThenState(s.Events, s.unlockVault)
	methods["vault.useKey"] = events.ThenState(s.Events, s.useKey)
	methods["vault.check"] = events.ThenState(s.Events, func(ctx context.Context, _ struct{}) error {
		s.Settings.Current() // another tab may have chosen another server
		return s.Client.Check(ctx)
	})
	methods["vault.lock"] = events.ThenState(s.Events, func(ctx context.Context, _ struct{}) error {
		s.Settings.TakeBackKey()
		s.Client.Lock(ctx)
		s.Connectors.VaultLocked()
		return nil
	})
	methods["vault.erase"] = events.ThenState(s.Events, func(ctx context.Context, _ struct{}) error {
		err := s.Client.Erase(ctx)
		if err == nil {
			s.Settings.TakeBackKey()
			s.Connectors.VaultLocked()
		}
		return err
	})
	return methods
}

func (s *Service) unlockVault(ctx context.Context, request VaultPassword) error {
	s.unlocking.Lock()
	defer s.unlocking.Unlock()
	defer s.Connectors.VaultOpened(ctx)
	err := s.Client.Unlock(ctx, request.Password)
	if state := s.Events.State(); err == nil && !state.HasKey && state.Settings.BaseURL != "" {
		// The vault is open either way, and vault.useKey says what is wrong with a key.
		if name, value, _ := s.Client.KeyFor(ctx, llm.Origin(state.Settings.BaseURL)); name != "" {
			_ = s.Settings.UseKey(name, value)
		}
	}
	return err
}

func (s *Service) useKey(ctx context.Context, request vaultclient.SecretName) error {
	secret, err := s.Client.Secret(ctx, request.Name)
	switch chosen := llm.Origin(s.Settings.Cached().BaseURL); {
	case err != nil:
		return err
	case chosen == "":
		return errors.New("choose a server first, and then its key")
	case secret.Host != "" && secret.Host != chosen:
		return fmt.Errorf("%s was saved for %s, so it is not sent to %s; choose that server, or another key", secret.Name, secret.Host, chosen)
	}
	return s.Settings.UseKey(secret.Name, secret.Value)
}

// WithSecrets adds the tool that names the vault's secrets, while there are any.
func (s *Service) WithSecrets(tools tool.Set) tool.Set {
	if len(s.Client.Names()) == 0 {
		return tools
	}
	return tools.With(tool.HasVault)
}
