package pptx

import (
	"cmp"
	"math"
	"strconv"

	"alcove/internal/document/drawingml"
	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

type slide struct {
	*deck
	part           officezip.Part
	layout, master *template
	// fixedOnly leaves out placeholders and pictures, which in a layout are prompts and decoration.
	fixedOnly bool
}

// shapes reads those of a slide or of a group. The positions in a group have a scale of their own.
func (s slide) shapes(tree *node, hidden, onSlide bool) (shapes []prose.Shape) {
	for _, child := range tree.Children() {
		switch child.Name {
		case "AlternateContent":
			for _, alternative := range child.Children() {
				if found := s.shapes(alternative, hidden, onSlide); len(found) > 0 {
					shapes = append(shapes, found...)
					break
				}
			}
		case "sp", "cxnSp", "grpSp", "pic", "graphicFrame":
			if shape := s.shape(child, hidden, onSlide); shape.Story.Size() > 0 {
				shapes = append(shapes, shape)
			}
		}
	}
	return shapes
}

func (s slide) shape(written *node, hidden, onSlide bool) prose.Shape {
	shape := prose.Shape{Story: s.out.Sub(), Picture: written.Name == "pic"}
	holder := placeholder(written)
	// A slide's number is in the line that starts it.
	if s.fixedOnly && (holder != nil || shape.Picture) || kindOf(holder) == "sldNum" {
		return shape
	}
	ancestors, inherited := s.inheritance(holder)
	for _, from := range append([]*node{written}, ancestors...) {
		if place(&shape, from) {
			break
		}
	}
	properties := description(written).Child("cNvPr")
	hidden = hidden || officezip.IsTrue(properties.Attr("hidden")) || onSlide && s.isOutside(shape)
	shape.Title = kindOf(holder) == "title"
	text := drawingml.Text{Part: s.part, Inherited: inherited, Title: shape.Title, Hidden: hidden}
	switch written.Name {
	case "grpSp":
		shape.Story.AddShapes(s.shapes(written, hidden, false))
	case "pic":
		shape.Story.Mark(prose.Picture(cmp.Or(properties.Attr("descr"), properties.Attr("title"))), prose.Look{Hidden: hidden})
	case "graphicFrame":
		if s.graphic(shape.Story, written.Child("graphic", "graphicData")); hidden {
			shown := shape.Story.Join(" ")
			shape.Story = s.out.Sub()
			shape.Story.Mark(shown, prose.Look{Hidden: true})
		}
	default:
		text.Write(shape.Story, written.Child("txBody"))
	}
	return shape
}

// inheritance gives the shapes and the list styles that a placeholder takes after, the nearest first.
func (s slide) inheritance(holder *node) (shapes, styles []*node) {
	if holder == nil {
		return nil, []*node{s.root.Child("defaultTextStyle")}
	}
	kind := kindOf(holder)
	inLayout := s.layout.byIndex[holder.Attr("idx")]
	if inLayout == nil || kindOf(placeholder(inLayout)) != kind {
		inLayout = s.layout.byKind[kind]
	}
	inMaster, general := s.master.byKind[kind], "otherStyle"
	if kind == "title" || kind == "body" {
		general = kind + "Style"
	}
	return []*node{inLayout, inMaster},
		[]*node{inLayout.Child("txBody", "lstStyle"), inMaster.Child("txBody", "lstStyle"), s.master.root.Child("txStyles", general)}
}

func length(of *node, name string) float64 {
	value, _ := strconv.ParseInt(officezip.Short(of.Attr(name)), 10, 64)
	return float64(value)
}

// place gives a shape the position that from has, and reports whether it has one.
func place(shape *prose.Shape, from *node) bool {
	frame := cmp.Or(from.Child("spPr", "xfrm"), from.Child("grpSpPr", "xfrm"), from.Child("xfrm"))
	corner, size := frame.Child("off"), frame.Child("ext")
	shape.X, shape.Y, shape.Width, shape.Height = length(corner, "x"), length(corner, "y"), length(size, "cx"), length(size, "cy")
	// A turn is about the centre, in 60,000ths of a degree.
	if degrees := int(math.Abs(length(frame, "rot")/60_000)) % 180; degrees > 45 && degrees < 135 {
		moved := (shape.Width - shape.Height) / 2
		shape.X, shape.Y, shape.Width, shape.Height = shape.X+moved, shape.Y-moved, shape.Height, shape.Width
	}
	shape.Placed = corner != nil
	return shape.Placed
}

// isOutside reports whether a shape was left beside the slide, where no audience sees it.
func (d *deck) isOutside(shape prose.Shape) bool {
	size := d.root.Child("sldSz")
	width, height := length(size, "cx"), length(size, "cy")
	return width > 0 && height > 0 && (shape.X > width || shape.Y > height || shape.X+shape.Width < 0 || shape.Y+shape.Height < 0)
}

func (s slide) graphic(to *prose.Story, data *node) {
	switch {
	case data.Child("tbl") != nil:
		drawingml.Text{Part: s.part}.WriteTable(to, data.Child("tbl"))
	case data.Child("chart") != nil:
		drawingml.WriteChart(to, s.Archive, s.part.Linked(data.Child("chart").Attr("r:id")))
	case data.Child("relIds") != nil:
		drawingml.WriteDiagram(to, s.Archive, s.part.Linked(data.Child("relIds").Attr("r:dm")))
	default:
		to.Add("[embedded object, not read]")
	}
}
