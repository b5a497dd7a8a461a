package docxedit

import (
	"regexp"
	"strings"
)

const boldMark = `\*\*[^*\s](?:[^*\n]*[^*\s])?\*\*`

// boldPattern finds Markdown's bold, which models write into any new text and nobody wants to see as stars.
var boldPattern = regexp.MustCompile(boldMark)

// A span is a piece of new text.
type span struct {
	text string
	bold bool
}

// spans cuts new text at its marks of bold. Stars stay stars in a document that has them, and in a table's values.
func (e *editor) spans(text string) (found []span) {
	done := 0
	if marks := boldPattern.FindAllStringIndex(text, -1); marks != nil && e.takesBold {
		for _, at := range marks {
			found, done = append(found, span{text: text[done:at[0]]}, span{text[at[0]+2 : at[1]-2], true}), at[1]
		}
	}
	return append(found, span{text: text[done:]})
}

// unmarked gives new text as it will read.
func (e *editor) unmarked(text string) string {
	var plain strings.Builder
	for _, one := range e.spans(text) {
		plain.WriteString(one.text)
	}
	return plain.String()
}

// embolden changes the properties of a run, which may be nil. Word requires them in the order of its schema.
func (p *part) embolden(format *node) *node {
	if format == nil {
		format = p.element("rPr")
	}
	next := format.without("b", "bCs").first
	for next.is("rStyle", "rFonts") {
		next = next.next
	}
	format.insert(p.element("b"), next)
	format.insert(p.element("bCs"), next)
	return format
}
