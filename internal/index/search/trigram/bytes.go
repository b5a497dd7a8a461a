package trigram

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// Wasm has no SIMD in Go, and the standard library reads one byte at a time there. These read eight.
const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
	lows  = 0x7f * ones
	// caseBits, when set, make the two cases of an ASCII letter equal, and some other bytes too.
	caseBits = 0x20 * ones
)

// zeroes has the high bit set in each byte of word that is zero.
func zeroes(word uint64) uint64 { return ^((word&lows + lows) | word) & highs }

// Measure counts the newlines of data, and tells whether all of it is ASCII.
func Measure(data []byte) (newlines int, ascii bool) {
	var all uint64
	for ; len(data) >= 32; data = data[32:] {
		a, b := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])
		c, d := binary.LittleEndian.Uint64(data[16:]), binary.LittleEndian.Uint64(data[24:])
		all |= a | b | c | d
		const ends = '\n' * ones
		newlines += bits.OnesCount64(zeroes(a^ends) | zeroes(b^ends)>>1 | zeroes(c^ends)>>2 | zeroes(d^ends)>>3)
	}
	for _, b := range data {
		all |= uint64(b)
		if b == '\n' {
			newlines++
		}
	}
	return newlines, all&highs == 0
}

// Index is bytes.Index. If blind, ASCII letters match in either case, and the needle holds only capitals.
func Index(data, needle []byte, blind bool) int {
	if len(needle) == 0 {
		return 0
	}
	last := len(needle) - 1
	head, tail := uint64(needle[0])*ones|caseBits, uint64(needle[last])*ones|caseBits
	at := 0
	for ; at+last+16 <= len(data); at += 16 {
		heads, tails := (*[16]byte)(data[at:]), (*[16]byte)(data[at+last:])
		a := (binary.LittleEndian.Uint64(heads[:]) | caseBits ^ head) | (binary.LittleEndian.Uint64(tails[:]) | caseBits ^ tail)
		b := (binary.LittleEndian.Uint64(heads[8:]) | caseBits ^ head) | (binary.LittleEndian.Uint64(tails[8:]) | caseBits ^ tail)
		if ((a-ones)&^a|(b-ones)&^b)&highs == 0 {
			continue
		}
		for half, word := range [2]uint64{a, b} {
			for hits := zeroes(word); hits != 0; hits &= hits - 1 {
				if start := at + half*8 + bits.TrailingZeros64(hits)/8; begins(data[start:], needle, blind) {
					return start
				}
			}
		}
	}
	for ; at+last < len(data); at++ {
		if data[at]|0x20 == byte(head) && begins(data[at:], needle, blind) {
			return at
		}
	}
	return -1
}

func begins(data, needle []byte, blind bool) bool {
	if !blind {
		return bytes.HasPrefix(data, needle)
	}
	for i, want := range needle {
		if upper(data[i]) != want {
			return false
		}
	}
	return true
}

func upper(b byte) byte {
	if b-'a' < 26 {
		return b - ('a' - 'A')
	}
	return b
}

// HidesASCII reports whether data holds one of the three other letters that Fold turns into ASCII.
func HidesASCII(data []byte) bool {
	return Index(data, []byte("\u212A"), false) >= 0 || Index(data, []byte("ſ"), false) >= 0 || Index(data, []byte("İ"), false) >= 0
}

// Fold appends data with each letter as the least of its cases. Texts that a regexp's (?i) or
// strings.ToLower would take for equal become equal.
func Fold(out, data []byte) []byte {
	for len(data) > 0 {
		if len(data) >= 8 {
			if word := binary.LittleEndian.Uint64(data); word&highs == 0 {
				small := (word + (0x80-'a')*ones) &^ (word + (0x7f-'z')*ones) & highs
				out, data = binary.LittleEndian.AppendUint64(out, word^small>>2), data[8:]
				continue
			}
		}
		if data[0] < utf8.RuneSelf {
			out, data = append(out, upper(data[0])), data[1:]
			continue
		}
		r, size := utf8.DecodeRune(data)
		out, data = utf8.AppendRune(out, leastCase(r)), data[size:]
	}
	return out
}

func leastCase(r rune) rune {
	switch {
	case r == 'İ':
		return 'I'
	case 0x2E00 <= r && r < 0xA640, 0xAC00 <= r && r < 0xFB00, r == utf8.RuneError: // East Asian scripts have no case
		return r
	}
	least := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}
