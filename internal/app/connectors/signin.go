package connectors

import (
	"context"
	"errors"
	"fmt"
	"time"

	"alcove/internal/app/settings"
	"alcove/internal/connector/connectorapi"
	"alcove/internal/llm"
	"alcove/internal/platform/store"
	"alcove/internal/privacy/egress"
	"alcove/internal/privacy/vault/vaultclient"
)

// renewAhead is how many seconds before its end a key is renewed.
const renewAhead = 30

// SignInStart names the connector, and the address to which its server sends the user back.
type SignInStart struct {
	Name     string `json:"name"`
	Redirect string `json:"redirect"`
}

// SignInAddress is where the user signs in, or where they have come back to.
type SignInAddress struct {
	Address string `json:"address"`
}

type pendingSignIn struct {
	connectorapi.SignIn
	name string
}

// SignIn begins one, in the place of any other.
func (s *Service) SignIn(ctx context.Context, start SignInStart) (none SignInAddress, _ error) {
	one, err := s.server(ctx, start.Name)
	if err != nil {
		return none, err
	}
	if llm.Origin(start.Redirect) == "" {
		return none, errors.New("give the whole address to which the sign-in returns")
	}
	held, _ := s.keyOf(ctx, one) // then only the scopes that the server names are asked for
	way := s.open(egress.Connector)
	defer way.close()
	client := connectorapi.Client{Server: one.URL, Redirect: start.Redirect, ID: one.ClientID, Scope: held.Scope + " " + one.Scope}
	begun, err := connectorapi.BeginSignIn.Run(ctx, s.Modules, way.send, client)
	if err != nil {
		return none, settings.WithCause(withCure(err))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.signIn = pendingSignIn{begun, one.Name}
	return SignInAddress{begun.Address}, nil
}

// FinishSignIn gets the key, and with it the server's tools.
func (s *Service) FinishSignIn(ctx context.Context, returned SignInAddress) (Connectors, error) {
	s.mu.Lock()
	pending := s.signIn
	s.signIn = pendingSignIn{}
	s.mu.Unlock()
	if pending.Returned = returned.Address; pending.name == "" {
		return Connectors{}, errors.New("no sign-in is under way here; sign in again")
	}
	key, err := s.getKey(ctx, pending.SignIn)
	if err == nil {
		err = s.change(ctx, pending.name, func(one *server) error {
			one.Auth, one.Secret, one.Header, one.Denied = bySignIn, "", "", false
			return s.keep(ctx, *one, key)
		})
	}
	if err != nil {
		return s.listAfter(ctx, err)
	}
	return s.Refresh(ctx, ConnectorName{pending.name})
}

func (s *Service) getKey(ctx context.Context, signIn connectorapi.SignIn) (connectorapi.Key, error) {
	way := s.open(egress.Connector)
	defer way.close()
	key, err := connectorapi.GetKey.Run(ctx, s.Modules, way.send, signIn)
	return key, withCure(err)
}

// renew holds a lock, since a server may end the whole sign-in if two tabs or commands bring the same refresh token.
func (s *Service) renew(ctx context.Context, one server, old connectorapi.Key) (connectorapi.Key, error) {
	unlock, err := store.Lock(ctx, s.Store, "connector-key")
	if err != nil {
		return old, err
	}
	defer unlock()
	if held, err := s.keyOf(ctx, one); err != nil || held.Access != old.Access {
		return held.Key, err
	}
	key, err := s.getKey(ctx, connectorapi.SignIn{Key: old})
	if err == nil {
		_ = s.keep(ctx, one, key) // it works from memory, and the list says that it is unsaved
	}
	return key, err
}

// use makes a request with the server's key, which it renews when it is due or refused.
func (s *Service) use(ctx context.Context, one server, usage connectorapi.Usage) (outcome connectorapi.Outcome, _ error) {
	held, err := s.keyOf(ctx, one)
	if err != nil {
		return outcome, err
	}
	if one.Auth != "" && held.Access == "" {
		return outcome, s.needsKey(one, "has no key here")
	}
	key, due := held.Key, held.Refresh != "" && held.Expires != 0 && held.Expires-renewAhead < time.Now().Unix()
	if !due {
		outcome, err = s.exchange(ctx, one, key, usage)
	}
	if due || outcome.Denied && key.Refresh != "" {
		if key, err = s.renew(ctx, one, key); err == nil {
			outcome, err = s.exchange(ctx, one, key, usage)
		}
	}
	denied := outcome.Denied && err == nil || errors.Is(err, connectorapi.ErrSignedOut)
	if denied || one.Denied && err == nil {
		_ = s.change(ctx, one.Name, func(now *server) error { // the message is true without the record
			if now.Denied, now.Scope = denied, outcome.Scope; now.Auth == "" {
				now.Auth = bySignIn
			}
			one = *now
			return nil
		})
	}
	if denied {
		err = s.needsKey(one, "was refused by its server")
	}
	return outcome, err
}

func (s *Service) needsKey(one server, why string) error {
	cure := "Give it a new token in Settings > Connectors."
	switch {
	case !s.InTab && one.Auth == bySignIn:
		cure = "Sign in with: alcove connector sign-in " + one.Name
	case !s.InTab:
		cure = "Give it a new token with: alcove connector add --name " + one.Name + " --token"
	case !one.Denied && s.vaultIs(vaultclient.Locked):
		cure = "Unlock the vault in Settings."
	case one.Auth == bySignIn:
		cure = "Sign in, in Settings > Connectors."
	}
	return &llm.Error{Cause: llm.CauseKey, Message: fmt.Sprintf("Nothing was done: the connector %s %s. %s", one.Name, why, cure)}
}

// exchange carries on the session with the server.
func (s *Service) exchange(ctx context.Context, one server, key connectorapi.Key, usage connectorapi.Usage) (connectorapi.Outcome, error) {
	way, id := s.open(egress.Connector), one.Name+" "+one.URL
	defer way.close()
	usage.Name, usage.URL, usage.Header, usage.Token, usage.FromPage = one.Name, one.URL, one.Header, key.Access, s.InTab && !way.bridged
	s.mu.Lock()
	if usage.Definition != "" { // a listing follows a new key, which may be another user's
		usage.Session = s.sessions[id]
	}
	s.mu.Unlock()
	outcome, err := connectorapi.Use.Run(ctx, s.Modules, way.send, usage)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions == nil {
		s.sessions = map[string]connectorapi.Session{}
	}
	if err == nil {
		s.sessions[id] = outcome.Session
	}
	return outcome, withCure(err)
}
