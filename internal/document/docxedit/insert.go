package docxedit

import (
	"cmp"
	"slices"
	"strings"

	"alcove/internal/document/docx"
	"alcove/internal/document/prose"
)

// A site is where new text goes, and the character whose look it takes.
type site struct {
	point
	like     docx.Char
	hasModel bool
}

// insert writes the new text of a replacement.
func (e *editor) insert(r *replacement) error {
	at := e.siteOf(r)
	if at.node == nil {
		return errGenerated
	}
	if err := e.checkControls(at.node); err != nil {
		return err
	}
	if r.start < len(r.chars) {
		e.expect(r.chars[r.start].At, inLine, r.chars[0], r.text)
	} else {
		e.expect(e.endOf(r.chars[r.start-1]), inLine, r.chars[0], r.text)
	}
	var model *node
	text, leaf := r.text, e.layout.Leaves[at.like.Leaf]
	if at.hasModel {
		model = e.nodeOf(at.like)
	}
	keepsLook := !at.like.Marked || !r.undecorated && at.node == model || e.filling
	if leaf.Lowered && keepsLook {
		text = strings.Map(prose.Unlowered, text)
	}
	place := e.placeNear(r.chars[min(r.start, len(r.chars)-1)].At)
	if !e.tracked && keepsLook && !leaf.Prompt && at.node == model && model.name == "" && !strings.ContainsAny(text, "\t\n") && e.unmarked(text) == text {
		added := &node{text: textEscaper.Replace(text), field: model.field, place: place}
		e.put(r.part, at.point, model, added)
		r.part.changed = append(r.part.changed, added)
		return nil
	}
	format := e.formatOf(model.within("r").format())
	switch {
	case leaf.Prompt && at.node == model:
		settings := model.within("sdt").child("sdtPr").without("showingPlcHdr")
		format = cmp.Or(e.formatOf(settings.child("rPr")), format.without("rStyle", "color"))
	case !keepsLook:
		format.without("strike", "dstrike", "vertAlign", "position", "rStyle")
	}
	// A line feed is one more break in a paragraph that has them, and where a paragraph cannot end.
	lines := []string{text}
	hasBreaks := slices.ContainsFunc(r.chars, func(c docx.Char) bool { return c.Kind == docx.Break })
	if !e.filling && !hasBreaks && at.within("sdt", "fldSimple", "ruby", "p").is("p") && !at.inField() {
		lines = strings.Split(text, "\n")
	}
	e.putLines(r.part, at.point, lines, format, place)
	return nil
}

func (at point) inField() bool {
	return slices.ContainsFunc(fieldsAround(at.node), func(f *field) bool { return at.after && at.node != f.end || !at.after && at.node != f.begin })
}

// putLines writes runs at a point, and ends the paragraph between each line and the next.
func (e *editor) putLines(p *part, at point, lines []string, format *node, place int32) {
	for i, line := range lines {
		added := e.newRuns(p, line, e.copyOf(format), place)
		switch {
		case at.is("p") && at.after:
			at.add(added)
		case at.is("p"):
			at.insert(added, at.content())
		default:
			e.put(p, at, runOrInsertion(at.node), added)
		}
		if at = (point{added, true}); i < len(lines)-1 {
			at = point{e.splitParagraph(p, added), false}
		}
	}
}

// newRuns makes the runs of some text, in a tracked insertion if changes are tracked.
func (e *editor) newRuns(p *part, text string, format *node, place int32) *node {
	spans := e.spans(text)
	if len(spans) == 1 {
		return e.asInsertion(p, p.newRun(text, format, place))
	}
	group := &node{name: "runs"} // it has no tags of its own
	if e.tracked {
		group = e.revision(p, "ins")
	}
	for _, one := range spans {
		for _, run := range p.runsOf(one, e.copyOf(format), place) {
			group.add(run)
		}
	}
	return group
}

func (p *part) newRun(text string, format *node, place int32) *node {
	run := p.element("r").add(format)
	for text != "" {
		var child *node
		switch end := strings.IndexAny(text+"\n", "\t\n"); {
		case end > 0:
			child, text = p.textElement("t", text[:end]), text[end:]
		case text[0] == '\t':
			child, text = p.element("tab"), text[1:]
		default:
			child, text = p.element("br"), text[1:]
		}
		child.place = place
		run.add(child)
	}
	p.spent, p.changed = append(p.spent, run), append(p.changed, run)
	return run
}

func (e *editor) asInsertion(p *part, run *node) *node {
	if e.tracked {
		return e.revision(p, "ins").add(run)
	}
	return run
}

