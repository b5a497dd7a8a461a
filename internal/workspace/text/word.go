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
	p, inBody := d.inProse(plan{places: d.exactly(old), from: d.toLF(old), to: d.toLF(replacement)}, true)
	if inBody.count == 0 && p.inComments {
		return Edited{}, ErrOnlyInComments
	}
	unsure, places := false, p.places
	p.places = func(yield func(extent) bool) {
		for place := range places {
			start := place.start - inside
			done := inside >= 0 && start >= 0 && strings.HasPrefix(d.text[start:], replacement)
			split, doubtful := d.splitsWord(place.start)
			splitAtEnd, doubtfulAtEnd := d.splitsWord(place.end)
			if done || split || splitAtEnd {
				continue
			}
			if unsure = unsure || doubtful || doubtfulAtEnd; !yield(place) {
				return
			}
		}
	}
	found := tallyOf(p.places)
	if found.count == 0 {
		return Edited{}, &MissError{}
	}
	if unsure {
		return Edited{}, ErrUnknownNeighbour
	}
	p.first = found.first[0]
	return d.carryOut(p)
}

// splitsWord is unsure beside a byte that is not UTF-8, which may be a letter or a quotation mark.
func (d *Document) splitsWord(offset int) (splits, unsure bool) {
	before, sizeBefore := utf8.DecodeLastRuneInString(d.text[:offset])
	after, sizeAfter := utf8.DecodeRuneInString(d.text[offset:])
	splits = sizeBefore > 0 && sizeAfter > 0 && inWord(before) && inWord(after)
	unsure = splits && (before == utf8.RuneError && sizeBefore == 1 || after == utf8.RuneError && sizeAfter == 1)
	return splits && !unsure, unsure
}
