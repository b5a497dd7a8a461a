package xmlscan

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"
)

// PlainPrefix counts the leading bytes that are ASCII and stand for themselves.
func PlainPrefix(in []byte) int {
	for i, c := range in {
		if c == '<' || c == '&' || c == '\r' || c >= utf8.RuneSelf {
			return i
		}
	}
	return len(in)
}

// decode applies XML's rules for line ends and, outside CDATA, for entities.
func (s *Scanner) decode(in []byte, entities bool) ([]byte, error) {
	if PlainPrefix(in) == len(in) {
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
