package cite

import (
	"bytes"
	"fmt"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/phrase"
	"alcove/internal/platform/lazyregexp"
)

var (
	struck = lazyregexp.New(`~~[^\n]+?~~`)
	// struckInQuote may wrap, and may be cut off by the quote's end.
	struckInQuote = lazyregexp.New(`(?s)~~.*?(?:~~|$)`)
	// ownFootnote is one that a writer adds to a quote.
	ownFootnote = lazyregexp.New(`\[\^\d+\]$`)
)

func asSpaces(words []byte) []byte { return bytes.Repeat([]byte(" "), len(words)) }

// strikeAroundEllipses gives each part of a quote the marks of its own struck words.
func strikeAroundEllipses(quote string) string {
	return string(struckInQuote.ReplaceAllFunc([]byte(quote), func(words []byte) []byte {
		return []byte(ellipsis.ReplaceAllString(string(words), documentapi.StruckMark+"…"+documentapi.StruckMark))
	}))
}

// strikesAlike reports whether the words that stand in each part of a quote are those that stand at its place in a text.
func strikesAlike(standing []byte, spans []Span, parts []string) bool {
	for i, part := range parts {
		there, quoted := standing[spans[i].Start:spans[i].End], struckInQuote.ReplaceAllFunc([]byte(part), asSpaces)
		start, end, found := phrase.Find(there, string(quoted), folding)
		if !found && hasWords(quoted) || hasWords(there[:start]) || hasWords(there[end:]) {
			return false
		}
	}
	return true
}

func hasWords(text []byte) bool { return len(phrase.Words(string(text), true)) > 0 }

// addedMarkup is the caveat for words that a quote has in its markup, where matching passes over them, and a text lacks.
func addedMarkup(text []byte, spans []Span, parts []string) string {
	bare := func(words string) string { return strings.ToLower(strings.Join(strings.Fields(words), "")) }
	for i, part := range parts {
		for _, aside := range phrase.Asides(ownFootnote.ReplaceAllString(part, "")) {
			near := text[max(spans[i].Start-len(part), 0):min(spans[i].End+len(part), len(text))]
			if strings.ContainsFunc(aside, inWord) && !strings.Contains(bare(string(near)), bare(aside)) {
				return fmt.Sprintf("adds “%s”", strings.TrimPrefix(aside, "]"))
			}
		}
	}
	return ""
}
