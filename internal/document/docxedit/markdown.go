package docxedit

import (
	"regexp"
	"slices"
	"strings"
)

const (
	boldMark = `\*\*[^*\s](?:[^*\n]*[^*\s])?\*\*`
	linkMark = `\[([^\[\]\n]+)\]\(((?:https?://|mailto:)(?:[^\s"<>\\()]|\([^\s"<>\\()]*\))+)\)`
)

var (
	// markdownPattern finds bold, which models write into any new text and nobody wants to see as stars,
	// and links, which would read the same to a model if they were only typed.
	markdownPattern = regexp.MustCompile(boldMark + `|` + linkMark)
	linkPattern     = regexp.MustCompile(linkMark)
)

// A span is a piece of new text.
type span struct {
	text, link string
	bold       bool
}

// spans cuts new text at its bold words and links. Stars stay stars in a document that has them, and a table's values stay as they are.
func (e *editor) spans(text string) (found []span) {
	done := 0
	for _, at := range markdownPattern.FindAllStringSubmatchIndex(text, -1) {
		switch before := (span{text: text[done:at[0]]}); {
		case at[2] >= 0 && !e.filling:
			found, done = append(found, before, span{text: text[at[2]:at[3]], link: text[at[4]:at[5]]}), at[1]
		case at[2] < 0 && e.takesBold:
			found, done = append(found, before, span{text: text[at[0]+2 : at[1]-2], bold: true}), at[1]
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

// formatOrder is that of a run's properties in Word's schema, which it insists on, as far as the underline.
var formatOrder = strings.Fields("rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof snapToGrid " +
	"vanish webHidden color spacing w kern position sz szCs highlight u")

// withProperty changes the properties of a run, which may be nil.
func (p *part) withProperty(format *node, name string, attributes ...string) *node {
	if format == nil {
		format = p.element("rPr")
	}
	next := format.without(name).first
	for next.is(formatOrder[:slices.Index(formatOrder, name)]...) {
		next = next.next
	}
	format.insert(p.element(name, attributes...), next)
	return format
}

// runsOf gives a span its look, starting from that of the text around it.
func (p *part) runsOf(one span, format *node, place int32) []*node {
	const linkBlue = "0563C1"
	if one.bold {
		format = p.withProperty(p.withProperty(format, "b"), "bCs")
	}
	if one.link == "" {
		return []*node{p.newRun(one.text, format, place)}
	}
	format = p.withProperty(p.withProperty(format, "color", "val", linkBlue), "u", "val", "single")
	return p.linkField(one.link, p.newRun(one.text, format, place), func(run *node) *node { return run })
}

// tokensWithLinks is tokens for a text whose links are all new, and so must not be cut.
func tokensWithLinks(text string) (found []string) {
	done := 0
	for _, at := range linkPattern.FindAllStringIndex(text, -1) {
		found, done = append(append(found, tokens(text[done:at[0]])...), text[at[0]:at[1]]), at[1]
	}
	return append(found, tokens(text[done:])...)
}
