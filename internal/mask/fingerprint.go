package mask

import "math/bits"

// A fingerprint is a polynomial of the bytes, evaluated at the set's random key modulo this prime. That of any
// stretch of text follows from two running sums, so a candidate costs the same however long it is.
const prime = 1<<61 - 1

const bucketBits = 16

// span is a length at which some value ends, with the key raised to that power.
type span struct {
	length int
	power  uint64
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

func (s *Set) extend(sum uint64, next byte) uint64 {
	return (multiply(sum, s.key) + uint64(next) + 1) % prime
}

// bucket is a short hash of the first bytes, which rules out nearly every position of a text.
func (s *Set) bucket(text string) uint32 {
	start := uint32(text[3])<<24 | uint32(text[2])<<16 | uint32(text[1])<<8 | uint32(text[0])
	return start * uint32(s.key) >> (32 - bucketBits)
}

// match gives the end and the marker of the longest value that starts at a position, or 0.
func (s *Set) match(text string, at int, spans []span, w *window) (end int, marker string) {
	if passed := at - w.from; passed < len(w.sums) {
		w.sums = w.sums[passed:]
	} else {
		w.sums = append(w.sums[:0], 0)
	}
	w.from = at
	for _, span := range spans {
		if at+span.length > len(text) || at+span.length < end {
			continue
		}
		for n := len(w.sums) - 1; n < span.length; n++ {
			w.sums = append(w.sums, s.extend(w.sums[n], text[at+n]))
		}
		sum := (w.sums[span.length] + prime - multiply(w.sums[0], span.power)) % prime
		if found, ok := s.markers[sum]; ok {
			end, marker = at+span.length, found
		}
	}
	return end, marker
}
