// Package mask replaces secrets in text with their names. It keeps fingerprints and never values, so it can go on
// working after the vault has locked.
package mask

import (
	"math/rand/v2"
	"strings"
	"sync"
	"unicode"
)

const (
	// Marker starts what stands in for a value: [secret:NAME].
	Marker = "[secret:"
	// Shortest is the length in bytes of the shortest value that is masked.
	Shortest = 4
)

// Set is the secrets to mask. The zero value is ready, a nil Set masks nothing, and all methods are concurrent.
type Set struct {
	mu      sync.RWMutex
	key     uint64
	starts  []uint32 // by bucket, an index into spans; most buckets have 0, the empty list
	spans   [][]span
	markers map[uint64]string // by fingerprint
	longest int
	// multiline says that some value has a line break in it.
	multiline bool
}

// Add masks value from now on, in all its usual spellings.
func (s *Set) Add(name, value string) {
	if s == nil || len(value) < Shortest {
		return
	}
	marker := Marker + strings.Map(plain, name) + "]"
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.markers == nil {
		s.key = rand.Uint64()>>4 | 1<<32 | 1
		s.starts, s.spans, s.markers = make([]uint32, 1<<bucketBits), [][]span{nil}, map[uint64]string{}
	}
	for _, spelling := range spellings(value) {
		s.learn(spelling, marker)
		s.longest, s.multiline = max(s.longest, len(spelling)), s.multiline || strings.Contains(spelling, "\n")
	}
	// A marker stands for itself, so that masking twice changes nothing, even if a value is "secret".
	s.learn(marker, marker)
}

// plain keeps the characters that need no escape in a JSON string and cannot end a marker.
func plain(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -.:@/", r) {
		return r
	}
	return '_'
}

func (s *Set) learn(spelling, marker string) {
	var sum uint64
	power := uint64(1)
	for i := range len(spelling) {
		sum, power = s.extend(sum, spelling[i]), multiply(power, s.key)
	}
	s.markers[sum] = marker
	start := &s.starts[s.bucket(spelling)]
	if *start == 0 {
		*start, s.spans = uint32(len(s.spans)), append(s.spans, nil)
	}
	for _, known := range s.spans[*start] {
		if known.length == len(spelling) {
			return
		}
	}
	s.spans[*start] = append(s.spans[*start], span{len(spelling), power})
}

// Empty reports whether there is nothing to mask.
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

// Text replaces each value with its marker. Of a value inside another only the longer is named, and values that
// overlap are both replaced.
func (s *Set) Text(text string) string {
	if s.Empty() {
		return text
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	var (
		masked strings.Builder
		done   int
		last   string
		ahead  window
	)
	for at := 0; at+Shortest <= len(text); at++ {
		start := s.starts[s.bucket(text[at:])]
		if start == 0 {
			continue
		}
		end, marker := s.match(text, at, s.spans[start], &ahead)
		if end <= done {
			continue
		}
		if at >= done || marker != last {
			masked.WriteString(text[done:max(at, done)])
			masked.WriteString(marker)
		}
		done, last = end, marker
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
