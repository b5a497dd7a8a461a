package mask

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
)

// A fingerprint is a polynomial of the bytes, evaluated at the set's random key modulo this prime. That of any
// stretch of text follows from two running sums, so a candidate costs the same however long it is.
const prime = 1<<61 - 1

const bucketBits = 16

// span is a length at which some value ends, with the key raised to that power.
type span struct {
	Length int
	Power  uint64
}

// fingerprints recognise values without holding them. The exported fields travel to a module.
type fingerprints struct {
	Key     uint64
	Spans   map[uint32][]span // by bucket
	Markers map[uint64]string // by fingerprint
	used    []bool            // by bucket, which is quicker to ask than Spans
	// Multiline says that some value has a line break in it.
	Multiline bool
}

func (s *fingerprints) learn(spelling, marker string) {
	if s.Markers == nil {
		s.Key, s.Spans, s.Markers = rand.Uint64()>>4|1<<32|1, map[uint32][]span{}, map[uint64]string{}
		s.index()
	}
	s.Multiline = s.Multiline || strings.ContainsAny(spelling, "\r\n")
	var sum uint64
	power := uint64(1)
	for i := range len(spelling) {
		sum, power = s.extend(sum, spelling[i]), multiply(power, s.Key)
	}
	bucket, ending := s.bucket(spelling), span{len(spelling), power}
	if s.Markers[sum], s.used[bucket] = marker, true; !slices.Contains(s.Spans[bucket], ending) {
		s.Spans[bucket] = append(s.Spans[bucket], ending)
	}
}

func (s *fingerprints) index() {
	s.used = make([]bool, 1<<bucketBits)
	for bucket := range s.Spans {
		s.used[bucket%(1<<bucketBits)] = true
	}
}

// place is where a secret stands. One that was found by its looks has no marker of its own.
type place struct {
	start, end int
	marker     string
}

// find gives the values in a text, in order. Of a value inside another only the longer counts; others may overlap.
func (s *fingerprints) find(text string) (places []place) {
	if len(s.Markers) == 0 {
		return nil
	}
	var ahead window
	for at, done := 0, 0; at+Shortest <= len(text); at++ {
		if bucket := s.bucket(text[at:]); s.used[bucket] {
			if end, marker := s.match(text, at, s.Spans[bucket], &ahead); end > done {
				places, done = append(places, place{at, end, marker}), end
			}
		}
	}
	return places
}

// window holds running sums from one position of a text on. They are made only where a value may be, and only once.
type window struct {
	from int
	sums []uint64
}

func multiply(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return (high<<3 + low>>61 + low&prime) % prime
}

func (s *fingerprints) extend(sum uint64, next byte) uint64 {
	return (multiply(sum, s.Key) + uint64(next) + 1) % prime
}

// bucket is a short hash of the first bytes, which rules out nearly every position of a text.
func (s *fingerprints) bucket(text string) uint32 {
	start := uint32(text[3])<<24 | uint32(text[2])<<16 | uint32(text[1])<<8 | uint32(text[0])
	return start * uint32(s.Key) >> (32 - bucketBits)
}

// match gives the end and the marker of the longest value that starts at a position, or 0.
func (s *fingerprints) match(text string, at int, spans []span, w *window) (end int, marker string) {
	if passed := at - w.from; passed < len(w.sums) {
		w.sums = w.sums[passed:]
	} else {
		w.sums = append(w.sums[:0], 0)
	}
	w.from = at
	for _, span := range spans {
		if at+span.Length > len(text) || at+span.Length < end {
			continue
		}
		for n := len(w.sums) - 1; n < span.Length; n++ {
			w.sums = append(w.sums, s.extend(w.sums[n], text[at+n]))
		}
		sum := (w.sums[span.Length] + prime - multiply(w.sums[0], span.Power)) % prime
		if found, ok := s.Markers[sum]; ok {
			end, marker = at+span.Length, found
		}
	}
	return end, marker
}
