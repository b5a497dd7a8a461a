package xlsx

import (
	"unicode/utf8"

	"alcove/internal/document/xmlscan"
)

// The quick readers take a whole cell or string in one step when it is spelled as Excel spells it, which spares
// five tokens each. On anything else, the window's end included, they move nothing and leave it to the scanner.

// at is a comparison that compiles to a few loads when it is inlined with a constant.
func at(in []byte, i int, literal string) bool {
	return len(in)-i >= len(literal) && string(in[i:i+len(literal)]) == literal
}

func (s *scanner) quickCell(c *stored) bool {
	in, i := s.Unread(), 0
	if !at(in, i, `<c r="`) {
		return false
	}
	row, column, size := referencePrefix(in[i+len(`<c r="`):])
	i += len(`<c r="`) + size
	style, kind := 0, numeric
	if at(in, i, `" s="`) {
		i += len(`" s="`)
		for end := min(i+maxDigits, len(in)); i < end && in[i]-'0' <= 9; i++ {
			style = style*10 + int(in[i]-'0')
		}
	}
	switch {
	case size == 0:
		return false
	case at(in, i, `" t="s`):
		kind, i = shared, i+len(`" t="s`)
	case at(in, i, `" t="n`):
		i += len(`" t="n`)
	case at(in, i, `" t="b`):
		kind, i = boolean, i+len(`" t="b`)
	case at(in, i, `" t="inlineStr`):
		kind, i = inline, i+len(`" t="inlineStr`)
	}
	start, end := i, i
	switch {
	case at(in, i, `"><v>`):
		start += len(`"><v>`)
		// Numbers are made of the bytes from + to 9, and an E.
		for end = start; end < len(in) && (in[end]-'+' <= '9'-'+' || in[end] == 'E'); {
			end++
		}
		if !at(in, end, "</v></c>") {
			return false
		}
		s.Advance(end + len("</v></c>"))
	case at(in, i, `"/>`):
		s.Advance(i + len(`"/>`))
	case at(in, i, `"><is>`):
		if start, end = quickText(in, i+len(`"><is>`)); end == 0 || !at(in, end, "</t></is></c>") {
			return false
		}
		kind = inline
		s.Advance(end + len("</t></is></c>"))
	default:
		return false
	}
	c.row, c.column, c.style, c.kind, c.value, c.formula = row, column, style, kind, in[start:end], nil
	return true
}

func (s *scanner) quickString() ([]byte, bool) {
	in := s.Unread()
	if !at(in, 0, "<si>") {
		return nil, false
	}
	start, end := quickText(in, len("<si>"))
	if end == 0 || !at(in, end, "</t></si>") {
		return nil, false
	}
	s.Advance(end + len("</t></si>"))
	return in[start:end], true
}

// quickText gives the bounds of the text after a <t> at i, as far as it needs no decoding, or zeros.
func quickText(in []byte, i int) (start, end int) {
	switch {
	case at(in, i, "<t>"):
		start = i + len("<t>")
	case at(in, i, `<t xml:space="preserve">`):
		start = i + len(`<t xml:space="preserve">`)
	default:
		return 0, 0
	}
	for end = start; ; {
		end += xmlscan.PlainPrefix(in[end:])
		_, size := utf8.DecodeRune(in[end:])
		if size < 2 {
			return start, end
		}
		end += size
	}
}
