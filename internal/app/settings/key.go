package settings

import (
	"fmt"
	"strings"

	"alcove/internal/llm"
)

// credential is the chosen server's key. One that the vault released has a name, and Service.locks as it then was.
type credential struct {
	value, name string
	locks       int
}

// UseKey makes a secret of the vault the server's key.
func (s *Service) UseKey(name, value string) error {
	if value = strings.TrimSpace(value); !llm.ValidKey(value) {
		return fmt.Errorf("%s holds a line break or another character that no key has; choose another secret", name)
	}
	s.Events.Update(&s.mu, func() { s.key, s.model = credential{value, name, s.locks}, nil })
	return nil
}

// TakeBackKey drops a key that came from the vault.
func (s *Service) TakeBackKey() {
	s.Events.Update(&s.mu, func() {
		if s.locks++; s.key.name != "" {
			s.key, s.model = credential{}, nil
		}
	})
}

// revoked stops a running turn, which has its own copy of the key, from using one that has been taken back.
func (s *Service) revoked(key credential) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if key.name == "" || key.locks == s.locks || key.value == s.key.value {
		return nil
	}
	return &llm.Error{Cause: llm.CauseKey, Message: "Nothing was sent, because locking the vault took back the server's key. Unlock it in Settings."}
}

// IsPlaceholder is true of the words that local servers are given for a key, such as "ollama" or "not-needed".
// Masking one would hide it in every file.
func IsPlaceholder(key string) bool {
	return len(key) < 8 || len(key) < 12 && !strings.ContainsAny(key, "0123456789")
}
