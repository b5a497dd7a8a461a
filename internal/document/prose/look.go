package prose

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Look is the part of a run's formatting that changes what its text says.
type Look struct {
	Struck, Hidden, Caps bool
	// Placeholder is the prompt of a form's field that nobody has filled in.
	Placeholder bool
	Shift       Shift
	// A run may have one font for ASCII, one for the rest of Latin-1, and one for the private range of symbol fonts.
	ASCII, Latin, Private Font
}

// Shift says whether text is on the line, above it or below it.
type Shift int8

// The shifts of text that is not on the line.
const (
	Raised  Shift = 1
	Lowered Shift = -1
)

// Plain gives text as it fits within a line: only a break ends one.
func Plain(text string) string { return Look{}.Spell(text) }

// Spell gives the characters that a person sees for a run's text.
func (l Look) Spell(text string) string {
	if !l.Caps && l.ASCII == 0 && isPrintableASCII(text) {
		return text
	}
	private := cmp.Or(l.Private, l.ASCII, l.Latin)
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\v' || r == '\f':
			return ' '
		case r < ' ' && r != '\t':
			return -1
		case r >= privateStart+' ' && r <= privateStart+0xFF:
			return private.glyph(r - privateStart)
		case r >= ' ' && r < utf8.RuneSelf && l.ASCII != 0:
			return l.ASCII.glyph(r)
		// In capitals, µg would read as MG. And a micro sign that is set in Symbol was meant as one.
		case r == 'µ' || r == 'μ':
			return r
		case r > '\u00A0' && r <= 0xFF && l.Latin != 0:
			return l.Latin.glyph(r)
		case l.Caps:
			return unicode.ToUpper(r)
		}
		return r
	}, text)
}

func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func (l Look) marksLike(other Look) bool {
	return l.Struck == other.Struck && l.Placeholder == other.Placeholder && l.Shift == other.Shift
}

// render joins a line's spans, and marks those that would be misread as plain text.
func render(spans []span) string {
	var line []byte
	level := isLevel(spans)
	struckTo := -1
	for len(spans) > 0 {
		look, start := spans[0].Look, len(line)
		for ; len(spans) > 0 && (spans[0].text == "" || spans[0].marksLike(look)); spans = spans[1:] {
			line = append(line, spans[0].text...)
		}
		if look.marksLike(Look{}) {
			continue
		}
		// The marks go inside the spaces around the words.
		whole := string(line[start:])
		words := strings.TrimSpace(whole)
		if words == "" {
			continue
		}
		before, after, _ := strings.Cut(whole, words)
		line = append(line[:start], before...)
		if look.Shift != 0 && !level {
			words = shifted(words, look.Shift, line, after == "" && continues(spans))
		}
		if look.Placeholder {
			words = PromptStart + words + "]"
		}
		switch {
		case !look.Struck:
			line = append(line, words...)
		case struckTo == len(line):
			line = append(line[:len(line)-len("~~")], words+"~~"...)
			struckTo = len(line)
		default:
			line = append(line, "~~"+words+"~~"...)
			struckTo = len(line)
		}
		line = append(line, after...)
	}
	return string(line)
}

// isLevel reports whether all of a line is at one height, which then means nothing.
func isLevel(spans []span) bool {
	var seen [3]bool
	for _, one := range spans {
		if !seen[one.Shift+1] && !one.mark && strings.TrimSpace(one.text) != "" {
			seen[one.Shift+1] = true
		}
	}
	return !seen[1] && seen[0] != seen[2]
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// continues reports whether what follows would pass for more of the same word or number.
func continues(spans []span) bool {
	if len(spans) == 0 || spans[0].mark || spans[0].Shift != 0 {
		return false
	}
	first, size := utf8.DecodeRuneInString(spans[0].text)
	second, _ := utf8.DecodeRuneInString(spans[0].text[size:])
	return isAlphanumeric(first) || (first == '.' || first == ',') && unicode.IsDigit(second)
}

const onTheLine, belowTheLine = "0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"

// shifted marks raised or lowered words: 10^2, H₂O, V_max, and ^(14)C where their end would not show.
func shifted(words string, shift Shift, before []byte, continued bool) string {
	if shift == Lowered && strings.Trim(words, onTheLine) == "" {
		lowered := []rune(belowTheLine)
		return strings.Map(func(r rune) rune {
			return lowered[utf8.RuneCountInString(onTheLine[:strings.IndexRune(onTheLine, r)])]
		}, words)
	}
	sign := "^"
	if shift == Lowered {
		sign = "_"
	}
	last, _ := utf8.DecodeLastRune(before)
	lastSign, _ := utf8.DecodeLastRune(bytes.TrimRight(before[max(len(before)-8, 0):], " "))
	switch {
	case (len(before) == 0 || last == ' ') && !continued && !unicode.IsDigit(lastSign):
		return words
	case continued || strings.Contains(words, " "):
		return sign + "(" + words + ")"
	}
	return sign + words
}

// Alone gives a run's text with its marks, for a line that is put together elsewhere, such as an equation.
func (l Look) Alone(text string) string { return render([]span{{text: l.Spell(text), Look: l}}) }

// Spelled gives the look for text that has its right characters already, such as a symbol that was inserted by its code.
func (l Look) Spelled() Look {
	l.Caps, l.ASCII, l.Latin, l.Private = false, 0, 0, 0
	return l
}
