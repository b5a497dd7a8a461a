package pptx

import (
	"cmp"

	"alcove/internal/document/officezip"
)

// A template is a layout or a master, whose placeholders give a slide's their position and format.
type template struct {
	part            officezip.Part
	root            *node
	master          string
	byIndex, byKind map[string]*node
	// written is set once its fixed text has been given.
	written bool
}

// template reads a layout or a master once. Without it a slide still has its words, so one that is absent is empty.
func (d *deck) template(name string) *template {
	if !d.Has(name) {
		return &template{}
	}
	if known := d.templates[name]; known != nil {
		return known
	}
	t := &template{part: d.Part(name), root: d.Keep(name), byIndex: map[string]*node{}, byKind: map[string]*node{}}
	d.Hold(t.part.Size)
	t.master, d.templates[name] = t.part.First("slideMaster"), t
	for _, shape := range t.root.Child("cSld", "spTree").Children() {
		if holder := placeholder(shape); holder != nil {
			index, kind := holder.Attr("idx"), kindOf(holder)
			t.byIndex[index], t.byKind[kind] = cmp.Or(t.byIndex[index], shape), cmp.Or(t.byKind[kind], shape)
		}
	}
	delete(t.byIndex, "")
	return t
}

// description gives a shape's first child, which has its name and its role whatever kind of shape it is.
func description(shape *node) *node {
	if children := shape.Children(); len(children) > 0 {
		return children[0]
	}
	return nil
}

func placeholder(shape *node) *node { return description(shape).Child("nvPr", "ph") }

// kindOf gives the master's placeholder that one takes after.
func kindOf(holder *node) string {
	switch kind := holder.Attr("type"); kind {
	case "title", "ctrTitle":
		return "title"
	case "dt", "ftr", "hdr", "sldNum", "sldImg":
		return kind
	}
	return "body"
}
