package text

import (
	"errors"
	"iter"
	"slices"
	"strings"
)

// Edited is the outcome of an edit.
type Edited struct {
	Raw     []byte // the whole new file
	Spans   []Span // where the new text is; at most the first 20
	Count   int    // places changed
	Forgave string // how the old text differed from the file; "" if it was exact
	// Places are given only for a document that is taken AsProse.
	Places []Place
	// InComments is set if comments hold the old text too, and keep it.
	InComments bool
}

// slips is a set of ways in which old text may differ from the file and still match.
type slips uint8

const (
	lineNumbers slips = 1 << iota
	lineEndings
	indentation
	trailingSpace
	curlyQuotes
	undecodable
	typography
	noteMarks
)

func (s slips) String() string {
	var names []string
	for bit, name := range []string{
		"line numbers", "line endings", "indentation", "trailing space", "curly quotes", "undecodable bytes", "the kind of quotes or spaces",
		"the marks of notes",
	} {
		if s&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// plan is an edit whose places are found. From and to have LF endings, and the file's own spacing.
type plan struct {
	places     iter.Seq[extent]
	first      extent
	from, to   string
	slips      slips
	inComments bool
}

var errAbsent = errors.New("the old text is absent")

// Replace puts replacement in the one place that holds old, or in every such place if all is set.
// No byte outside those places changes, nor any that the two texts have in common.
// Besides the sentinel errors it returns *MissError, *AmbiguousError and *AlreadyError.
func (d *Document) Replace(old, replacement string, all bool) (Edited, error) {
	if old == "" {
		return Edited{}, ErrEmptyOld
	}
	if d.toLF(old) == d.toLF(replacement) {
		return Edited{}, ErrNoChange
	}
	if err := d.checkText(replacement); err != nil {
		return Edited{}, err
	}
	p, err := d.locate(old, replacement, all)
	if errors.Is(err, errAbsent) {
		if bareOld, bareNew, ok := stripNumbers(d.toLF(old), d.toLF(replacement)); ok {
			old = bareOld
			p, err = d.locateNumbered(bareOld, bareNew)
		}
	}
	if errors.Is(err, errAbsent) {
		err = &MissError{d.nearest(d.toLF(old))}
	}
	if err != nil {
		return Edited{}, err
	}
	return d.carryOut(p)
}

func (d *Document) locate(old, replacement string, all bool) (plan, error) {
	p := plan{places: d.exactly(old), from: d.toLF(old), to: d.toLF(replacement)}
	found := tallyOf(p.places)
	if inBody, there := d.inProse(p, all); there.count > 0 {
		p, found = inBody, there
	} else if found.count == 0 || all {
		places, slip := d.anyEndings(p.from), lineEndings
		if d.isProse {
			places, slip = d.anyTypography(p.from), typography
		}
		if wider := tallyOf(places); wider.count > found.count {
			p.places, p.slips, found = places, slip, wider
		}
	}
	if found.count == 0 {
		return d.locateLoosely(p.from, p.to, all)
	}
	p.first = found.first[0]
	if err := d.repeatsInsertion(p); err != nil {
		return plan{}, err
	}
	if found.count > 1 {
		if all {
			return p, nil
		}
		return plan{}, &AmbiguousError{Count: found.count, Lines: d.startLines(found)}
	}
	if !d.lacksMargin(p.first.start, p.from, p.to) {
		return p, nil
	}
	margin, _ := d.margin(p.first.start)
	indented, _ := d.fit(extent{p.first.start - len(margin), p.first.end}, p.from, p.to, true)
	indented.slips |= p.slips
	return indented, d.repeatsInsertion(indented)
}

// locateNumbered finds text that had line numbers. It must start a line, or the number may be part of the text.
func (d *Document) locateNumbered(old, replacement string) (plan, error) {
	if old == replacement {
		return plan{}, ErrNoChange
	}
	p, err := d.locate(old, replacement, false)
	if ambiguous, ok := errors.AsType[*AmbiguousError](err); ok {
		ambiguous.Loose = true
	}
	if err != nil {
		return plan{}, err
	}
	if _, startsLine := d.margin(p.first.start); !startsLine {
		return plan{}, errAbsent
	}
	p.slips |= lineNumbers
	return p, nil
}

func (d *Document) carryOut(p plan) (Edited, error) {
	w, edit := d.newWriter(), newPatch(p.from, p.to)
	if edit.overMarks = p.slips&noteMarks != 0; edit.from == edit.to {
		return Edited{}, &AlreadyError{d.lineAt(p.first.start)}
	}
	var done tally
	var places []Place
	end := 0
	for place := range p.places {
		if place.start >= end && w.err == nil {
			growth := len(w.out) - w.rawAt
			if w.apply(place, edit); d.isProse {
				places = append(places, Place{place.start, place.end, place.start + growth, place.end + len(w.out) - w.rawAt})
			}
			done.add(place)
			end = place.end
		}
	}
	result := Edited{Count: done.count, Forgave: p.slips.String(), Places: places, InComments: p.inComments}
	growth := strings.Count(p.to, "\n") - strings.Count(p.from, "\n")
	for i, line := range d.startLines(done) {
		first := line + i*growth
		result.Spans = append(result.Spans, Span{first, first + max(0, countLines(p.to, '\n')-1)})
	}
	result, err := w.edited(result)
	if err == nil && slices.Equal(result.Raw[len(d.bom):len(result.Raw)-len(d.stray)], d.body) {
		return Edited{}, &AlreadyError{d.lineAt(p.first.start)}
	}
	return result, err
}
