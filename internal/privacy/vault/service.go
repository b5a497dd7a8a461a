package vault

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"alcove/internal/privacy/vault/vaultapi"
)

// Service holds the keys of open vaults, and answers their keepers. It keeps no password and no secret between calls.
type Service struct {
	now      func() time.Time
	mu       sync.Mutex
	sessions map[string]*session
}

// session is one keeper's hold on a key.
type session struct {
	key   key
	lease vaultapi.Lease
	seen  []byte // the checksum of the last record whose values the keeper was given
}

// NewService locks idle sessions by the clock now, whatever their keepers do.
func NewService(now func() time.Time) *Service {
	return &Service{now: now, sessions: map[string]*session{}}
}

// Answer takes a wire.Request and gives a vaultapi.Reply. A refusal is part of the reply.
func (s *Service) Answer(input []byte) ([]byte, error) {
	var request vaultapi.Request
	if err := json.Unmarshal(input, &request); err != nil {
		return nil, err
	}
	reply, err := s.answer(request)
	if refusal, ok := errors.AsType[refusalError](err); ok {
		reply = vaultapi.Reply{Failure: refusal.message, Cause: refusal.cause}
	} else if err != nil {
		return nil, err
	}
	return json.Marshal(reply)
}

func (s *Service) answer(request vaultapi.Request) (vaultapi.Reply, error) {
	current, open := s.session(request.Session)
	var (
		v   *visit
		err error
	)
	switch {
	case request.Op == vaultapi.Lock:
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.sessions, request.Session)
		return vaultapi.Reply{}, nil
	case request.Op == vaultapi.Create:
		v = &visit{all: secrets{}}
		err = v.setPassword(request.Password)
	case request.Op == vaultapi.Unlock:
		v, err = unlock(request.Record, request.Password, theVault)
	case request.Op == vaultapi.Import && request.Record == nil:
		v, err = adopt(request.File, request.Password)
	case !open:
		err = errLocked
	default:
		if v, err = resume(current, request.Record); err == nil {
			err = v.perform(request)
		}
	}
	if err == nil {
		err = v.finish()
	}
	if err != nil {
		return vaultapi.Reply{}, err
	}
	s.remember(request, v)
	return v.reply, nil
}

// session drops every session whose time is up, then looks for one.
func (s *Service) session(name string) (session, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, session := range s.sessions {
		if !session.lease.Holds(s.now()) {
			delete(s.sessions, name)
		}
	}
	if found := s.sessions[name]; found != nil {
		return *found, true
	}
	return session{}, false
}

// remember starts or renews the session of a request that succeeded.
func (s *Service) remember(request vaultapi.Request, v *visit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	current := s.sessions[request.Session]
	if v.newKey {
		current, v.reply.Session = &session{key: v.key}, rand.Text()
		s.sessions[v.reply.Session] = current
	}
	if current == nil {
		return // its time ran out during this call
	}
	current.seen = v.record.Checksum
	if request.Op != vaultapi.Check {
		current.lease = vaultapi.NewLease(s.now())
	}
}
