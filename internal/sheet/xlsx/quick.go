package xlsx

import (
	"unicode/utf8"

	"alcove/internal/document/xmlscan"
	"alcove/internal/sheet/cell"
)

// The quick readers take a whole cell or string in one step when it is spelled as Excel spells it, which spares
// five tokens each. On anything else, the window's end included, they move nothing and leave it to the scanner.

// at is a comparison that compiles to a few loads when it is inlined with a constant.
func at(in []byte, i int, literal string) bool {
	return len(in)-i >= len(literal) && string(in[i:i+len(literal)]) == literal
}

// longestOpening is more than quickCell looks at before it is inside a value.
const longestOpening = 80

func (s *scanner) quickCell(c *stored) bool {
	in, i := s.Unread(), len(`<c r="`)
	if len(in) < longestOpening || !at(in, 0, `<c r="`) {
		return false
	}
	word := wordAt(in, i)
	letters, column := runOf(word, 'A', 'Z'), int(word&0x1f)
	if letters > 1 {
		column = column*26 + int(word>>8&0x1f)
	}
	if letters > 2 {
		column = column*26 + int(word>>16&0x1f)
	}
	word = wordAt(in, i+letters)
	digits := runOf(word, '0', '9')
	row, style, kind := numberOf(word, digits), 0, numeric
	if i += letters + digits; at(in, i, `" s="`) {
		word = wordAt(in, i+len(`" s="`))
		digits = runOf(word, '0', '9')
		style, i = numberOf(word, digits), i+len(`" s="`)+digits
	}
	switch {
	case letters < 1 || letters > 3 || column > cell.MaxColumns || row < 1 || row > cell.MaxRows:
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
		for end = start + runOf(wordAt(in, start), '+', '9'); end < len(in) && (in[end]-'+' <= '9'-'+' || in[end] == 'E'); {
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
	c.row, c.column, c.style, c.kind, c.value, c.unsure = row-1, column-1, style, kind, in[start:end], false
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
