package docxedit

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"alcove/internal/document/docx"
	"alcove/internal/document/prose"
)

var errMisread = errors.New("the changed document would not read as asked, because of how this passage is built. Change fewer words at a time, or do it in Word")

// The order of texts that are added at one place.
const (
	beforeLine int32 = iota
	inLine
	afterLine
	orders
)

// A story is text that reads in one order: a part's own, or that of its text boxes.
type story struct {
	part  string
	inBox bool
}

type addition struct {
	story
	text string
}

// expectation is the change to the text, recorded apart from the change to the markup so that one can check the other.
type expectation struct {
	gone  map[int32]bool
	added map[int32][]addition
}

func (x expectation) has(at, order int32) bool { return x.added[at*orders+order] != nil }

func storyIn(layout *docx.Layout, c docx.Char) story {
	if c.Paragraph == 0 {
		return story{part: layout.Main}
	}
	paragraph := layout.Paragraphs[c.Paragraph]
	return story{paragraph.Part, paragraph.InBox}
}

func (e *editor) storyOf(c docx.Char) story { return storyIn(e.layout, c) }

// expect notes text that is added before the byte at, in the story of a character.
func (e *editor) expect(at, order int32, like docx.Char, text string) {
	key := at*orders + order
	e.expected.added[key] = append(e.expected.added[key], addition{e.storyOf(like), e.unmarked(text)})
}

func (e *editor) expectGone(chars []docx.Char) {
	for _, c := range chars {
		e.expected.gone[c.At] = true
	}
}

// wording gives each story's typed lines, after a change. What the reader adds is left out, since lists and notes are
// numbered anew. So are the case of letters and the spaces at a line's ends, which are a matter of formatting.
func wording(layout *docx.Layout, change expectation, withObjects bool) map[story][]string {
	texts := map[story][]rune{}
	current := storyIn(layout, docx.Char{})
	text := texts[current]
	turnTo := func(next story) {
		if next != current {
			texts[current] = append(text, '\n')
			current, text = next, texts[next]
		}
	}
	for _, c := range append(slices.Clip(layout.Chars), docx.Char{At: int32(len(layout.Source))}) {
		for order := range orders {
			for _, one := range change.added[c.At*orders+order] {
				turnTo(one.story)
				text = append(text, []rune(one.text)...)
			}
		}
		switch {
		case change.gone[c.At]:
		case c.Kind == docx.Frame || c.Kind == docx.Break:
			text = append(text, '\n')
		case c.Kind == docx.Letter || c.Kind == docx.Symbol || c.Kind == docx.Object && withObjects:
			turnTo(storyIn(layout, c))
			text = append(text, c.Rune)
		}
	}
	texts[current] = text
	lines := map[story][]string{}
	for key, text := range texts {
		for line := range strings.Lines(strings.Map(func(r rune) rune { return unicode.ToUpper(prose.Unlowered(r)) }, string(text))) {
			if line = strings.TrimSpace(line); line != "" {
				lines[key] = append(lines[key], line)
			}
		}
	}
	return lines
}

// check refuses a changed document that does not read as expected.
func (e *editor) check(changed *docx.Layout) error {
	sameObjects := e.lastDrawing == 0
	want, got := wording(e.layout, e.expected, sameObjects), wording(changed, expectation{}, sameObjects)
	for _, lines := range []map[story][]string{want, got} {
		maps.DeleteFunc(lines, func(key story, _ []string) bool {
			return slices.Contains(e.unchecked, key) || e.comments != nil && sameName(key.part, e.comments.name)
		})
	}
	if !maps.EqualFunc(want, got, slices.Equal) {
		return errMisread
	}
	return nil
}
