package text

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Lengths from which finding the replacement is no coincidence: as a line that resembles the old text, and anywhere.
const (
	tellingLine = 3
	tellingText = 12
)

// absent explains old text that is not in the file: the change is already made, or errAbsent.
func (d *Document) absent(old, replacement string, all bool) error {
	if line := d.holds(d.lookAlikes(replacement), old, replacement, all); line > 0 {
		return &AlreadyError{line}
	}
	return errAbsent
}

// repeatsElsewhere keeps a repeated edit from landing on a twin of the old text that has other indentation.
func (d *Document) repeatsElsewhere(twin extent, old, replacement string) error {
	others := func(yield func(extent) bool) {
		for place := range d.anyEndings(replacement) {
			margin, startsLine := d.margin(place.start)
			if apart := place.end <= twin.start || place.start >= twin.end; apart && startsLine && margin == "" && !yield(place) {
				return
			}
		}
	}
	if strings.TrimSpace(replacement) != "" {
		if line := d.holds(others, old, replacement, false); line > 0 {
			return &AlreadyError{line}
		}
	}
	return nil
}

// holds gives the line at which one of the replacement's places shows that the edit was made, or 0.
func (d *Document) holds(places iter.Seq[extent], old, replacement string, all bool) int {
	old, replacement = strings.TrimSpace(fold(old)), strings.TrimSpace(fold(replacement))
	// What is part of the old text was there before the edit too.
	if len(replacement) < tellingLine || tallyOf(wholeIndexes(old, replacement)).count > 0 {
		return 0
	}
	related := commonHead(old, replacement)+commonTail(old, replacement) >= tellingLine-1
	var found tally
	for place := range places {
		if !wholeWords(d.text, place) {
			continue
		}
		_, startsLine := d.margin(place.start)
		wholeLines := startsLine && (d.text[place.end-1] == d.eol || d.endsLine(place.end))
		if len(replacement) >= tellingText || related && wholeLines {
			found.add(place)
		}
	}
	if found.count == 0 || found.count > 1 && !all {
		return 0
	}
	return d.lineAt(found.first[0].start)
}

// repeatsInsertion refuses to add lines around the old text when every place of it has them already.
func (d *Document) repeatsInsertion(p plan) error {
	from, to := strings.TrimSpace(p.from), strings.TrimSpace(p.to)
	if !strings.Contains(to, "\n") || len(to) <= len(from) || !strings.Contains(fold(to), fold(from)) {
		return nil
	}
	copies := d.anyEndings(p.to)
	if p.slips&^(lineEndings|indentation) != 0 {
		copies = d.lookAlikes(p.to)
	}
	next, stop := iter.Pull(copies)
	defer stop()
	around, ok := next()
	line := 0
	for place := range p.places {
		for ok && (around.end < place.end-len(trailingBlanks(p.from)) || !wholeWords(d.text, around)) {
			around, ok = next()
		}
		if !ok || around.start > place.start+len(leadingBlanks(p.from)) {
			return nil
		}
		if line == 0 {
			line = d.lineAt(around.start)
		}
	}
	return &AlreadyError{line}
}

func wholeIndexes(s, pattern string) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		for start := range indexes(s, pattern) {
			if place := (extent{start, start + len(pattern)}); wholeWords(s, place) && !yield(place) {
				return
			}
		}
	}
}

// wholeWords reports whether neither end of place is in the middle of a word.
func wholeWords(s string, place extent) bool {
	splits := func(at int) bool {
		before, _ := utf8.DecodeLastRuneInString(s[:at])
		after, _ := utf8.DecodeRuneInString(s[at:])
		return at > 0 && at < len(s) && inWord(before) && inWord(after)
	}
	return !splits(place.start) && !splits(place.end)
}
