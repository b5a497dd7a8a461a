package connectors

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/app/settings"
	"alcove/internal/connector/connectorapi"
	"alcove/internal/llm"
	"alcove/internal/privacy/vault/vaultclient"
	"alcove/internal/workspace/text"
)

// heldKey is a key in memory. Like the model's, it outlasts a vault that locks by itself.
type heldKey struct {
	connectorapi.Key
	// unsaved is newer than what the vault has, and is stored once that is open.
	unsaved bool
}

func vaultName(one server) string { return one.Name + " (connector)" }

func (s *Service) vaultIs(status string) bool { return s.Vault.Client.Status().Status == status }

// keyOf gives the zero key where there is none. The stored one comes first, since another tab may have renewed it.
func (s *Service) keyOf(ctx context.Context, one server) (heldKey, error) {
	if one.Auth == "" {
		return heldKey{}, nil
	}
	s.mu.Lock()
	held := s.keys[one.Name]
	s.mu.Unlock()
	if held.Server == one.URL && (held.unsaved && one.Auth != bySecret || s.InTab && !s.vaultIs(vaultclient.Open)) {
		return held, nil
	}
	key, err := s.storedKey(ctx, one)
	if err != nil || key.Server != one.URL { // a key goes only to the address that it was given for
		key = connectorapi.Key{}
	}
	s.hold(one, heldKey{Key: key})
	return heldKey{Key: key}, err
}

func (s *Service) storedKey(ctx context.Context, one server) (key connectorapi.Key, err error) {
	switch names := s.Vault.Client.Names(); {
	case !s.InTab:
		err = format.Load(ctx, s.Store, keyPrefix+one.Name, &key)
	case one.Auth == bySecret && slices.Contains(names, one.Secret):
		return s.secretKey(ctx, &one)
	case one.Auth != bySecret && slices.Contains(names, vaultName(one)):
		var value string
		value, err = s.Vault.Client.Reveal(ctx, vaultName(one))
		_ = json.Unmarshal([]byte(value), &key) // the user may have replaced it, and then there is none
	}
	return key, err
}

// secretKey also spells the secret's name as the vault does.
func (s *Service) secretKey(ctx context.Context, one *server) (connectorapi.Key, error) {
	secret, err := s.Vault.Client.Secret(ctx, one.Secret)
	if err == nil && secret.Host != "" && secret.Host != llm.Origin(one.URL) {
		return connectorapi.Key{}, fmt.Errorf("%s was saved for %s, so it is not sent to %s; choose another secret", secret.Name, secret.Host, llm.Origin(one.URL))
	}
	one.Secret = secret.Name
	return connectorapi.Key{Server: one.URL, Access: bare(*one, strings.TrimSpace(secret.Value))}, err
}

func (s *Service) hold(one server, held heldKey) {
	s.mask(one, held.Key)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.keys == nil {
		s.keys = map[string]heldKey{}
	}
	s.keys[one.Name] = held
}

func (s *Service) mask(one server, key connectorapi.Key) {
	for _, value := range []string{key.Access, key.Refresh, key.ClientSecret} {
		if one.Auth != bySecret && !settings.IsPlaceholder(value) {
			s.Masks.Add(one.Name+" token", value)
		}
	}
}

// keep stores a key: in the tab only in the vault, and for the command, which has none, among its state.
func (s *Service) keep(ctx context.Context, one server, key connectorapi.Key) (err error) {
	s.hold(one, heldKey{key, true})
	switch {
	case !s.InTab:
		err = format.Save(context.WithoutCancel(ctx), s.Store, keyPrefix+one.Name, key)
	case s.vaultIs(vaultclient.Open):
		// With a host it would pass for the key of a model server there.
		_, err = s.Vault.Client.Add(ctx, vaultName(one), text.JSON(key), "", true)
	default:
		return nil
	}
	s.hold(one, heldKey{key, err != nil})
	return err
}

func (s *Service) forget(ctx context.Context, one server) (err error) {
	switch {
	case !s.InTab:
		err = s.Store.Delete(ctx, keyPrefix+one.Name)
	case slices.Contains(s.Vault.Client.Names(), vaultName(one)):
		_, err = s.Vault.Client.Delete(ctx, vaultName(one))
	case s.vaultIs(vaultclient.Locked) && (one.Auth == byToken || one.Auth == bySignIn):
		err = errors.New("unlock the vault first, so that the connector's key can be deleted from it")
	}
	if err == nil {
		s.hold(one, heldKey{})
	}
	return err
}

// VaultOpened takes the keys out while it can, and stores those that have waited. A use of the connector names any failure.
func (s *Service) VaultOpened(ctx context.Context) {
	servers, _ := s.servers(ctx)
	for _, one := range servers {
		if held, _ := s.keyOf(ctx, one); held.unsaved {
			_ = s.keep(ctx, one, held.Key)
		}
	}
}

// VaultLocked takes back every key, as locking by hand does with the model's.
func (s *Service) VaultLocked() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keys, s.sessions = nil, nil
}
