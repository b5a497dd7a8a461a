package bridgeclient

import (
	"strings"
	"unicode/utf8"

	"alcove/internal/privacy/mask"
)

const (
	escape      = 0x1b
	bell        = 0x07
	longestCode = 64
)

// styled is a terminal's text with its codes taken out, so that none can hide a secret from the masks.
type styled struct {
	text  []byte
	codes []placedCode
	open  []byte // the escape sequence that has begun
}

type placedCode struct {
	at   int
	code string
}

func (s *styled) add(raw string) {
	for i := 0; i < len(raw); i++ {
		switch b := raw[i]; {
		case b == escape:
			s.open = append(s.open[:0], b)
		case len(s.open) > 0 && b != '\n' && (b < utf8.RuneSelf || s.inString()):
			s.extend(b)
		case isText(b):
			start := i
			for i+1 < len(raw) && isText(raw[i+1]) {
				i++
			}
			s.text, s.open = append(s.text, raw[start:i+1]...), s.open[:0]
		}
	}
}

func isText(b byte) bool { return b >= ' ' && b != 0x7f || b == '\n' || b == '\r' || b == '\t' }

// inString is true within a title or a link's address, which are dropped.
func (s *styled) inString() bool {
	return len(s.open) > 1 && strings.IndexByte("]P^_", s.open[1]) >= 0
}

// extend takes the next byte of an escape sequence. Only those that set colours or erase a line are kept.
func (s *styled) extend(b byte) {
	if len(s.open) < longestCode {
		s.open = append(s.open, b)
	}
	switch control := s.open[1] == '['; {
	case s.inString() && b != bell, control && (len(s.open) == 2 || b < '@'), !s.inString() && b < '0':
		return
	case control && b == 'G': // progress bars go back to the first column this way too
		s.text = append(s.text, '\r')
	case control && (b == 'm' || b == 'K') && len(s.open) < longestCode:
		s.codes = append(s.codes, placedCode{len(s.text), string(s.open)})
	}
	s.open = s.open[:0]
}

// take gives the text, masked, with and without its codes. Unless it is the last, it leaves what may be the start of a secret.
func (s *styled) take(masks *mask.Set, last bool) (coloured, plain string) {
	text := string(s.text)
	if !last {
		cut := masks.Settled(text)
		for cut > 0 && cut < len(text) && !utf8.RuneStart(text[cut]) {
			cut--
		}
		text = text[:cut]
	}
	var out strings.Builder
	plain = masks.Text(text)
	done, hidden := 0, plain != text
	if hidden { // the codes' places are lost, so they follow the text
		out.WriteString(plain)
		done = len(text)
	}
	for ; len(s.codes) > 0 && s.codes[0].at <= len(text); s.codes = s.codes[1:] {
		next := max(done, s.codes[0].at)
		out.WriteString(text[done:next])
		out.WriteString(s.codes[0].code)
		done = next
	}
	for i := range s.codes {
		s.codes[i].at -= len(text)
	}
	s.text = s.text[len(text):]
	return out.String() + text[done:], plain
}

// Uncoloured gives a terminal's text without its escape sequences.
func Uncoloured(raw string) string {
	var text styled
	text.add(raw)
	return string(text.text)
}
