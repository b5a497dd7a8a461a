// Package phrase finds words in a text as a person would, whatever the form of their accents, spaces, quotes, dashes and
// ligatures, and wherever the lines wrap. Letters, digits, accents and other punctuation must be the same.
package phrase

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// Options say what else may differ.
type Options struct {
	IgnoreCase bool
	// Markup passes over what the readers of documents put among words: table bars, emphasis, the marks of headings, lists
	// and footnotes, links' targets and the line that starts a page.
	Markup bool
	// Whole refuses a match that starts or ends inside a word or a figure, so that "500" is not found in "1,500".
	Whole bool
}

// Phrase is ready to be looked for in many texts. It is safe for concurrent use.
type Phrase struct {
	options Options
	signs   []sign
	// dashBefore and dashAfter say that the phrase starts or ends with a dash, as "-5" does.
	dashBefore, dashAfter bool
	// starts has the bytes with which a match can start.
	starts [256]bool
}

// sign is a folded letter, digit or mark, with the ways to read the gap before it.
type sign struct {
	rune rune
	gap  readings
}

// Find gives the byte span in text of the first match of a phrase.
func Find(text []byte, phrase string, options Options) (start, end int, found bool) {
	return New(phrase, options).Find(text)
}

// New prepares a phrase. One of nothing but spaces, dashes and markup is never found.
func New(phrase string, options Options) *Phrase {
	p, text := &Phrase{options: options}, []byte(phrase)
	var buffer [maxCluster]rune
	for at := 0; at < len(text); {
		gap, next := readGap(text, at, options.Markup)
		if at == 0 {
			p.dashBefore = isDash(runeBefore(text, next))
		}
		if next == len(text) {
			p.dashAfter = isDash(runeAt(text, at))
			break
		}
		runes, size := fold(buffer[:0], text[next:], options.IgnoreCase)
		for _, r := range runes {
			p.signs, gap = append(p.signs, sign{r, gap}), joined
		}
		at = next + size
	}
	for b := range p.starts {
		if len(p.signs) > 0 && b < utf8.RuneSelf {
			p.starts[b] = foldASCII(byte(b), options.IgnoreCase) == p.signs[0].rune
		} else {
			p.starts[b] = len(p.signs) > 0 && utf8.RuneStart(byte(b))
		}
	}
	return p
}

// Find gives the byte span of the first match.
func (p *Phrase) Find(text []byte) (start, end int, found bool) {
	for start, end := range p.All(text) {
		return start, end, true
	}
	return 0, 0, false
}

// All gives the byte spans of the matches, in order. They do not overlap.
func (p *Phrase) All(text []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from := 0; ; {
			start, end, found := p.FindStarting(text, from, len(text))
			if !found || !yield(start, end) {
				return
			}
			from = end
		}
	}
}

// FindStarting gives the first match whose first letter is within text[from:to]. It may end beyond that.
func (p *Phrase) FindStarting(text []byte, from, to int) (start, end int, found bool) {
	for ; ; from++ {
		if from += p.nextStart(text[min(from, to):to]); from >= to {
			return 0, 0, false
		}
		if start, end, found = p.matchAt(text, from); found {
			return start, end, true
		}
	}
}

func (p *Phrase) nextStart(text []byte) int {
	for at, b := range text {
		if p.starts[b] {
			return at
		}
	}
	return len(text)
}

func (p *Phrase) matchAt(text []byte, start int) (_, end int, found bool) {
	var buffer [maxCluster]rune
	end = start
	for i := 0; i < len(p.signs); {
		gap := joined
		if i > 0 && end < len(text) && !isAlphanumeric(text[end]) {
			gap, end = readGap(text, end, p.options.Markup)
		}
		if end == len(text) || i > 0 && gap&p.signs[i].gap == 0 {
			return 0, 0, false
		}
		if b := text[end]; b < utf8.RuneSelf && (end+1 == len(text) || text[end+1] < utf8.RuneSelf) {
			if foldASCII(b, p.options.IgnoreCase) != p.signs[i].rune {
				return 0, 0, false
			}
			i, end = i+1, end+1
			continue
		}
		runes, size := fold(buffer[:0], text[end:], p.options.IgnoreCase)
		for within, r := range runes {
			if i == len(p.signs) || r != p.signs[i].rune || within > 0 && p.signs[i].gap&joined == 0 {
				return 0, 0, false
			}
			i++
		}
		end += size
	}
	return p.checkEdges(text, start, end)
}

// checkEdges widens a match by the dashes at the phrase's ends, and holds it to Options.Whole.
func (p *Phrase) checkEdges(text []byte, start, end int) (_, _ int, found bool) {
	before, after := runeBefore(text, start), runeAt(text, end)
	if p.dashBefore && !isDash(before) || p.dashAfter && !isDash(after) {
		return 0, 0, false
	}
	if p.options.Whole && (continues(text, start) || continues(text, end)) {
		return 0, 0, false
	}
	if p.dashBefore {
		start -= utf8.RuneLen(before)
	}
	if p.dashAfter {
		end += utf8.RuneLen(after)
	}
	return start, end, true
}

// continues reports whether a place lies inside a word or a figure.
func continues(text []byte, at int) bool {
	before, after := runeBefore(text, at), runeAt(text, at)
	spaced := func(r rune) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !Unspaced(r) }
	separates := func(r rune) bool { return r == '.' || r == ',' }
	return spaced(before) && spaced(after) ||
		unicode.IsDigit(before) && separates(after) && unicode.IsDigit(runeAt(text, at+1)) ||
		unicode.IsDigit(after) && separates(before) && unicode.IsDigit(runeBefore(text, at-1))
}

// runeAt gives 0 at the end of the text, and runeBefore at its start.
func runeAt(text []byte, at int) rune {
	if at >= len(text) {
		return 0
	}
	r, _ := utf8.DecodeRune(text[at:])
	return r
}

func runeBefore(text []byte, at int) rune {
	if at <= 0 {
		return 0
	}
	r, _ := utf8.DecodeLastRune(text[:at])
	return r
}
