package cite

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"alcove/internal/document/phrase"
	"alcove/internal/platform/lazyregexp"
)

// reach is how many bytes beside a match can bear on it.
const reach = 60

// What makes a match the tail or the head of something longer: twenty-five, non-refundable, can't, -5, .5, 1/2, 1 500, 10².
var (
	wordBefore   = lazyregexp.New(`[\pL\pN](?:[-‐‑\x{AD}]\n?|['’])$`)
	wordAfter    = lazyregexp.New(`^(?:['’]t\b|[-‐‑\x{AD}]\n?\pL)`)
	figureBefore = lazyregexp.New(`(?:[-−]|\d[–/:]|(?:^|\s)\.)$`)
	figureAfter  = lazyregexp.New(`^(?:[-–/:'’]\d|[ \x{A0}\x{202F}\x{2009}]\d{3}(?:\D|$)|\p{No})`)
	groupBefore  = lazyregexp.New(`(?:^|[^\d.,])\d{1,3}[ \x{A0}\x{202F}\x{2009}]$`)
	startsGroup  = lazyregexp.New(`^\d{3}(?:\D|$)`)
	startsFigure = lazyregexp.New(`^\p{Sc}?\d`)
	endsInGroup  = lazyregexp.New(`(?:^|[^\d.,])\d{1,3}$`)
	// An article that has lost its vowel is a word of its own, as in l'immeuble.
	elision = lazyregexp.New(`\pL['’]$`)
)

const hanNumerals = "〇零一二三四五六七八九十百千万萬億亿两"

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func around(text []byte, span Span) (before, after []byte) {
	return text[max(span.Start-reach, 0):span.Start], text[span.End:min(span.End+reach, len(text))]
}

// standsAlone is false of a match that is only part of a word or a figure.
func standsAlone(text []byte, span Span) bool {
	words := text[span.Start:span.End]
	before, after := around(text, span)
	first, _ := utf8.DecodeRune(words)
	last, _ := utf8.DecodeLastRune(words)
	previous, _ := utf8.DecodeLastRune(before)
	following, _ := utf8.DecodeRune(after)
	numerals := func(a, b rune) bool {
		return unicode.IsDigit(a) && unicode.IsDigit(b) || strings.ContainsRune(hanNumerals, a) && strings.ContainsRune(hanNumerals, b)
	}
	switch {
	case numerals(previous, first), numerals(last, following),
		inWord(first) && wordBefore.Match(before) && !elision.Match(before),
		unicode.IsLetter(last) && wordAfter.Match(after),
		startsFigure.Match(words) && figureBefore.Match(before),
		startsGroup.Match(words) && groupBefore.Match(before):
		return false
	case unicode.IsDigit(last) && figureAfter.Match(after):
		return unicode.IsSpace(following) && !endsInGroup.Match(words)
	}
	return true
}

// negations are a closed class of each language's grammar. A changed or missing word inside a quote fails the match
// without them. They matter only where a quote may leave words out: at its ends, and at an ellipsis.
var negations = strings.Fields(`not no never neither nor none nothing nobody cannot without
	nicht kein keine keinen keinem keiner keines nie niemals weder ohne ne pas jamais aucun aucune ni sans
	nunca ningún ninguna sin não nenhum nenhuma sem non nessun nessuna senza niet geen nooit zonder inte ikke ej не ні нет без`)

var (
	word            = lazyregexp.New(`[\pL\pN]+(?:['’]t\b)?`)
	sentenceEnd     = lazyregexp.New(`[.!?]["'”’)*]*\s+[^\p{Ll}\d\s]|[。！？]|\n\s*\n`)
	lastWord        = lazyregexp.New(`[\pL'’]+[\s*_]+$`)
	lastTwoWords    = lazyregexp.New(`(?:[\pL'’]+[\s*_]+){1,2}$`)
	endsTheClause   = lazyregexp.New(`^[ *_]+\pL+[*_]*(?:[.,;:!?]\D|[.,;:!?]?\s*$)`)
	unspacedNegator = lazyregexp.New(`[不未无無非没沒勿][\p{Han}]?$`)
)

func negationIn(text []byte) string {
	for _, found := range word.FindAll(text, -1) {
		lower := strings.ToLower(string(found))
		if slices.Contains(negations, lower) || strings.HasSuffix(lower, "n't") || strings.HasSuffix(lower, "n’t") {
			return string(found)
		}
	}
	return ""
}

// negationAround gives a negation that a quote's start, end or ellipses cut away.
func negationAround(text []byte, spans []Span, negated bool) string {
	before, after := around(text, Span{spans[0].Start, spans[len(spans)-1].End})
	first, _ := utf8.DecodeRune(text[spans[0].Start:])
	var cut [][]byte
	switch {
	case negated, unicode.IsUpper(first) && bytes.HasSuffix(before, []byte("\n")):
	case phrase.Unspaced(first):
		if negator, size := utf8.DecodeRune(unspacedNegator.Find(before)); size > 0 {
			return string(negator)
		}
	case unicode.IsLetter(first):
		cut = append(cut, lastTwoWords.Find(before))
	default:
		cut = append(cut, lastWord.Find(before))
	}
	if !negated {
		cut = append(cut, endsTheClause.Find(after))
	}
	for i := 1; i < len(spans); i++ {
		cut = append(cut, leadIn(text, spans[i-1].End, spans[i].Start))
	}
	return negationIn(bytes.Join(cut, []byte(" ")))
}

// leadIn is the part of text[from:to] that is in the same sentence as what follows it.
func leadIn(text []byte, from, to int) []byte {
	const longestSentence = 1000
	from = max(from, to-longestSentence)
	if ends := sentenceEnd.FindAllIndex(text[from:to+1], -1); len(ends) > 0 {
		from += ends[len(ends)-1][0]
	}
	return text[from:to]
}
