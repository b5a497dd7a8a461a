package text

import (
	"iter"
	"strings"

	"alcove/internal/platform/lazyregexp"
)

var (
	// noteMark is how a document's text shows a footnote, an endnote or a comment. Their own lines start with it too.
	noteMark    = lazyregexp.New(`\[\^[ec]?\d{1,6}\]`)
	commentLine = lazyregexp.New(`(?m)^\[\^c\d+\]: .*`)
)

// A Place is where an edit was made: the bytes that it matched in the old text, and those that stand there in the new.
type Place struct{ Start, End, NewStart, NewEnd int }

// AsProse is for the text of a formatted document, which is UTF-8. Its edits give their Places, and overlook the kinds
// of quote and of space everywhere, since word processors choose those as people type. They also overlook the marks of notes.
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

// overNoteMarks is anyTypography for a text without its notes' marks, which stand between words that people read as one phrase.
func (d *Document) overNoteMarks(pattern string) iter.Seq[extent] {
	view := strings.Map(unadorned, noteMark.ReplaceAllString(d.text, ""))
	return (&walker{Document: d, view: view, overMarks: true}).find(strings.Map(unadorned, pattern))
}

// noteMarksAt gives the size of the marks with which a text starts.
func noteMarksAt(text string) (size int) {
	for strings.HasPrefix(text[size:], "[^") {
		at := noteMark.FindStringIndex(text[size:min(size+len("[^c123456]"), len(text))])
		if at == nil || at[0] > 0 {
			break
		}
		size += at[1]
	}
	return size
}

// inProse plans the places of a phrase by the strictest comparison that finds it, or if all are wanted by the one that finds most.
// It passes over comments, which quote the words that they are about, and are what somebody else has said.
func (d *Document) inProse(p plan, all bool) (plan, tally) {
	if !d.isProse {
		return p, tally{}
	}
	comments := commentLine.FindAllStringIndex(d.text, -1)
	var found tally
	for _, slip := range []slips{0, typography, noteMarks} {
		if found.count > 0 && !all || slip == noteMarks && !strings.Contains(d.text, "[^") {
			break
		}
		find := map[slips]func(string) iter.Seq[extent]{0: d.exactly, typography: d.anyTypography, noteMarks: d.overNoteMarks}[slip]
		places := outside(comments, find(p.from), &p.inComments)
		if wider := tallyOf(places); wider.count > found.count {
			p.places, p.slips, found = places, slip, wider
		}
	}
	return p, found
}

// outside yields the places that lie within none of some ranges, which are in order. It sets passed if there are others.
func outside(ranges [][]int, places iter.Seq[extent], passed *bool) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		rest := ranges
		for place := range places {
			for len(rest) > 0 && rest[0][1] < place.end {
				rest = rest[1:]
			}
			if len(rest) > 0 && rest[0][0] <= place.start {
				*passed = true
			} else if !yield(place) {
				return
			}
		}
	}
}
