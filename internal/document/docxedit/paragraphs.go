package docxedit

import (
	"errors"
	"slices"
	"strings"

	"alcove/internal/document/docx"
)

var (
	errJoin = errors.New("these two paragraphs cannot be joined, since a table, a section's end or a box's edge lies between them")
	errNote = errors.New("the paragraph has a footnote or an endnote, which would be left without its text. Keep the note's mark and some " +
		"words in new_string, or delete the note in Word first")
)

// anchors may stand between paragraphs, and show nothing.
var anchors = []string{
	"bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd", "proofErr", "permStart", "permEnd",
	"moveFromRangeStart", "moveFromRangeEnd", "moveToRangeStart", "moveToRangeEnd",
}

// beside gives the block after or before one, past any anchors.
func beside(n *node, after bool) *node {
	for {
		if after {
			n = n.next
		} else {
			n = n.prev
		}
		if !n.is(anchors...) {
			return n
		}
	}
}

func endsSection(paragraph *node) bool { return paragraph.format().child("sectPr") != nil }

// A doomed paragraph loses its end once all else is done, and so becomes a part of the next.
type doomed struct {
	part      *part
	paragraph *node
}

// ensure gives the child of a name, which it adds before the first of some others if it is missing.
func (p *part) ensure(parent *node, name string, before *node) *node {
	child := parent.child(name)
	if child == nil {
		child = p.element(name)
		parent.insert(child, before)
	}
	return child
}

// endOfParagraph gives the properties of a paragraph's end, where it is tracked.
func (p *part) endOfParagraph(paragraph *node) *node {
	format := p.ensure(paragraph, "pPr", paragraph.first)
	return p.ensure(format, "rPr", format.child("sectPr", "pPrChange"))
}

func (e *editor) trackEnd(p *part, paragraph *node, kind string) {
	end := p.endOfParagraph(paragraph)
	if end.child(kind) != nil {
		return
	}
	before := end.first
	if before.is("ins") {
		before = before.next
	}
	end.insert(e.revision(p, kind), before)
}

func (e *editor) hasTracked(paragraph *node, kind string) bool {
	return e.made[paragraph.format().child("rPr").child(kind)]
}

// splitParagraph ends a paragraph after a node in it. The old end stays with the rest, which it gives.
func (e *editor) splitParagraph(p *part, n *node) *node {
	rest := n.within("p")
	last := e.splitAfter(p, n.under(rest), n)
	first := e.newParagraph(p, rest)
	for done := false; !done; {
		done = rest.content() == last
		first.add(rest.content())
	}
	rest.putBefore(first)
	return rest
}

// newParagraph makes an empty one that is formatted like another, which may be nil.
func (e *editor) newParagraph(p *part, like *node) *node {
	paragraph := p.element("p").add(e.formatOf(like.format()))
	if like != nil && !p.declares {
		paragraph.open = strings.Replace(paragraph.open, ":p", ":p"+like.declarations(), 1)
	}
	if e.tracked {
		e.trackEnd(p, paragraph, "ins")
	}
	p.changed = append(p.changed, paragraph)
	return paragraph
}

// layoutOf spells the properties of a paragraph apart from those of its end.
func layoutOf(paragraph *node) string {
	var out strings.Builder
	for property := range paragraph.format().children {
		if !property.is("rPr", "sectPr", "pPrChange") {
			out.WriteString(strings.TrimSpace(property.String()))
		}
	}
	return out.String()
}

// restyle gives a paragraph the properties of another. A tracked change goes back to those of was.
func (e *editor) restyle(p *part, paragraph, like, was *node) {
	if layoutOf(like) == layoutOf(was) {
		return
	}
	wanted, former := e.formatOf(like.format()).without("rPr"), e.formatOf(was.format()).without("rPr")
	format := p.ensure(paragraph, "pPr", paragraph.first)
	for property := range format.children {
		if !property.is("rPr", "sectPr", "pPrChange") {
			property.remove()
		}
	}
	first := format.first
	for property := range wanted.children {
		format.insert(property, first)
	}
	if e.tracked && format.child("pPrChange") == nil {
		if former == nil {
			former = p.element("pPr")
		}
		format.add(e.revision(p, "pPrChange").add(former))
	}
}

// joinAt makes one of the paragraphs on both sides of the frame that starts at a character. It looks as the first did.
func (e *editor) joinAt(chars []docx.Char, at int) error {
	next := at + slices.IndexFunc(chars[at:], func(c docx.Char) bool { return c.Kind != docx.Frame })
	if at == 0 || next < at {
		return errGenerated
	}
	p, first, second := e.partOf(chars[at-1]), e.paragraphOf(chars[at-1]), e.paragraphOf(chars[next])
	if first == nil || second == nil {
		return errGenerated
	}
	for between := first; between != second; between = beside(between, true) {
		if !between.is("p") || endsSection(between) {
			return errJoin
		}
		e.doomed = append(e.doomed, doomed{p, between})
	}
	e.joins = append(e.joins, func() { e.restyle(p, second, first, second) })
	return nil
}

