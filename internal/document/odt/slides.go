package odt

import (
	"strconv"
	"strings"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// presentation reads the slides, which can be written only once their number is known.
func (r *reader) presentation() {
	type slide struct {
		content *prose.Story
		hidden  bool
	}
	var slides []slide
	r.onSlides = true
	for child := range r.Children {
		if child.Name != "page" {
			continue
		}
		r.Hold(2 * entryCost)
		one := slide{r.out.Sub(), r.doc.styles.resolve("drawing-page", r.Attr("style-name")).display == "none"}
		r.within(story{out: one.content}, func() { r.shapes() })
		slides = append(slides, one)
	}
	for i, one := range slides {
		r.out.BeginSlide(i+1, len(slides), one.hidden)
		r.out.Append(one.content)
	}
}

// shapes writes those of a slide, a group or a page of notes, and then any notes and comments. It gives the box around them.
func (r *reader) shapes() (around prose.Shape) {
	var shapes []prose.Shape
	after := r.out.Sub()
	for child := range r.Children {
		switch class := r.Attr("class"); {
		case child.Name == "notes":
			notes := r.out.Sub()
			if r.within(story{out: notes}, func() { r.shapes() }); notes.Size() > 0 {
				after.Add("[Notes] " + notes.String())
			}
		case child.Name == "annotation":
			after.Add("[" + r.annotation() + "]")
		case child.Name == "forms":
			r.forms()
		case child.Space == "draw" && class != "page-number" && r.Attr("placeholder") != "true":
			if shape := r.shape(child, class == "title"); shape.Story.Size() > 0 {
				r.Hold(2 * entryCost)
				shapes, around = append(shapes, shape), union(around, shape)
			}
		}
	}
	r.out.AddShapes(shapes)
	r.out.Append(after)
	return around
}

func (r *reader) shape(e officezip.Element, title bool) prose.Shape {
	styles := &r.doc.styles
	inner := story{out: r.out.Sub(), concealed: r.Attr("display") == "none" || r.Attr("display") == "printer"}
	own := styles.resolve("graphic", r.Attr("style-name"))
	if own == (style{}) {
		own = styles.resolve("presentation", r.Attr("style-name"))
	}
	if inner.base = styles.apply(own, prose.Look{}); title {
		inner.prefix = "# "
	}
	shape := prose.Shape{Placed: r.HasAttr("y"), X: length(r.Attr("x")), Y: length(r.Attr("y")), Width: length(r.Attr("width")), Height: length(r.Attr("height"))}
	r.doc.hasImages = false
	r.within(inner, func() {
		if e.Name == "g" {
			shape = r.shapes()
		} else {
			r.drawing(e)
		}
	})
	shape.Story, shape.Title, shape.Picture = inner.out, title, e.Name == "frame" && r.doc.hasImages
	return shape
}

func union(a, b prose.Shape) prose.Shape {
	if !a.Placed {
		return b
	}
	if b.Placed {
		right, bottom := max(a.X+a.Width, b.X+b.Width), max(a.Y+a.Height, b.Y+b.Height)
		a.X, a.Y = min(a.X, b.X), min(a.Y, b.Y)
		a.Width, a.Height = right-a.X, bottom-a.Y
	}
	return a
}

var pointsPer = map[string]float64{"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1, "pc": 12, "px": 0.75}

// length reads a length with its unit, as points.
func length(written string) float64 {
	figure := strings.TrimRight(written, "cminptx")
	value, _ := strconv.ParseFloat(figure, 64)
	return value * pointsPer[written[len(figure):]]
}
