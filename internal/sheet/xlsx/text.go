package xlsx

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const escapeSize = len("_x000D_")

// Unescape gives the text that a workbook spells with _xHHHH_.
func Unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return string(unescape([]byte(text)))
}

// unescape replaces each _xHHHH_, a UTF-16 unit, in place.
func unescape(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	out := text[:0]
	for len(text) > 0 {
		r, ok := escaped(text)
		if !ok {
			out, text = append(out, text[0]), text[1:]
			continue
		}
		text = text[escapeSize:]
		if low, ok := escaped(text); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			r, text = utf16.DecodeRune(r, low), text[escapeSize:]
		}
		out = utf8.AppendRune(out, r)
	}
	return out
}

func escaped(text []byte) (rune, bool) {
	if len(text) < escapeSize || text[0] != '_' || text[1] != 'x' || text[escapeSize-1] != '_' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[2:escapeSize-1]), 16, 16)
	return rune(unit), err == nil
}

// appendRich reads an <si> or <is>: its text and its runs, without the phonetic guides.
func (s *scanner) appendRich(out []byte) ([]byte, error) {
	err := s.children(func() (err error) {
		switch string(s.Name) {
		case "t":
			out, err = s.appendText(out)
		case "r":
			out, err = s.appendRich(out)
		default:
			err = s.skip()
		}
		return err
	})
	return out, err
}

// An arena makes many small strings with few allocations.
type arena struct{ block strings.Builder }

func (a *arena) keep(text []byte) string {
	if a.block.Cap()-a.block.Len() < len(text) {
		a.block.Reset()
		a.block.Grow(max(len(text), 16<<10))
	}
	start := a.block.Len()
	a.block.Write(text)
	return a.block.String()[start:]
}
