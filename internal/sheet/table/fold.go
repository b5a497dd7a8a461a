package table

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// FoldRune gives one rune for those that people read as the same: in either case, in full width, any kind of space or apostrophe.
func FoldRune(r rune) rune {
	if r > unicode.MaxASCII && unicode.IsSpace(r) {
		return ' '
	}
	if r == '’' || r == '‘' {
		return '\''
	}
	return unicode.ToLower(narrow(r))
}

// narrow gives the ASCII character for its full-width form.
func narrow(r rune) rune {
	if '！' <= r && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// Fold gives the same text for all that a query counts as equal.
func Fold(text string) string { return strings.Map(FoldRune, norm.NFC.String(text)) }

// loose also drops what is likely a slip: a closing full stop or comma, doubled spaces, line breaks.
func loose(text string) string {
	return strings.Join(strings.Fields(strings.TrimRight(Fold(text), ".,;")), " ")
}
