package vault

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"alcove/internal/module"
	"alcove/internal/privacy/vault/vaultapi"
)

// service holds the keys of open vaults. It keeps no password and no secret between calls.
type service struct {
	now      func() time.Time
	mu       sync.Mutex
	sessions map[string]*session
}

// session is one client's hold on a key.
type session struct {
	key   key
	lease vaultapi.Lease
	seen  []byte // the checksum of the last record whose values the client was given
}

// Module serves the calls of vaultapi. It locks idle sessions by the clock now, whatever their clients do.
func Module(now func() time.Time) module.Server {
	s := &service{now: now, sessions: map[string]*session{}}
	list := func(v *visit, _ none) (none, error) { return none{}, v.resume() }
	return module.Server{
		vaultapi.Lock.Handle(s.lock),
		handle(s, vaultapi.Create, (*visit).create),
		handle(s, vaultapi.Unlock, (*visit).unlock),
		handle(s, vaultapi.Import, (*visit).importFile),
		handle(s, vaultapi.List, list),
		handle(s, vaultapi.Check, list),
		handle(s, vaultapi.Add, (*visit).add),
		handle(s, vaultapi.Reveal, (*visit).reveal),
		handle(s, vaultapi.Delete, (*visit).delete),
		handle(s, vaultapi.KeyFor, (*visit).keyFor),
		handle(s, vaultapi.ChangePassword, (*visit).changePassword),
	}
}

// handle makes a refusal part of the reply, so that the client can tell it from a module that has lost its keys.
func handle[Args, Value any](s *service, f vaultapi.Func[Args, Value], method func(*visit, Args) (Value, error)) module.Handler {
	return f.Handle(func(_ context.Context, request vaultapi.Request[Args]) (reply vaultapi.Reply[Value], err error) {
		v := &visit{stored: request.Record, session: s.session(request.Session)}
		value, err := method(v, request.Args)
		if err == nil {
			err = v.finish()
		}
		if refusal, ok := errors.AsType[refusalError](err); ok {
			reply.Failure, reply.Cause = refusal.message, refusal.cause
			return reply, nil
		}
		if err == nil {
			s.remember(request.Session, v, f.Name != vaultapi.Check.Name)
			reply.State, reply.Value = v.reply, value
		}
		return reply, err
	})
}

func (s *service) lock(_ context.Context, session string) (none, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sessions, session)
	return none{}, nil
}

// session drops every session whose time is up, then gives a copy of one, or nil.
func (s *service) session(name string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, session := range s.sessions {
		if !session.lease.Holds(s.now()) {
			delete(s.sessions, name)
		}
	}
	if found := s.sessions[name]; found != nil {
		return new(*found)
	}
	return nil
}

// remember starts or renews the session of a request that succeeded.
func (s *service) remember(name string, v *visit, used bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	current := s.sessions[name]
	if v.newKey {
		current, v.reply.Session = &session{key: v.key}, rand.Text()
		s.sessions[v.reply.Session] = current
	}
	if current == nil {
		return // its time ran out during this call
	}
	current.seen = v.record.Checksum
	if used {
		current.lease = vaultapi.NewLease(s.now())
	}
}
