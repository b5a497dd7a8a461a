package odt

import (
	"path"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// drawing reads a frame or a shape. Its text follows the paragraph that it is anchored in.
func (r *reader) drawing(e officezip.Element) {
	switch e.Name {
	case "frame":
		r.frame()
	case "a", "g":
		for child := range r.Children {
			if child.Space == "draw" {
				r.drawing(child)
			}
		}
	case "control":
		r.words(r.doc.controls[r.Attr("control")], r.look.Spelled())
		r.afterSpace = false
	default:
		r.box(r.blocks)
	}
}

func (r *reader) box(read func()) {
	box := r.out.Sub()
	if r.within(story{out: box, base: r.shapeLook(), prefix: r.prefix}, read); r.deleting == "" {
		r.out.Box(box)
	}
}

// shapeLook gives the look that text on a slide takes from its shape.
func (r *reader) shapeLook() prose.Look {
	if r.onSlides {
		return r.base
	}
	return prose.Look{}
}

// frame reads the first of a frame's contents. Any other is a picture of the same.
func (r *reader) frame() {
	found, picture, description := false, false, ""
	for child := range r.Children {
		switch {
		case child.Name == "desc" || child.Name == "title" && description == "":
			description = r.Text()
		case found:
		case child.Name == "text-box":
			found = true
			r.box(r.blocks)
		case child.Name == "table":
			found = true
			r.box(r.table)
		case child.Name == "image":
			found, picture, r.doc.hasImages = true, true, true
			r.box(r.blocks)
		case child.Name == "object" || child.Name == "object-ole" || child.Name == "plugin":
			found = true
			if name := path.Join(r.Attr("href"), "content.xml"); r.doc.embedded || name == "content.xml" || !r.Try(func() { r.object(name) }) {
				r.mark("[embedded object, not read]")
			}
		}
	}
	// As in Word, a description is given only on a slide, where the picture is often all there is.
	if picture && r.onSlides {
		r.mark(prose.Picture(description))
	} else if picture {
		r.mark(prose.Picture(""))
	}
}

// object reads an embedded formula or chart, which is a document of its own.
func (r *reader) object(name string) {
	inner := newDocument(r.Archive)
	inner.embedded = true
	r.Read(name, func(stream *officezip.Reader, root officezip.Element) {
		if root.Name == "math" {
			r.words(formula(stream.Tree(root)), prose.Look{Struck: r.look.Struck, Hidden: r.look.Hidden})
			r.afterSpace = false
			return
		}
		chart := reader{Reader: stream, doc: inner, story: r.story, deleting: r.deleting}
		if !chart.findChart() {
			r.mark("[embedded object, not read]")
		}
	})
}

// findChart writes a chart's titles and its table of figures, and reports whether the current element holds one.
func (r *reader) findChart() (found bool) {
	for child := range r.Children {
		switch {
		case child.Name == "chart" && child.Space == "chart":
			found = true
			r.box(func() {
				r.mark("[Chart]")
				r.out.EndLine("")
				r.blocks()
			})
		case child.Name == "body" || child.Name == "chart":
			found = r.findChart() || found
		}
	}
	return found
}
