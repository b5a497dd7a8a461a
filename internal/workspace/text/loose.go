package text

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// fitBudget bounds the bytes spent on checking look-alike places. Past it they all count as matches.
const fitBudget = 8 << 20

func straighten(r rune) rune {
	switch r {
	case '‘', '’', '‚', '‛':
		return '\''
	case '“', '”', '„', '‟':
		return '"'
	}
	return r
}

// fold drops all that a loose match overlooks from text with LF endings.
func fold(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	for line := range strings.Lines(s) {
		line, ended := strings.CutSuffix(line, "\n")
		out.WriteString(strings.Map(straighten, splitLine(line).body))
		if ended {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// lookAlikes yields the places that fold to the same as old, without the blanks around them.
func (d *Document) lookAlikes(old string) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		if strings.TrimSpace(old) == "" {
			return
		}
		for place := range d.inView(fold(d.toLF(d.text)), fold(old), true) {
			place.start += len(leadingBlanks(d.text[place.start:]))
			if !yield(place) {
				return
			}
		}
	}
}

// locateLoosely finds the one place that differs from old by slips alone.
// A place with old's own indentation wins over those without.
func (d *Document) locateLoosely(old, replacement string, all bool) (plan, error) {
	var level, shifted tally
	var best plan
	budget := fitBudget + len(old) + len(replacement)
	for place := range d.lookAlikes(old) {
		if budget < 0 {
			level.count, level.first = level.count+shifted.count, append(level.first, shifted.first...)
			shifted = tally{}
			level.add(place)
			continue
		}
		budget -= place.end - place.start + len(old) + len(replacement)
		switch p, ok := d.fitLookAlike(place, old, replacement); {
		case !ok:
		case p.slips&indentation == 0 || !strings.ContainsAny(old[:1], blanks) && countLines(old, '\n') == 1:
			level.add(place)
			best = p
		case level.count == 0:
			shifted.add(place)
			best = p
		}
	}
	found := level
	if found.count == 0 {
		found = shifted
	}
	switch {
	case found.count == 0:
		return plan{}, d.absent(old, replacement, all)
	case found.count > 1 || budget < 0 && best.places == nil:
		slices.SortStableFunc(found.first, func(a, b extent) int { return a.start - b.start })
		found.first = found.first[:min(len(found.first), maxListed)]
		return plan{}, &AmbiguousError{Count: found.count, Lines: d.startLines(found), Loose: true}
	case level.count == 0:
		if err := d.repeatsElsewhere(best.first, old, replacement); err != nil {
			return plan{}, err
		}
	}
	return best, d.repeatsInsertion(best)
}

// fitLookAlike widens place by the blanks around old, which must be exact unless they start or end a line.
func (d *Document) fitLookAlike(place extent, old, replacement string) (plan, bool) {
	if trail := trailingBlanks(old); strings.HasPrefix(d.text[place.end:], trail) {
		place.end += len(trail)
	} else if !d.endsLine(place.end) {
		return plan{}, false
	}
	firstLine, _, _ := strings.Cut(old, "\n")
	first := splitLine(firstLine)
	margin, startsLine := d.margin(place.start)
	withMargin := extent{place.start - len(margin), place.end}
	switch {
	case first.body == "":
		return d.fit(place, old, replacement, false)
	case first.indent != "" && startsLine:
		return d.fit(withMargin, old, replacement, true)
	case !strings.HasSuffix(margin, first.indent):
		return plan{}, false
	case startsLine && (countLines(strings.TrimSpace(old), '\n') > 1 || margin == "" || d.lacksMargin(place.start, old, replacement)):
		if p, ok := d.fit(withMargin, old, replacement, true); ok {
			return p, true
		}
	}
	place.start -= len(first.indent)
	return d.fit(place, old, replacement, false)
}

// lineParts is a line without its ending. A blank line is all trail.
type lineParts struct{ indent, body, trail string }

func splitLine(line string) lineParts {
	trail := trailingBlanks(line)
	line = line[:len(line)-len(trail)]
	indent := leadingBlanks(line)
	return lineParts{indent, line[len(indent):], trail}
}

func splitLines(s string) []lineParts {
	var lines []lineParts
	for line := range strings.SplitSeq(s, "\n") {
		lines = append(lines, splitLine(line))
	}
	return lines
}

func joinLines(lines []lineParts) string {
	joined := make([]string, len(lines))
	for i, line := range lines {
		joined[i] = line.indent + line.body + line.trail
	}
	return strings.Join(joined, "\n")
}

// fit gives old and replacement the spacing of a place that has the same lines as old.
// It fails if the indentation does not differ uniformly. The first line's counts only if the place starts a line.
func (d *Document) fit(place extent, old, replacement string, startsLine bool) (plan, bool) {
	held := d.text[place.start:place.end]
	actual, from, to := splitLines(d.toLF(held)), splitLines(old), splitLines(replacement)
	p := plan{places: slices.Values([]extent{place}), first: place, slips: slipsBetween(actual, from)}
	if strings.Contains(held, "\r") && len(actual) > 1 {
		p.slips |= lineEndings
	}
	skip := 1
	if startsLine {
		skip = 0
	}
	partners := pairLines(old, replacement)
	if p.slips&indentation != 0 && !reindent(actual[skip:], from[skip:], to[skip:]) {
		return plan{}, false
	}
	for i, partner := range partners {
		if partner < 0 {
			continue
		}
		if to[i].trail == from[partner].trail && (to[i].body == "") == (from[partner].body == "") {
			to[i].trail = actual[partner].trail
		}
	}
	for i := range from {
		from[i].indent, from[i].trail = actual[i].indent, actual[i].trail
	}
	p.from, p.to = joinLines(from), joinLines(to)
	return p, true
}

func slipsBetween(actual, sent []lineParts) (found slips) {
	for i, line := range actual {
		if line.indent != sent[i].indent {
			found |= indentation
		}
		if line.trail != sent[i].trail {
			found |= trailingSpace
		}
		if shown(line.body) != shown(sent[i].body) {
			found |= curlyQuotes
		}
		if !utf8.ValidString(line.body) {
			found |= undecodable
		}
	}
	return found
}

// pairLines gives for each line of b the line of a that it keeps or rewrites, or -1 if it is added.
func pairLines(a, b string) []int {
	a, b = a+"\n", b+"\n"
	var partners []int
	next, at := 0, 0
	keep := func(end int) {
		for range strings.Count(a[at:end], "\n") {
			partners = append(partners, next)
			next++
		}
	}
	diffLines(a, b, func(c change) {
		keep(c.Start)
		removed := strings.Count(a[c.Start:c.End], "\n")
		for i := range strings.Count(b[c.ReplStart:c.ReplEnd], "\n") {
			if i < removed {
				partners = append(partners, next+i)
			} else {
				partners = append(partners, -1)
			}
		}
		next, at = next+removed, c.End
	})
	keep(len(a))
	return partners
}
