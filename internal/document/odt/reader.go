package odt

import (
	"cmp"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// reader turns one part into text.
type reader struct {
	*officezip.Reader
	doc *document
	story
	// deleting is the id of the tracked deletion that has started and not yet ended.
	deleting string
	onSlides bool
}

// story is the state of one run of paragraphs: the body, a cell, a note or a text box.
type story struct {
	out *prose.Story
	// base is the look that a paragraph starts from, and look that of the current text.
	base, look prose.Look
	item       item
	// afterSpace is set where further white space in the markup means nothing.
	afterSpace bool
	// concealed is set inside a hidden section or the like, whatever the styles within say.
	concealed bool
	// prefix goes before each line, as in a slide's title.
	prefix string
	nested bool
}

// apart reads the current element as a story of its own.
func (r *reader) apart(out *prose.Story) *prose.Story {
	r.within(story{out: out}, r.blocks)
	return out
}

func (r *reader) within(inner story, read func()) {
	outer := r.story
	inner.concealed, inner.nested = inner.concealed || outer.concealed || outer.look.Hidden, true
	r.story = inner
	read()
	r.story = outer
}

func (r *reader) blocks() {
	for child := range r.Children {
		r.block(child)
	}
}

// block looks into any element that it does not know, so that wrappers such as indexes lose nothing.
func (r *reader) block(e officezip.Element) {
	switch {
	case e.Space == "draw":
		r.drawing(e)
		r.out.EndLine("")
	case e.Name == "p" || e.Name == "h":
		r.paragraph(e.Name == "h")
	case e.Name == "list":
		r.list()
	case e.Name == "numbered-paragraph":
		r.numberedParagraph()
	case e.Name == "table":
		r.table()
	case e.Name == "section":
		outer := r.concealed
		r.concealed = outer || r.Attr("display") == "none" || r.Attr("display") == "condition" && r.Attr("is-hidden") == "true"
		r.blocks()
		r.concealed = outer
	case e.Name == "tracked-changes":
		r.trackedChanges()
	case e.Name == "forms":
		r.forms()
	case e.Name == "change-start" || e.Name == "change-end":
		r.inline(e)
	default:
		r.blocks()
	}
}

// trackedChanges notes the deletions. Their text is usually kept here, and is passed over.
func (r *reader) trackedChanges() {
	for range r.Children {
		id := r.Attr("id")
		for change := range r.Children {
			if change.Name == "deletion" {
				r.Hold(entryCost + len(id))
				r.doc.deletions[id] = true
			}
		}
	}
}

func (r *reader) paragraph(heading bool) {
	styles := &r.doc.styles
	own := styles.resolve("paragraph", r.Attr("style-name"))
	if !r.nested {
		styles.usePage(own.page)
	}
	if defaults := styles.named[styleName{family: "paragraph"}]; defaults != nil && !r.onSlides {
		own.inherit(defaults)
	}
	depth, numbered, restart := levelOf(r.Attr("outline-level")), r.Attr("is-list-header") != "true", ""
	if r.Attr("restart-numbering") == "true" {
		restart = cmp.Or(r.Attr("start-value"), "1")
	}
	r.look, r.afterSpace = styles.apply(own, r.base), true
	concealed := r.concealed
	r.content()
	r.look, r.concealed = prose.Look{}, concealed
	if r.deleting != "" {
		return // The paragraph's end is deleted too, so the next one continues it.
	}
	marker := ""
	switch item := &r.item; {
	case r.onSlides && r.out.IsBlank():
	case item.waiting:
		marker = item.counts.next(cmp.Or(item.style, styles.lists[own.list]), item.depth-1, item.restart)
	case heading && numbered && item.depth == 0 && !own.unlisted && styles.outline != nil && styles.outline[depth] != nil:
		marker = r.doc.lists.outline.next(styles.outline, depth, restart)
	}
	r.item.waiting = false
	switch {
	case heading && !r.onSlides:
		r.out.EndHeading(depth+1, marker)
	case own.title && !r.onSlides:
		r.out.EndHeading(1, marker)
	case marker != "" && r.prefix == "":
		r.out.EndLine(prose.Indent(r.item.depth-1) + marker)
	default:
		r.out.EndLine(r.prefix)
	}
}

// numberedParagraph reads an item that stands alone, and names the list that it counts in.
func (r *reader) numberedParagraph() {
	outer, id := r.item, r.Attr("list-id")
	if r.doc.lists.byID[id] == nil {
		r.Hold(entryCost + len(id))
		r.doc.lists.byID[id] = new(counts)
	}
	r.item = item{r.doc.lists.byID[id], r.doc.styles.lists[r.Attr("style-name")], levelOf(r.Attr("level")) + 1, true, r.Attr("start-value")}
	r.blocks()
	r.item = outer
}
