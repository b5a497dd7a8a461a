package phrase

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// readings are the ways to read the gap between two signs. Two gaps match if they share one.
type readings uint8

const (
	joined readings = 1 << iota
	spaced
	dashed
)

const (
	softHyphen = '\u00AD'
	// maxMarkup bounds the search for the end of a link's target or a footnote's mark.
	maxMarkup = 2000
)

// readGap reads the spaces, dashes, invisible characters and markup from a place up to the next sign, or the end.
func readGap(text []byte, start int, markup bool) (_ readings, end int) {
	var space, wrapped, soft, dash, ruled, loose bool
	for end = start; end < len(text) && !isAlphanumeric(text[end]); {
		r, size := utf8.DecodeRune(text[end:])
		switch {
		case r == '\n' || r == '\r' || r == '\f':
			space, wrapped, ruled = true, true, true
		case unicode.IsSpace(r):
			space = true
		case r == softHyphen:
			soft = true
		case r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r):
		case isDash(r):
			// A bullet or a table's rule starts its line or its cell, and touches no figure.
			next := runeAt(text, end+size)
			dash, loose = true, loose || !ruled || !unicode.IsSpace(next) && !isDash(next) && next != '|'
		case r == '>' && wrapped: // a mail's quotation
		case !markup:
			size = 0
		default:
			var parts bool
			size, parts = readMarkup(text, end, wrapped || start == 0)
			space, ruled, wrapped = space || parts, ruled || parts, wrapped || parts && r == '<' // a line ends within a cell
		}
		if size == 0 {
			break
		}
		end += size
	}
	before, after := runeBefore(text, start), runeAt(text, end)
	breaksWord := wrapped && unicode.IsLetter(after) && (unicode.IsLetter(before) || unicode.IsMark(before))
	first := runeAt(text, start)
	switch {
	case breaksWord && (first == '-' || first == '‐' || first == softHyphen):
		return joined | dashed, end
	case dash && loose:
		return dashed, end
	case dash:
		return dashed | spaced, end
	case space && (wrapped && before == '/' || Unspaced(before) || Unspaced(after)):
		return spaced | joined, end
	case space, isSubscript(after) && unicode.IsDigit(before): // 1011₂ is not 10112
		return spaced, end
	case soft:
		return joined | dashed, end
	}
	return joined, end
}

// readMarkup gives the size of the markup at a place, or 0, and whether it parts words.
func readMarkup(text []byte, at int, startsLine bool) (size int, parts bool) {
	rest := text[at:min(len(text), at+maxMarkup)]
	starts := func(prefix string) bool { return bytes.HasPrefix(rest, []byte(prefix)) }
	upTo := func(closing byte) int {
		end := bytes.IndexByte(rest, closing)
		if end < 0 || bytes.IndexByte(rest[:end], '\n') >= 0 {
			return 1
		}
		return end + 1
	}
	before, after := runeBefore(text, at), runeAt(text, at+1)
	switch rest[0] {
	case '|':
		return 1, true
	case '\\':
		if after == '|' {
			return 2, true
		}
	case '<':
		if starts("<br>") {
			return len("<br>"), true
		}
	case '~': // struck words never join their correction
		if after == '~' {
			return 2, true
		}
	case '#':
		if startsLine && (after == '#' || after == ' ') {
			return 1, true
		}
	case '_', '^':
		if isInlineMark(rest[0], before, after) {
			return 1, false
		}
	case '*', '`', '[', ']':
		if starts("](") {
			return upTo(')'), false
		}
		// A footnote's mark, OCR's doubt, a cell's display, or the line that starts a page.
		if starts("[^") || starts("[?]") || starts("[shown as ") || startsLine && (starts("[Page ") || starts("[Slide ")) {
			return upTo(']'), false
		}
		// 2*3 is not 23.
		if !unicode.IsDigit(before) || !unicode.IsDigit(after) {
			return 1, false
		}
	default:
		if starts("•") {
			return len("•"), true
		}
	}
	return 0, false
}

// Asides gives the markup of a phrase that has words of its own, which Options.Markup passes over: footnotes' marks, links'
// targets and the lines that start pages.
func Asides(phrase string) (asides []string) {
	text := []byte(phrase)
	for at := 0; at < len(text); at++ {
		if text[at] != '[' && text[at] != ']' {
			continue
		}
		if size, _ := readMarkup(text, at, true); size > 1 {
			asides, at = append(asides, phrase[at:at+size]), at+size-1
		}
	}
	return asides
}

// isInlineMark tells emphasis from snake_case, and the raised end of 21^st or m^2, which is typed without a mark, from 10^2.
func isInlineMark(sign byte, before, after rune) bool {
	if sign == '^' {
		return unicode.IsLetter(after) || unicode.IsLetter(before) && unicode.IsDigit(after)
	}
	return !unicode.In(before, unicode.L, unicode.N) || !unicode.In(after, unicode.L, unicode.N)
}