// siteOf puts new text where the words that it replaces are, and a tracked one after them.
func (e *editor) siteOf(r *replacement) site {
	var usable []docx.Char
	for _, c := range r.chars[r.start:r.end] {
		if (c.Kind == docx.NoteMark || c.Kind == docx.CommentMark) && len(usable) > 0 { // it stays, and follows the new words as it did the old
			break
		}
		n := e.nodeOf(c)
		if n != nil && !slices.ContainsFunc(r.fields, func(f *field) bool { return f.holds(n) }) && (!r.undecorated || !c.Marked || e.layout.Leaves[c.Leaf].Prompt) {
			usable = append(usable, c)
		}
	}
	if len(usable) > 0 {
		like := usable[max(slices.IndexFunc(usable, func(c docx.Char) bool { return c.Kind == docx.Letter }), 0)]
		if e.tracked && !like.Marked {
			return site{point{e.nodeOf(usable[len(usable)-1]), true}, like, true}
		}
		// The last of the letters that look like the first, so that the look is the site's own.
		for _, c := range usable {
			if e.tracked && c.Marked && e.lookAlike([]docx.Char{like, c}) {
				like = c
			}
		}
		return site{point{e.nodeOf(like), e.tracked}, like, true}
	}
	if len(r.removed) > 0 {
		return e.withPlainLook(r, outside(r.removed[len(r.removed)-1], true))
	}
	return e.siteBetween(r)
}

// siteBetween places text that replaces nothing. It goes on from the character before it, unless that ends a link or a field.
func (e *editor) siteBetween(r *replacement) site {
	sides := []struct {
		index int
		after bool
	}{{r.start - 1, true}, {r.end, false}}
	if r.startsWord {
		slices.Reverse(sides)
	}
	before, after := e.nearestNode(r.chars, r.start-1, -1), e.nearestNode(r.chars, r.end, 1)
	var edge point
	for _, side := range sides {
		if side.index < 0 || side.index >= len(r.chars) || e.nodeOf(r.chars[side.index]) == nil {
			continue
		}
		c, other := r.chars[side.index], before
		if side.after {
			other = after
		}
		n, first := e.nodeOf(c), []rune(r.text)[0]
		if !side.after {
			first = []rune(r.text)[len([]rune(r.text))-1]
		}
		// Within a word, or between a link's label and its bracket, there is no doubt that the text belongs there.
		belongs := inWord(first) && inWord(c.Rune) || c.Marked && r.touchesDecoration()
		fields := fieldsAround(n)
		leavesField := len(fields) > 0 && !fields[0].holds(other)
		link := n.within("hyperlink", "p")
		leaves := leavesField || link.is("hyperlink") && other.within("hyperlink") != link || c.Marked && other == nil
		if !leaves || belongs && (!leavesField || !e.isComputed(fields[0])) {
			return site{point{n, side.after}, c, true}
		}
		if edge.node == nil {
			edge = outside(n, side.after)
		}
	}
	switch {
	case edge.node != nil:
	case r.start == 0 && r.chars[0].Kind != docx.Frame:
		edge = point{e.paragraphOf(r.chars[0]), false}
	case r.end == len(r.chars):
		edge = point{e.paragraphOf(r.chars[r.end-1]), true}
	case before != nil && r.chars[r.start-1].Kind == docx.Decoration:
		edge = outside(before, true)
	case after != nil && r.chars[r.end].Kind == docx.Decoration:
		edge = outside(after, false)
	case r.chars[r.start-1].Kind == docx.NoteMark || r.chars[r.start-1].Kind == docx.CommentMark:
		edge = point{e.leafOf(r.chars[r.start-1]), true}
	}
	return e.withPlainLook(r, edge)
}

func (r *replacement) touchesDecoration() bool {
	return r.start > 0 && r.chars[r.start-1].Kind == docx.Decoration || r.end < len(r.chars) && r.chars[r.end].Kind == docx.Decoration
}

// outside gives the point just past the link, the fields and the prompt that a node is in.
func outside(n *node, after bool) point {
	for _, f := range fieldsAround(n) {
		if end := map[bool]*node{true: f.end, false: f.begin}[after]; end.within("p") == n.within("p") {
			n = end
		}
	}
	for around := n; !around.is("p") && around != nil; around = around.parent {
		if around.is("hyperlink") || isOn(around.child("sdtPr").child("showingPlcHdr")) && around.is("sdt") {
			n = around
		}
	}
	return point{n, after}
}

// withPlainLook takes the look of the nearest letter that has no marks, or failing that of any.
func (e *editor) withPlainLook(r *replacement, at point) site {
	found := site{point: at}
	for distance := range len(r.chars) + 1 {
		for _, i := range []int{r.start - distance, r.start + distance} {
			if i < 0 || i >= len(r.chars) || r.chars[i].Kind != docx.Letter {
				continue
			}
			if c := r.chars[i]; !c.Marked && e.nodeOf(c).within("hyperlink") == nil {
				return site{at, c, true}
			} else if !found.hasModel {
				found.like, found.hasModel = c, true
			}
		}
	}
	return found
}
