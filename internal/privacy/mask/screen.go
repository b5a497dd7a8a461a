package mask

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"alcove/internal/privacy/mask/detect"
)

const (
	// Tagged starts the marker of a secret that was found by its looks.
	Tagged = Marker + "#"
	// mostFound bounds the fingerprints of found secrets, which go to a module with each request.
	mostFound = 20_000
	// fewSecrets is the most in one text for which every spelling is learned.
	fewSecrets = 20
)

// Screen masks the added values, whatever looks like a secret, and whatever has looked like one before. It keeps the
// number of lines. Give it a whole text, before any cut, and the name of the file if there is one.
func (s *Set) Screen(name, text string) string {
	if s == nil {
		return text
	}
	return replace(text, s.places(name, text, false))
}

// File is a file's bytes with markers in place of its secrets, or of only the added values if the user has revealed it.
func (s *Set) File(name string, raw []byte, revealed bool) []byte {
	if redacted := s.Redact(name, raw, revealed); redacted != nil {
		return redacted.Raw
	}
	return raw
}

// Knows reports whether content holds a value that was added or remembered.
func (s *Set) Knows(content []byte) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	text := string(content)
	return len(s.named.find(text)) > 0 || len(s.found.find(text)) > 0
}

// KnowsAny reports whether Knows could be true of anything.
func (s *Set) KnowsAny() bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.named.Markers)+len(s.found.Markers) > 0
}

// SpansLines reports whether Knows could be true of a text and of none of its lines.
func (s *Set) SpansLines() bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.named.Multiline || s.found.Multiline
}

// Remember masks a value in all that is screened from now on, even where nothing else would give it away.
func (s *Set) Remember(value string) { s.remember(value, true) }

func (s *Set) remember(value string, everySpelling bool) {
	if s == nil || len(value) < Shortest {
		return
	}
	all := []string{value}
	if everySpelling {
		all = spellings(value)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.found.Markers)
	for _, spelling := range all {
		if len(s.found.Markers) < mostFound || everySpelling && len(s.found.Markers) < 2*mostFound {
			s.found.learn(spelling, "")
		}
	}
	if s.isCopy && len(s.found.Markers) > before {
		s.learned = append(s.learned, Learned{value, everySpelling})
	}
}

// Learned is a secret that a module found with its copy of a Set.
type Learned struct {
	Value         string
	EverySpelling bool
}

// Learned gives what a copy has remembered since it was made.
func (s *Set) Learned() []Learned {
	if s == nil {
		return nil
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.learned
}

// Learn remembers what a copy did.
func (s *Set) Learn(learned []Learned) {
	for _, one := range learned {
		s.remember(one.Value, one.EverySpelling)
	}
}

// MarkerOf is what stands for a value that is known to be a secret from where it stands.
func (s *Set) MarkerOf(value string) string {
	if named := s.Text(value); named != value && strings.HasPrefix(named, Marker) && strings.Index(named, "]") == len(named)-1 {
		return named
	}
	return Tagged + s.tag(value) + "]"
}

func (s *Set) tagKey() []byte {
	s.keyed.Do(func() {
		if s.Key != nil {
			s.key = s.Key()
		}
		if len(s.key) == 0 {
			s.key = []byte(rand.Text())
		}
	})
	return s.key
}

// tag is short, since a small model has to copy it.
func (s *Set) tag(value string) string {
	sum := sha256.Sum256(slices.Concat(s.tagKey(), []byte(value)))
	return hex.EncodeToString(sum[:3])
}

// places gives the secrets of a text in order, apart, each within a line, and with a marker that stands for nothing else in it.
func (s *Set) places(name, text string, onlyNamed bool) []place {
	var all []place
	if !onlyNamed {
		spans := s.plain.find(name, text)
		for _, span := range spans {
			all = append(all, place{start: span.Start, end: span.End})
			if value := text[span.Start:span.End]; detect.Distinctive(value) {
				s.remember(strings.Clone(value), len(spans) <= fewSecrets)
			}
		}
	}
	s.mu.RLock()
	if !onlyNamed {
		all = append(all, s.found.find(text)...)
	}
	all = append(all, s.named.find(text)...)
	s.mu.RUnlock()
	return s.mark(text, join(all))
}

// join makes one place of those that overlap. It keeps the name of a value that covers them all.
func join(all []place) (apart []place) {
	slices.SortFunc(all, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(b.marker, a.marker))
	})
	for _, one := range all {
		if last := len(apart) - 1; last < 0 || one.start >= apart[last].end {
			apart = append(apart, one)
		} else if one.end > apart[last].end {
			apart[last].end, apart[last].marker = one.end, ""
		}
	}
	return apart
}

func (s *Set) mark(text string, places []place) (marked []place) {
	if len(places) == 0 {
		return nil
	}
	values := map[string]string{} // by marker
	for _, rest := range strings.Split(text, Marker)[1:] {
		if end := strings.IndexByte(rest, ']'); end >= 0 {
			values[Marker+rest[:end+1]] = "" // one that the text has already must stay as it is
		}
	}
	for _, one := range places {
		for start := one.start; start < one.end && text[one.start:one.end] != one.marker; {
			value := text[start:one.end]
			if end := strings.IndexAny(value, "\r\n"); end >= 0 {
				value = value[:end]
			}
			if value != "" {
				marker := one.marker
				for salt := ""; ; salt += "\n" {
					if other, taken := values[marker]; marker != "" && (!taken || other == value) {
						break
					}
					marker = cmp.Or(strings.TrimSuffix(one.marker, "]"), Marker) + "#" + s.tag(value+salt) + "]"
				}
				values[marker], marked = value, append(marked, place{start, start + len(value), marker})
			}
			start += len(value) + 1
		}
	}
	return marked
}

func replace(text string, places []place) string {
	if len(places) == 0 {
		return text
	}
	var masked strings.Builder
	done := 0
	for _, one := range places {
		masked.WriteString(text[done:one.start])
		masked.WriteString(one.marker)
		done = one.end
	}
	return masked.String() + text[done:]
}

// portable is what a module needs in order to screen as the core does.
type portable struct {
	Key          []byte
	Named, Found fingerprints
	Longest      int
}

// MarshalJSON is for a module of this program. It must not be stored: a short value can be guessed from its fingerprint.
func (s *Set) MarshalJSON() ([]byte, error) {
	key := s.tagKey()
	s.mu.RLock()
	defer s.mu.RUnlock()
	return json.Marshal(portable{key, s.named, s.found, s.longest})
}

// UnmarshalJSON fills a new Set.
func (s *Set) UnmarshalJSON(data []byte) error {
	var from portable
	err := json.Unmarshal(data, &from)
	s.key, s.named, s.found, s.longest = from.Key, from.Named, from.Found, from.Longest
	s.isCopy = true
	s.named.index()
	s.found.index()
	return err
}
