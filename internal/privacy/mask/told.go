package mask

import (
	"crypto/sha256"
	"strings"

	"alcove/internal/privacy/mask/detect"
)

// mostTyped is the most words of one message that are noted.
const mostTyped = 2000

// Tell notes that the model knows the secrets in some bytes of a file, because it wrote them or was allowed to read them.
// They are still masked, but it may name them in an edit of that file, and drop them.
func (s *Set) Tell(name string, raw []byte) {
	if redacted := s.Redact(name, raw, false); redacted != nil {
		for _, one := range redacted.hidden {
			s.tell(name, one.value)
		}
	}
}

// Typed is Tell for the words of the user's own message, in any file.
func (s *Set) Typed(message string) {
	if s == nil {
		return
	}
	words := strings.Fields(message)
	for _, word := range words[:min(len(words), mostTyped)] {
		if word = strings.Trim(strings.TrimRight(word, ".,;"), "\"'`"); len(word) >= Shortest {
			s.tell("", word)
		}
	}
}

func (s *Set) tell(name, value string) {
	key := sha256.Sum256([]byte(name + "\n" + value))
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.told == nil {
		s.told = map[[sha256.Size]byte]bool{}
	}
	s.told[key] = true
}

func (s *Set) isTold(name, value string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	// A plain word in a message may match a poor password by chance.
	return s.told[sha256.Sum256([]byte(name+"\n"+value))] || detect.Distinctive(value) && s.told[sha256.Sum256([]byte("\n"+value))]
}
