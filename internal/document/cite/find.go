// Package cite checks what a reply quotes against the documents, and finds the places that it refers to.
package cite

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/phrase"
	"alcove/internal/platform/lazyregexp"
)

// Span is a run of bytes.
type Span struct{ Start, End int }

func (s Span) holds(other Span) bool    { return s.Start <= other.Start && other.End <= s.End }
func (s Span) overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

// match is one place where a quote's words stand.
type match struct {
	// spans has one for each part between ellipses.
	spans []Span
	// caveat says why the words, though they are there, do not say what the text says.
	caveat string
}

var (
	ellipsis = lazyregexp.New(`[\[(] ?(?:\.\.\.|…) ?[\])]|\.(?: ?\.){2,}|…+|\[sic\]`)
	folding  = phrase.Options{IgnoreCase: true, Markup: true, Whole: true}
)

// Find gives the first place where a text bears out a quote: whole words and figures, the parts around an ellipsis in
// order, and no negation cut away.
func Find(text []byte, quote string) (spans []Span, found bool) {
	for one := range matches(text, quote, false) {
		if one.caveat == "" {
			return one.spans, true
		}
	}
	return nil, false
}

// matches gives every place of a quote. With negated, the words that lead up to the quote supply a negation.
func matches(text []byte, quote string, negated bool) iter.Seq[match] {
	return func(yield func(match) bool) {
		standing := text
		hasStruck, strikes := bytes.Contains(text, []byte(documentapi.StruckMark)), strings.Contains(quote, documentapi.StruckMark)
		if hasStruck {
			standing = struck.ReplaceAllFunc(text, asSpaces)
		}
		for _, parts := range readingsOf(quote) {
			if !strikes {
				for spans := range inOrder(standing, parts) {
					if !yield(match{spans, cmp.Or(addedMarkup(text, spans, parts), caveatOf(standing, spans, negated))}) {
						return
					}
				}
			}
			if !hasStruck && !strikes {
				continue
			}
			for spans := range inOrder(text, parts) {
				if caveat, isNew := struckCaveat(text, standing, spans, parts, strikes, negated); isNew && !yield(match{spans, caveat}) {
					return
				}
			}
		}
	}
}

// struckCaveat judges a place in the text with its struck words. It is not new if the standing words alone gave it too.
func struckCaveat(text, standing []byte, spans []Span, parts []string, strikes, negated bool) (caveat string, isNew bool) {
	switch whole := (Span{spans[0].Start, spans[len(spans)-1].End}); {
	case !strikes:
		return "has words that are struck out", !bytes.Equal(text[whole.Start:whole.End], standing[whole.Start:whole.End])
	case !strikesAlike(standing, spans, parts):
		return "does not strike out the same words", true
	}
	return cmp.Or(addedMarkup(text, spans, parts), caveatOf(text, spans, negated)), true
}

// readingsOf gives the quote as it is, since the text may have dots of its own, and then as the parts around its ellipses.
func readingsOf(quote string) (readings [][]string) {
	// Writers put their own sentence's punctuation inside the closing mark.
	trim := func(part string) string {
		return strings.TrimRight(strings.TrimLeft(part, ",;: \n"), ".,;:。，、 \n")
	}
	var parts []string
	for _, part := range ellipsis.Split(strikeAroundEllipses(quote), -1) {
		if strings.ContainsFunc(part, inWord) {
			parts = append(parts, trim(part))
		}
	}
	if len(parts) > 1 {
		readings = append(readings, []string{trim(quote)})
	}
	if len(parts) > 0 {
		readings = append(readings, parts)
	}
	return readings
}

// inOrder gives each place of the first part, with the nearest places of the others after it.
func inOrder(text []byte, parts []string) iter.Seq[[]Span] {
	return func(yield func([]Span) bool) {
		phrases, last := make([]*phrase.Phrase, len(parts)), make([]Span, len(parts))
		for i, part := range parts {
			phrases[i], last[i] = phrase.New(part, folding), Span{-1, 0}
		}
		for from := 0; ; from = last[0].End {
			for i, one := range phrases {
				// A later part keeps its place for as long as that is ahead, so the text is gone through once for each.
				if last[i].Start < from {
					var found bool
					if last[i], found = next(text, one, from); !found {
						return
					}
				}
				from = last[i].End
			}
			if !yield(append([]Span(nil), last...)) {
				return
			}
		}
	}
}

func next(text []byte, words *phrase.Phrase, from int) (Span, bool) {
	for {
		start, end, found := words.FindStarting(text, from, len(text))
		if !found || start >= from && standsAlone(text, Span{start, end}) {
			return Span{start, end}, found
		}
		from = max(from, start) + 1
	}
}

func caveatOf(text []byte, spans []Span, negated bool) string {
	if word := negationAround(text, spans, negated); word != "" {
		return fmt.Sprintf("leaves out “%s”", word)
	}
	for i := 1; i < len(spans); i++ {
		if isScrap(string(text[spans[i].Start:spans[i].End])) && sentenceEnd.Match(text[spans[i-1].End:spans[i].Start+1]) {
			return "joins words of separate sentences"
		}
	}
	return ""
}

// isScrap is true of words so few that almost any document has them somewhere.
func isScrap(words string) bool { return wordCount(words) < 3 }

// wordCount takes two letters for a word in a script without spaces.
func wordCount(text string) int {
	count, unspaced := 0, 0
	for word := range strings.FieldsSeq(text) {
		if strings.ContainsFunc(word, inWord) && !strings.ContainsFunc(word, phrase.Unspaced) {
			count++
		}
	}
	for _, r := range text {
		if inWord(r) && phrase.Unspaced(r) {
			unspaced++
		}
	}
	return count + (unspaced+1)/2
}
