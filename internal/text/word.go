package text

import (
	"strings"
	"unicode/utf8"
)

// ReplaceWord replaces old wherever it is not part of a longer word. It returns *MissError if that is nowhere.
func (d *Document) ReplaceWord(old, replacement string) (Edited, error) {
	switch old {
	case "":
		return Edited{}, ErrEmptyOld
	case replacement:
		return Edited{}, ErrNoChange
	}
	if err := d.checkText(replacement); err != nil {
		return Edited{}, err
	}
	// Where the replacement holds the old word, the places that already read like it are done.
	inside := strings.Index(replacement, old)
	p := plan{from: d.toLF(old), to: d.toLF(replacement), places: func(yield func(extent) bool) {
		for place := range d.exactly(old) {
			start := place.start - inside
			done := inside >= 0 && start >= 0 && strings.HasPrefix(d.text[start:], replacement)
			if !done && !d.splitsWord(place.start) && !d.splitsWord(place.end) && !yield(place) {
				return
			}
		}
	}}
	found := tallyOf(p.places)
	if found.count == 0 {
		return Edited{}, &MissError{}
	}
	p.first = found.first[0]
	return d.carryOut(p)
}

func (d *Document) splitsWord(offset int) bool {
	before, sizeBefore := utf8.DecodeLastRuneInString(d.text[:offset])
	after, sizeAfter := utf8.DecodeRuneInString(d.text[offset:])
	return sizeBefore > 0 && sizeAfter > 0 && inWord(before) && inWord(after)
}
