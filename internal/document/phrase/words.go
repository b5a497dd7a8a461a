package phrase

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Words gives the words of a phrase in their usual spelling. Wherever the phrase is found, each is in the text or in the
// text's Respelled words, up to case. So an index can rule texts out. A letter of a script without spaces counts as a word.
func Words(phrase string, markup bool) (words []string) {
	text := []byte(phrase)
	for at := 0; at < len(text); {
		var word []byte
		word, at = readWord(nil, text, at, markup, func(gap readings) bool { return gap == joined })
		start := 0
		for i, r := range string(word) {
			if Unspaced(r) {
				words, start = appendWords(words, word[start:i], word[i:i+utf8.RuneLen(r)]), i+utf8.RuneLen(r)
			}
		}
		words = appendWords(words, word[start:])
	}
	return words
}

func appendWords(words []string, more ...[]byte) []string {
	for _, word := range more {
		if len(word) > 0 {
			words = append(words, string(word))
		}
	}
	return words
}

// Respelled appends, in their usual spelling and one to a line, the words that a text has in another: with separate accents
// or a ligature, or broken by a line's end or by markup. It is quick, and gives nothing for most texts.
func Respelled(out, text []byte, markup bool) []byte {
	for at, done := 0, 0; ; {
		if at += nextOddity(text[at:], markup); at == len(text) {
			return out
		}
		r, size := utf8.DecodeRune(text[at:])
		if !mayRespell(text, at, r) {
			at += size
			continue
		}
		start := at
		for start > done && inWord(runeBefore(text, start)) {
			start -= utf8.RuneLen(runeBefore(text, start))
		}
		longer, end := readWord(out, text, start, markup, func(gap readings) bool { return gap&joined != 0 })
		if word := longer[len(out):]; len(word) > 0 && string(word) != string(text[start:end]) {
			out = longer
			out = append(out, '\n')
		}
		at, done = max(end, at+size), max(end, at+size)
	}
}

// nextOddity gives the place of the first hyphen, markup or byte beyond ASCII, or the text's size.
func nextOddity(text []byte, markup bool) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	at := 0
	for ; !markup && at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		if hyphens := word ^ '-'*ones; (word|(hyphens-ones)&^hyphens)&highs != 0 {
			break
		}
	}
	for ; at < len(text); at++ {
		if b := text[at]; b >= utf8.RuneSelf || b == '-' || markup && (b == '*' || b == '[' || b == ']' || b == '`' || b == '^') {
			break
		}
	}
	return at
}

func mayRespell(text []byte, at int, r rune) bool {
	switch {
	case r == '-' || r == '‐':
		return unicode.IsSpace(runeAt(text, at+utf8.RuneLen(r)))
	case r < utf8.RuneSelf || isVariant(r):
		return true
	case 0xC0 <= r && r < 0x250, 0x400 <= r && r < 0x483, 0x4E00 <= r && r < 0xA000, 0xAC00 <= r && r < 0xD7A4, r == utf8.RuneError:
		return false // the commonest letters beyond ASCII
	}
	return !norm.NFC.Properties(text[at:]).BoundaryBefore() || !norm.NFC.IsNormal(text[at:at+utf8.RuneLen(r)]) || unicode.Is(unicode.Cf, r)
}

// readWord appends the word at a place, across the gaps that join it, and gives its end. Where there is none it passes one sign or gap.
func readWord(out, text []byte, at int, markup bool, joins func(readings) bool) (_ []byte, end int) {
	var buffer [maxCluster]rune
	var word []byte
	for end = at; end < len(text); {
		gap, next := readGap(text, end, markup)
		if end == at && next > at {
			return out, next
		}
		if next == len(text) || !joins(gap) {
			break
		}
		runes, size := fold(buffer[:0], text[next:], false)
		if !inWord(runes[0]) {
			if end == at {
				end += size
			}
			break
		}
		for _, r := range runes {
			word = utf8.AppendRune(word, r)
		}
		end = next + size
	}
	return append(out, norm.NFC.Bytes(word)...), end
}

func inWord(r rune) bool {
	return r < utf8.RuneSelf && isAlphanumeric(byte(r)) || r >= utf8.RuneSelf && !isQuote(r) && unicode.In(r, unicode.L, unicode.M, unicode.N)
}