// deleteLine deletes the paragraphs of a line. Their anchors stay, as do page breaks and hidden text.
func (e *editor) deleteLine(l line) error {
	chars := l.body()
	if len(chars) == 0 {
		return errGenerated
	}
	if slices.ContainsFunc(chars, func(c docx.Char) bool { return c.Kind == docx.NoteMark }) {
		return errNote
	}
	for len(chars) > 0 {
		size := slices.IndexFunc(chars, func(c docx.Char) bool { return c.Paragraph != chars[0].Paragraph })
		if size < 0 {
			size = len(chars)
		}
		if chars[0].Kind != docx.Frame {
			if err := e.deleteParagraph(chars[:size]); err != nil {
				return err
			}
		}
		chars = chars[size:]
	}
	return nil
}

func (e *editor) deleteParagraph(chars []docx.Char) error {
	p, paragraph := e.partOf(chars[0]), e.paragraphOf(chars[0])
	if paragraph == nil {
		return errGenerated
	}
	if err := e.replace(chars, change{end: len(chars)}); err != nil {
		return err
	}
	// Spaces and breaks at its edges are not in the line.
	var edges []*node
	for n := range paragraph.all("txbxContent", "del", "moveFrom") {
		isSpace := n.name == "" && n.text == " " || n.is("t") && n.first == nil && strings.TrimSpace(n.text) == ""
		if n.field == nil && (isSpace || n.parent.is("r") && n.is("tab", "br", "cr") && n.attr("type") != "page") {
			edges = append(edges, n)
		}
	}
	e.erase(p, edges)
	e.doomed = append(e.doomed, doomed{p, paragraph})
	return nil
}

// settleParagraphs removes the ends of the doomed paragraphs, and makes each tracked end one that Word can take back.
func (e *editor) settleParagraphs() {
	for _, restyle := range slices.Backward(e.joins) {
		restyle()
	}
	for _, one := range e.doomed {
		switch one.part.changed = append(one.part.changed, one.paragraph.parent); {
		case endsSection(one.paragraph):
		case e.tracked:
			e.trackEnd(one.part, one.paragraph, "del")
		default:
			removeEnd(one.paragraph)
		}
	}
	for _, p := range e.parts {
		for _, n := range p.changed {
			if paragraph := n.within("p"); e.tracked && paragraph != nil && paragraph.parent != nil && !e.fixedEnds[paragraph] && !beside(paragraph, true).is("p") {
				e.trackEarlierEnd(p, paragraph, "ins")
				e.trackEarlierEnd(p, paragraph, "del")
			}
		}
	}
}

// trackEarlierEnd is for a paragraph that none follows, whose end can be neither removed nor joined to anything. As in
// Word, the end before the tracked ones is tracked in its place.
func (e *editor) trackEarlierEnd(p *part, last *node, kind string) {
	earlier := last
	for earlier.is("p") && e.hasTracked(earlier, kind) {
		earlier = beside(earlier, false)
	}
	if earlier == last || !earlier.is("p") || endsSection(earlier) || earlier.format().child("rPr").child(revisions...) != nil {
		return
	}
	e.trackEnd(p, earlier, kind)
	if p.endOfParagraph(last).child(kind).remove(); kind == "ins" {
		e.restyle(p, last, last, earlier)
	} else {
		e.restyle(p, last, earlier, last)
	}
}

// removeEnd hands what a paragraph still holds to a neighbour. One that has none stays if it is needed.
func removeEnd(paragraph *node) {
	if paragraph.parent == nil {
		return
	}
	next, previous := beside(paragraph, true), beside(paragraph, false)
	switch {
	case next.is("p"):
		start := next.content()
		for paragraph.content() != nil {
			next.insert(paragraph.content(), start)
		}
	case previous.is("p") && !endsSection(previous):
		for paragraph.content() != nil {
			previous.add(paragraph.content())
		}
	case !next.is("tbl", "sdt") || previous.is("tbl") || holdsAnything(paragraph):
		// A cell and a body end in a paragraph, and two tables would become one. It should not show a list's number.
		paragraph.format().without("numPr")
		return
	}
	paragraph.remove()
}

// holdsAnything reports whether a paragraph has more than what was deleted.
func holdsAnything(paragraph *node) bool {
	for n := range paragraph.all("pPr", "rPr") {
		if !n.isBlank() && !n.isFormat() && !n.is("r", "proofErr", "lastRenderedPageBreak", "hyperlink") && (!n.is("t") || n.first == nil) || n.place > 0 {
			return true
		}
	}
	return false
}

// changeLevel makes a heading of a plain paragraph, or gives a heading another level, if the document has a style for that.
func (e *editor) changeLevel(l line, prefix, marker string) bool {
	isBare := func(marker string) bool { return strings.Trim(marker, "# ") == "" }
	if !isHeading(marker) || !isBare(marker) || !isBare(prefix) || strings.HasPrefix(e.spell(l), marker) {
		return false
	}
	first, style := l.body()[0], e.layout.Headings[strings.Count(marker, "#")-1]
	p, paragraph := e.partOf(first), e.paragraphOf(first)
	if style == "" || paragraph == nil {
		return false
	}
	e.restyle(p, paragraph, p.element("p").add(p.element("pPr").add(p.element("pStyle", "val", style))), paragraph)
	e.expect(first.At, beforeLine, first, "")
	p.changed = append(p.changed, paragraph)
	return true
}
