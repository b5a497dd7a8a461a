package search

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"alcove/internal/document/phrase"
	"alcove/internal/index/search/trigram"
	"alcove/internal/platform/pace"
)

// loose finds a query where it is not written as it was typed: wrapped, hyphenated, or with other forms of its accents,
// spaces and quotes. That is slow, so it looks only around the query's longest word, in the files that hold all its words.
type loose struct {
	query   []byte
	options phrase.Options
	phrase  *phrase.Phrase
	words   []*trigram.Plan
	// oneWord is set when the query is a word in its usual spelling, so that only respelled words can add a match.
	oneWord bool
	longest *trigram.Plan
	// needle is what trigram.Index can look for of that word. It may be empty.
	needle []byte
	// untags looks in the words of a web page, and not in its source.
	untags bool
	// mask hides the secrets in those words, which tags may have cut up in the source. It may be nil.
	mask func(words []byte) []byte
}

// isWording tells words from a piece of code, in which every space and quote may matter.
func isWording(query string) bool {
	return beyondASCII(query) || query == strings.TrimSpace(query) && !strings.ContainsAny(query, "=<>{}[]_\\|*~^`") && !strings.Contains(query, "--")
}

// form is what may stand among the words of a text.
type form int

const (
	bare form = iota
	withMarkup
	withTags
)

func formOf(name string) form {
	switch {
	case styleOf(name) == byHeading:
		return withMarkup
	case isWebPage(name):
		return withTags
	}
	return bare
}

// of gives the matcher for a text file.
func (m *matcher) of(name string) *matcher {
	return [...]*matcher{bare: m, withMarkup: m.marked, withTags: m.tagged}[formOf(name)]
}

// newLoose gives nil for a query without words.
func newLoose(query string, options phrase.Options) *loose {
	words := phrase.Words(query, options.Markup)
	if len(words) == 0 {
		return nil
	}
	l := &loose{query: []byte(query), options: options, phrase: phrase.New(query, options), oneWord: words[0] == query}
	for _, word := range words {
		l.words = append(l.words, trigram.Literal(word))
	}
	longest := longestOf(words)
	if l.longest, l.needle = trigram.Literal(longest), []byte(longest); options.IgnoreCase {
		hasOtherCase := func(r rune) bool { return r >= utf8.RuneSelf && unicode.SimpleFold(r) != r }
		l.needle = trigram.Fold(nil, []byte(longestOf(append(strings.FieldsFunc(longest, hasOtherCase), ""))))
	}
	return l
}

func longestOf(words []string) string {
	return slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
}

// sign makes a text's signature, with what loose needs of it.
func sign(signer *trigram.Signer, data []byte, form form, pause func() error) (trigram.Signature, error) {
	words, mended := data, []byte(nil)
	if form == withTags {
		words, mended = untag(data)
	}
	return signer.Sign(data, phrase.Respelled(mended, words, form == withMarkup), pause)
}

// mayBeIn reports whether a text can have a match that the query's own plan would miss.
func (l *loose) mayBeIn(signature trigram.Signature) bool {
	return l != nil && (!l.oneWord || signature.AdmitsRespelled(l.longest)) && !slices.ContainsFunc(l.words, func(word *trigram.Plan) bool { return !signature.Admits(word) })
}

// hits gives, in order, the lines on which a match starts that is not the query as it was typed.
func (l *loose) hits(ctx context.Context, data []byte, signature trigram.Signature, pacer *pace.Pacer) (hits []hit) {
	if l == nil {
		return nil
	}
	if l.untags {
		if signature != nil && !l.mayBeIn(signature) {
			return nil
		}
		if data, _ = untag(data); l.mask != nil {
			data = l.mask(data)
		}
		signature = nil
	}
	done, number, counted := 0, 1, 0
	look := func(from, to int) {
		for done = max(done, from); done < to && pacer.Step(ctx) == nil; {
			limit := min(to, done+stride)
			start, end, found := l.phrase.FindStarting(data, done, limit)
			if !found {
				done = limit
				continue
			}
			if done = end; l.adds(data[start:end]) {
				newlines, _ := trigram.Measure(data[counted:start])
				if number, counted = number+newlines, start; len(hits) == 0 || newlines > 0 {
					hits = append(hits, joinedLines(data, number, start, end))
				}
			}
		}
	}
	switch {
	case signature != nil && !l.mayBeIn(signature):
	case signature == nil, signature.AdmitsRespelled(l.longest):
		look(0, len(data))
	default:
		l.eachPlace(data, signature, func(from, to int) { look(l.reach(data, from, done), to) })
	}
	return hits
}

// eachPlace visits the ranges in which the longest word may start.
func (l *loose) eachPlace(data []byte, signature trigram.Signature, visit func(from, to int)) {
	signature.Blocks(data, l.longest, func(block trigram.Block) bool {
		start := cap(data) - cap(block.Text)
		if len(l.needle) == 0 {
			visit(start, start+len(block.Text))
			return true
		}
		for from := 0; ; from++ {
			at := trigram.Index(block.Text[from:], l.needle, l.options.IgnoreCase)
			if at < 0 {
				return true
			}
			from += at
			visit(start+from, start+from+1)
		}
	})
}

// reach goes back from a place in a match to where it may start at the earliest, which depends on the gaps in between.
func (l *loose) reach(data []byte, at, least int) int {
	const markupRoom = 200 // a link's target, or the line that starts a page
	left := 2 * len(l.query)
	if l.options.Markup {
		left += markupRoom
	}
	for ; at > least && left > 0; at-- {
		if data[at-1] > ' ' {
			left--
		}
	}
	return at
}

// adds is false for what the exact search finds, and for code that differs only in its ASCII quotes or around a minus.
func (l *loose) adds(match []byte) bool {
	switch {
	case l.untags:
		return true
	case bytes.Equal(match, l.query), l.options.IgnoreCase && bytes.EqualFold(match, l.query):
		return false
	case l.options.Markup, beyondASCII(string(match)), beyondASCII(string(l.query)):
		return true
	}
	quote := []byte(`"`)
	return bytes.Count(match, quote) == bytes.Count(l.query, quote) &&
		(bytes.Contains(match, newline) || bytes.EqualFold(bytes.Join(bytes.Fields(match), []byte(" ")), bytes.Join(bytes.Fields(l.query), []byte(" "))))
}

// joinedLines gives the lines of a match as one.
func joinedLines(data []byte, number, start, end int) hit {
	lineStart := bytes.LastIndexByte(data[:start], '\n') + 1
	rest, _ := cutLine(data[end:])
	if !bytes.Contains(data[start:end], newline) {
		return hit{number, data[lineStart : end+len(rest)], start - lineStart, end - lineStart}
	}
	match := bytes.Join(bytes.Fields(data[start:end]), []byte(" "))
	return hit{number, slices.Concat(data[lineStart:start], match, rest), start - lineStart, start - lineStart + len(match)}
}
