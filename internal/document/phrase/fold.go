package phrase

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxCluster is room for a letter and its accents. More would only cost an allocation.
const maxCluster = 8

// fold appends the plain form of the letter at the start of text, with its accents, and gives its size there.
func fold(folded []rune, text []byte, ignoreCase bool) (_ []rune, size int) {
	first, size := utf8.DecodeRune(text)
	if first == utf8.RuneError {
		return append(folded, first), size
	}
	if size < len(text) && text[size] >= utf8.RuneSelf && !norm.NFC.Properties(text[size:]).BoundaryBefore() {
		size = max(size, norm.NFC.NextBoundary(text, true))
	}
	form, letters := norm.NFD, text[:size]
	if isVariant(first) {
		form = norm.NFKD
	}
	if form.QuickSpan(letters) < size {
		letters = form.Append(nil, letters...)
	}
	for _, r := range string(letters) {
		switch {
		case r < utf8.RuneSelf:
			folded = append(folded, foldASCII(byte(r), ignoreCase))
		case isQuote(r):
			folded = append(folded, '\'')
		case ignoreCase:
			folded = append(folded, unicode.ToLower(unicode.ToUpper(r)))
		default:
			folded = append(folded, r)
		}
	}
	return folded, size
}

func foldASCII(b byte, ignoreCase bool) rune {
	switch {
	case b == '"':
		return '\''
	case ignoreCase && 'A' <= b && b <= 'Z':
		return rune(b) + 'a' - 'A'
	}
	return rune(b)
}

// isVariant picks the compatibility characters that mean what they stand for: ligatures, Arabic's joined shapes, wide and narrow
// forms, the ellipsis, the micro sign and the 2 of CO₂. Superscripts and fractions do not, since 10² is not 102.
func isVariant(r rune) bool {
	return 0xFB00 <= r && r <= 0xFDFF || 0xFE70 <= r && r <= 0xFEFC || 0xFF01 <= r && r <= 0xFFEE ||
		0x2F00 <= r && r <= 0x2FD5 || r == 'Ĳ' || r == 'ĳ' || r == 'ſ' || r == '…' || r == 'µ' || isSubscript(r)
}

func isSubscript(r rune) bool { return '₀' <= r && r <= '₉' }

func isQuote(r rune) bool {
	return '‘' <= r && r <= '‟' || r == '«' || r == '»' || r == '‹' || r == '›' || r == '′' || r == '″' || r == 'ʼ' || r == '´'
}

func isDash(r rune) bool { return r == '-' || '‐' <= r && r <= '―' || r == '−' }

func isAlphanumeric(b byte) bool { return b|0x20-'a' < 26 || b-'0' < 10 }

// Unspaced reports whether a letter's script is written without spaces between words.
func Unspaced(r rune) bool {
	return r >= 0x0E00 && (r <= 0x0EFF || 0x3000 <= r && r <= 0x30FF || 0xFF00 <= r && r <= 0xFF9F ||
		unicode.In(r, unicode.Han, unicode.Khmer, unicode.Myanmar))
}
