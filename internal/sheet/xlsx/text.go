package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// plainPrefix counts the leading bytes that are ASCII and stand for themselves.
func plainPrefix(in []byte) int {
	for i, c := range in {
		if c == '<' || c == '&' || c == '\r' || c >= utf8.RuneSelf {
			return i
		}
	}
	return len(in)
}

// decode applies XML's rules for line ends and, outside CDATA, for entities.
func (s *scanner) decode(in []byte, entities bool) ([]byte, error) {
	if plainPrefix(in) == len(in) {
		return in, nil
	}
	if !utf8.Valid(in) {
		return nil, errors.New("the text is not valid UTF-8")
	}
	out := s.decoded[:0]
	for i := 0; i < len(in); i++ {
		switch c := in[i]; {
		case c == '&' && entities:
			name, _, closed := bytes.Cut(in[i+1:], []byte(";"))
			r, known := entity(name)
			if !closed || !known {
				return nil, fmt.Errorf("a bare & or an unknown entity stands at %.20q", in[i:])
			}
			out, i = utf8.AppendRune(out, r), i+len(name)+1
		case c != '\r':
			out = append(out, c)
		case i+1 == len(in) || in[i+1] != '\n':
			out = append(out, '\n')
		}
	}
	s.decoded = out
	return out, nil
}

func entity(name []byte) (rune, bool) {
	switch string(name) {
	case "amp":
		return '&', true
	case "lt":
		return '<', true
	case "gt":
		return '>', true
	case "quot":
		return '"', true
	case "apos":
		return '\'', true
	}
	digits, numeric := bytes.CutPrefix(name, []byte("#"))
	base := 10
	if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(string(digits), base, 21)
	return rune(code), numeric && err == nil && utf8.ValidRune(rune(code))
}

const escapeSize = len("_x000D_")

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
		switch string(s.name) {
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
