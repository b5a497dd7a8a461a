package cite

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"alcove/internal/document/phrase"
	"alcove/internal/platform/lazyregexp"
)

// closers has, for each mark that opens a quotation, those that may close it.
var closers = map[rune]string{
	'"': `"”`, '“': `”"`, '„': `“”"`, '”': "”", '«': "»", '»': "«", '‹': "›", '›': "‹",
	'\'': "'’", '‘': "’'", '‚': "‘’", '「': "」", '『': "』", '＂': "＂",
}

// longestQuote bounds the search for a closing mark.
const longestQuote = 4000

// quotesIn finds the quotations of a block, without their marks. It looks for no marks within the spans to skip.
func quotesIn(reply string, one block, skip []Span) (quotes []Span) {
	text := []byte(reply[one.Start:one.End])
	for _, span := range skip {
		for at := span.Start; at < span.End; at++ {
			text[at-one.Start] = '`'
		}
	}
	for at := 0; at < len(text); {
		mark, size := utf8.DecodeRune(text[at:])
		if closers[mark] != "" && opens(text, at, size) {
			if end, closed := closing(text[:min(len(text), at+longestQuote)], at+size, mark, one.kind == tableRow); closed {
				quotes = append(quotes, trimmed(reply, Span{one.Start + at + size, one.Start + end}))
				at = end
				_, size = utf8.DecodeRune(text[at:])
			}
		}
		at += size
	}
	return slices.DeleteFunc(quotes, func(quote Span) bool { return !strings.ContainsFunc(reply[quote.Start:quote.End], inWord) })
}

func spacedLetter(r rune) bool { return inWord(r) && !phrase.Unspaced(r) }

// opens tells an opening mark from an apostrophe, the sign for inches and a stray closing mark.
func opens(text []byte, at, size int) bool {
	mark, _ := utf8.DecodeRune(text[at:])
	before, _ := utf8.DecodeLastRune(text[:at])
	after, _ := utf8.DecodeRune(text[at+size:])
	if strings.ContainsRune("「『«“„", mark) {
		return true
	}
	return !spacedLetter(before) && !unicode.IsSpace(after) && (mark != '\'' || !strings.ContainsRune("`)*", before) || after != 's')
}

// closing finds the mark that ends a quotation, past any that is nested in it.
func closing(text []byte, from int, opener rune, inCell bool) (at int, closed bool) {
	depth := 0
	for at = from; at < len(text); {
		mark, size := utf8.DecodeRune(text[at:])
		before, _ := utf8.DecodeLastRune(text[:at])
		after, _ := utf8.DecodeRune(text[at+size:])
		switch {
		case inCell && mark == '|' && before != '\\':
			return 0, false
		case mark == opener && (!strings.ContainsRune(closers[opener], mark) || (unicode.IsSpace(before) || before == '(') && inWord(after)):
			depth++
		case !strings.ContainsRune(closers[opener], mark), strings.ContainsRune("'’", mark) && spacedLetter(after):
		case depth == 0:
			return at, true
		default:
			depth--
		}
		at += size
	}
	return 0, false
}

func trimmed(text string, span Span) Span {
	span.End = span.Start + len(strings.TrimRightFunc(text[span.Start:span.End], unicode.IsSpace))
	span.Start = span.End - len(strings.TrimLeftFunc(text[span.Start:span.End], unicode.IsSpace))
	return span
}

var (
	// leadingLabel is as in "**Clause 4:** ..." and "[!NOTE]".
	leadingLabel = lazyregexp.New(`^(?:\*\*[^*\n]+(?::\*\*|\*\*:)|\[![A-Z]+\])[\s>]*`)
	sourceStarts = lazyregexp.New(`\n|[*_]*[(\[—–―]| --? `)
	escaped      = lazyregexp.New(`\\([[:punct:]])`)
	quoteLead    = lazyregexp.New(`\s*\n[ \t>]*`)
)

// blockQuote gives the quotation that a paragraph of a block quote is, short of the source that may follow it at an offset.
func blockQuote(reply string, one block, source int) (_ Span, labelled bool) {
	quote := one.Span
	if source < one.End {
		quote.End = source
		if starts := spansOf(sourceStarts, reply, quote); len(starts) > 0 {
			quote.End = starts[len(starts)-1].Start
		} else {
			quote.End = quote.Start
		}
	}
	label := leadingLabel.FindString(reply[quote.Start:quote.End])
	return trimmed(reply, Span{quote.Start + len(label), quote.End}), label != ""
}

// plain takes away what only Markdown needs.
func plain(written string) string {
	return escaped.ReplaceAllString(quoteLead.ReplaceAllString(written, " "), "$1")
}
