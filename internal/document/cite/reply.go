package cite

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/workspace/filetype"
)

// quote is a quotation with the source that the reply gives for it.
type quote struct {
	Span
	// file is named beside the quote. Failing that, earlier is the last that was named before it.
	file, earlier *mention
	place         *pointer
	// negated says that a negation leads up to the quote.
	negated bool
	// sourced says that the reply gives a source in the manner of a citation, and does not just speak of the file.
	sourced bool
	// aside says that the reply's structure presents the words as its own, as it does a new wording after an arrow.
	aside bool
}

// section is a block with what it holds.
type section struct {
	block
	quotes   []*quote
	mentions []*mention
	pointers []*pointer
	// bare is the reply with the block's quotes, names and places blanked, which leaves the words that connect them.
	bare []byte
}

// read finds a reply's quotes, names and places, and which belong together.
func read(reply string, known *names) (sections []*section) {
	bare := []byte(reply)
	for _, one := range blocksOf(reply) {
		sections = append(sections, readBlock(reply, one, known, bare))
	}
	var earlier *mention
	for i, s := range sections {
		for _, place := range s.pointers {
			place.of = s.fileOf(place)
			if place.of != nil && place.of.place == nil {
				place.of.place = place
			}
			if place.of == nil {
				place.of = s.lastBefore(place.Span, earlier)
			}
		}
		for _, one := range s.quotes {
			one.earlier = s.lastBefore(one.Span, earlier)
			s.attribute(one, one.Span)
			if s.kind == quotation && one.file == nil {
				attributeBlock(one, sections, i)
			}
			one.sourced = one.place != nil || one.file != nil &&
				(s.kind != paragraph || one.file.Start > one.End && attached.Match(s.between(one.Span, one.file.whole)))
		}
		earlier = s.lastBefore(Span{s.End, s.End}, earlier)
	}
	return sections
}

func (s *section) lastBefore(words Span, otherwise *mention) *mention {
	for _, m := range slices.Backward(s.mentions) {
		if m.Start < words.Start {
			return m
		}
	}
	return otherwise
}

func readBlock(reply string, one block, known *names, bare []byte) *section {
	s := &section{block: one, mentions: known.mentionsIn(reply, one), bare: bare}
	s.pointers = pointersIn(reply, one, slices.ContainsFunc(s.mentions, func(m *mention) bool { return filetype.IsTable(m.name) }))
	skip := slices.Concat(spansOf(codeSpan, reply, one.Span), spansOf(link, reply, one.Span), spansOf(sheetCell, reply, one.Span),
		spansOf(sheetName, reply, one.Span))
	for _, m := range s.mentions {
		skip = append(skip, m.whole)
		s.pointers = slices.DeleteFunc(s.pointers, func(place *pointer) bool {
			// A link's label may give the page.
			if m.whole != m.Span && m.place == nil && m.holds(place.Span) {
				m.place = place
			}
			return m.whole.overlaps(place.Span)
		})
	}
	for _, span := range quotesIn(reply, one, skip) {
		if !slices.ContainsFunc(s.mentions, func(m *mention) bool { return m.Start <= span.Start+1 && m.End >= span.End-1 }) {
			s.quotes = append(s.quotes, &quote{Span: span, aside: afterArrow.MatchString(reply[max(one.Start, span.Start-reach):span.Start])})
		}
	}
	if one.kind == quotation {
		s.takeWhole(reply)
	}
	for _, q := range s.quotes {
		s.mentions = slices.DeleteFunc(s.mentions, func(m *mention) bool { return q.overlaps(m.whole) })
		s.pointers = slices.DeleteFunc(s.pointers, func(place *pointer) bool { return q.overlaps(place.Span) })
		s.blank(q.Span)
	}
	for _, m := range s.mentions {
		s.blank(m.whole)
	}
	for _, place := range s.pointers {
		s.blank(place.Span)
	}
	return s
}

const blank = '^'

func (s *section) blank(span Span) {
	for at := span.Start; at < span.End; at++ {
		s.bare[at] = blank
	}
}

// takeWhole makes a paragraph of a block quote one quotation, unless it starts with a quotation mark of its own.
func (s *section) takeWhole(reply string) {
	source := s.End
	if len(s.mentions) > 0 {
		source = s.mentions[0].whole.Start
	} else if last := len(s.pointers) - 1; last >= 0 && inBrackets.MatchString(reply[s.Start:s.pointers[last].Start]) {
		source = s.pointers[last].Start
	}
	whole, labelled := blockQuote(reply, s.block, source)
	if strings.ContainsFunc(reply[whole.Start:whole.End], inWord) &&
		(len(s.quotes) == 0 || strings.ContainsFunc(reply[whole.Start:max(whole.Start, s.quotes[0].Start)], inWord)) {
		// A label with a number is a clause's. Any other makes it the reply's own remark.
		isRemark := labelled && len(s.mentions) == 0 && !strings.ContainsFunc(reply[s.Start:whole.Start], unicode.IsDigit)
		s.quotes = []*quote{{Span: whole, aside: isRemark}}
	}
}

