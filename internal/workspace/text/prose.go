package text

import (
	"iter"
	"strings"
)

// A Place is where an edit was made: the bytes that it matched in the old text, and those that stand there in the new.
type Place struct{ Start, End, NewStart, NewEnd int }

// AsProse is for the text of a formatted document, which is UTF-8. Its edits give their Places, and overlook the kinds
// of quote and of space everywhere, since word processors choose those as people type.
func (d *Document) AsProse() *Document {
	prose := *d
	prose.isProse = true
	return &prose
}

func unadorned(r rune) rune {
	switch r {
	case '\u00A0', '\u2007', '\u2009', '\u202F':
		return ' '
	case '\u2011':
		return '-'
	}
	return straighten(r)
}

// anyTypography yields the places that differ from pattern in their kinds of quote and space at most.
func (d *Document) anyTypography(pattern string) iter.Seq[extent] {
	return d.inView(strings.Map(unadorned, d.text), strings.Map(unadorned, pattern), false)
}
