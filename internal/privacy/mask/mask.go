// Package mask replaces secrets in text with markers: the vault's values by name, and those that detect finds by a tag.
// It keeps fingerprints and never values, so it can go on working after the vault has locked.
package mask

import (
	"crypto/sha256"
	"strings"
	"sync"
	"unicode"

	"alcove/internal/privacy/mask/detect"
)

const (
	// Marker starts what stands in for a value: [secret:NAME].
	Marker = detect.Marker
	// Shortest is the length in bytes of the shortest value that is masked.
	Shortest = 4
)

// Set is the secrets to mask. The zero value is ready, a nil Set masks nothing, and all methods are concurrent.
type Set struct {
	// Key gives what the tags of found secrets are made with, so that a tag says nothing of its value. It is asked once.
	// Without it the tags last as long as the Set.
	Key func() []byte

	keyed sync.Once
	key   []byte

	plain plainTexts

	mu           sync.RWMutex
	named, found fingerprints
	told         map[[sha256.Size]byte]bool // of a file's name with a value that the model knows
	longest      int
	// isCopy marks the Set of a module, which notes in learned what the original has yet to be told.
	isCopy  bool
	learned []Learned
}

// Add masks value from now on, in all its usual spellings.
func (s *Set) Add(name, value string) {
	if s == nil || len(value) < Shortest {
		return
	}
	marker := Marker + strings.Map(plain, name) + "]"
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spelling := range spellings(value) {
		s.named.learn(spelling, marker)
		s.longest = max(s.longest, len(spelling))
	}
	// A marker stands for itself, so that masking twice changes nothing, even if a value is "secret".
	s.named.learn(marker, marker)
}

// plain keeps the characters that need no escape in a JSON string and cannot end a marker.
func plain(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -.:@/", r) {
		return r
	}
	return '_'
}

// Empty reports whether no value has been added.
func (s *Set) Empty() bool { return s.Longest() == 0 }

// Longest is the length in bytes of the longest spelling. Text that is masked in pieces needs that much overlap.
func (s *Set) Longest() int {
	if s == nil {
		return 0
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.longest
}

// Text replaces each added value with its marker. Of a value inside another only the longer is named, and values that
// overlap are both replaced.
func (s *Set) Text(text string) string {
	if s.Empty() {
		return text
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	var masked strings.Builder
	done, last := 0, ""
	for _, one := range s.named.find(text) {
		if one.start >= done || one.marker != last {
			masked.WriteString(text[done:max(one.start, done)])
			masked.WriteString(one.marker)
		}
		done, last = one.end, one.marker
	}
	if done == 0 {
		return text
	}
	masked.WriteString(text[done:])
	return masked.String()
}

// Bytes is Text for bytes. It never changes data, and returns it when there is nothing to mask. It knows nothing of
// syntax: a value such as 4096 or true is also replaced outside the strings of a JSON text.
func (s *Set) Bytes(data []byte) []byte {
	if s.Empty() {
		return data
	}
	if masked := s.Text(string(data)); masked != string(data) {
		return []byte(masked)
	}
	return data
}