var (
	afterArrow = lazyregexp.New(`(?:→|->|=>|⇒)[^\pL\pN]*$`)
	inBrackets = lazyregexp.New(`[(\[—–] ?$`)
	// attached is what stands between words and the source that is put after them.
	attached     = lazyregexp.New(`^[^\pL\pN]*(?:[(\[（][^()\[\]]{0,40}|[—–―-][^\pL\pN]*)$`)
	oneWord      = lazyregexp.New(`^[^\pL\pN,;)]*\pL{1,4}(?: \pL{1,4})?[^\pL\pN]*$`)
	fullStop     = lazyregexp.New(`[.!?;]["'”’)*]*\s|[。！？\n]`)
	leadingWords = lazyregexp.New(`(?:[\pL'’]+[ *_]+){1,2}[^\pL\pN.,;:^]*$`)
	joinsTwo     = lazyregexp.New(`(?i)\b(?:and|or|but|und|et|y)\b`)
)

func (s *section) between(a, b Span) []byte {
	return s.bare[min(a.End, b.End):max(a.Start, b.Start, min(a.End, b.End))]
}

// beside picks which of some spans, in order, goes with the words at another: one that is put right after them, or else
// the nearest in their sentence, first before and then after, or else one that no other quote has a claim to. It gives -1 for none.
func (s *section) beside(words Span, spans []Span) (index int) {
	after := slices.IndexFunc(spans, func(span Span) bool { return span.Start >= words.End })
	before := after - 1
	if after < 0 {
		before = len(spans) - 1
	}
	inSentence := func(i int) bool { return i >= 0 && (s.kind == tableRow || !fullStop.Match(s.between(words, spans[i]))) }
	// One that is put after earlier words belongs to those.
	taken := before >= 0 && slices.ContainsFunc(s.quotes, func(q *quote) bool {
		return q.End <= spans[before].Start && attached.Match(s.between(q.Span, spans[before]))
	})
	switch {
	case after >= 0 && attached.Match(s.between(words, spans[after])):
		return after
	case inSentence(before) && (!taken || !inSentence(after)):
		return before
	case inSentence(after):
		return after
	case taken:
		return -1
	case len(spans) == 1 && before < 0 && !slices.Contains(s.between(words, spans[0]), blank):
		return 0
	}
	return before
}

func (s *section) fileBeside(words Span) *mention {
	spans := make([]Span, len(s.mentions))
	for i, m := range s.mentions {
		spans[i] = m.whole
	}
	if i := s.beside(words, spans); i >= 0 {
		return s.mentions[i]
	}
	return nil
}

// fileOf gives the name that a place goes with, which follows it in "page 3 of a.pdf".
func (s *section) fileOf(place *pointer) *mention {
	for _, m := range s.mentions {
		if m.whole.Start < place.Start {
			continue
		}
		link := s.between(place.Span, m.whole)
		if oneWord.Match(link) && !joinsTwo.Match(link) && !slices.Contains(link, blank) && s.kind != tableRow {
			return m
		}
		break
	}
	if last := s.lastBefore(place.Span, nil); last != nil && !bytes.ContainsFunc(s.between(last.whole, place.Span), inWord) {
		return last
	}
	return s.fileBeside(place.Span)
}

// attribute gives a quote the file and the place that this section names beside some words.
func (s *section) attribute(one *quote, words Span) {
	one.file = s.fileBeside(words)
	places := slices.DeleteFunc(slices.Clone(s.pointers), func(place *pointer) bool { return one.file != nil && place.of != one.file })
	spans := make([]Span, len(places))
	for i, place := range places {
		spans[i] = place.Span
	}
	if i := s.beside(words, spans); i >= 0 {
		one.place = places[i]
	} else if one.file != nil && len(places) == 0 {
		one.place = one.file.place
	}
	one.negated = negationIn(leadingWords.Find(s.bare[max(s.Start, words.Start-reach):words.Start])) != ""
}

// attributeBlock looks for a block quote's source in a line after it that says little else, or in the paragraph before it.
func attributeBlock(one *quote, sections []*section, at int) {
	const mostWords = 3
	isQuotation := func(s *section) bool { return s.kind == quotation && len(s.quotes) > 0 }
	after, before := at, at
	for after < len(sections) && isQuotation(sections[after]) {
		after++
	}
	for before >= 0 && isQuotation(sections[before]) {
		before--
	}
	if after < len(sections) {
		s := sections[after]
		introduces := after+1 < len(sections) && isQuotation(sections[after+1]) && !attached.Match(s.bare[max(sections[after-1].End, s.Start-reach):s.Start]) &&
			before >= 0 && len(sections[before].mentions) > 0
		if len(s.quotes) == 0 && len(s.mentions) == 1 && wordCount(string(s.bare[s.Start:s.End])) <= mostWords && !introduces {
			if one.file = s.mentions[0]; len(s.pointers) > 0 {
				one.place = s.pointers[0]
			} else if one.file.place != nil {
				one.place = one.file.place
			}
			return
		}
	}
	if before >= 0 {
		s := sections[before]
		s.attribute(one, Span{s.End, s.End})
	}
}
