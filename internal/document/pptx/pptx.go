// Package pptx turns PowerPoint files into text.
package pptx

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/drawingml"
	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

type node = officezip.Node

var powerPoint = officezip.Format{Name: "a PowerPoint presentation", Program: "PowerPoint", Old: ".ppt", New: ".pptx"}

// Text extracts the text of a PPTX file, slide by slide in the order shown. It gives all of the text or an error.
func Text(ctx context.Context, raw []byte) (documentapi.Text, error) {
	return powerPoint.Text(ctx, raw, func(archive *officezip.Archive, out *prose.Story) {
		d := &deck{Archive: archive, out: out, main: archive.Main(powerPoint), templates: map[string]*template{}, said: map[string]bool{}}
		d.Read(d.main.Name, func(r *officezip.Reader, root officezip.Element) {
			if root.Space != "p" {
				d.Fail(powerPoint.Foreign())
			}
			d.root = r.Keep(root)
		})
		slides := slices.Collect(d.root.Child("sldIdLst").All("sldId"))
		for i, slide := range slides {
			if !d.Failed() {
				d.writeSlide(d.Part(d.main.Linked(slide.Attr("r:id"))), i+1, len(slides))
			}
		}
	})
}

// deck is what the slides of one presentation share.
type deck struct {
	*officezip.Archive
	out       *prose.Story
	main      officezip.Part
	root      *node
	templates map[string]*template // by their part's name
	// said holds the fixed texts of layouts that an earlier slide has given.
	said    map[string]bool
	authors map[string]string // by id
}

func (d *deck) writeSlide(part officezip.Part, number, of int) {
	root := d.Tree(part.Name)
	d.out.BeginSlide(number, of, !officezip.IsOn(root.Attr("show")))
	layout := d.template(part.First("slideLayout"))
	s := slide{deck: d, part: part, layout: layout, master: d.template(layout.master)}
	d.out.AddShapes(s.shapes(root.Child("cSld", "spTree"), false, true))
	if officezip.IsOn(root.Attr("showMasterSp")) {
		if d.writeFixed(s.layout); officezip.IsOn(s.layout.root.Attr("showMasterSp")) {
			d.writeFixed(s.master)
		}
	}
	d.writeNotes(part)
	d.writeComments(part)
}

// writeFixed gives the text that a layout prints on all of its slides, such as "Confidential", on the first of them.
func (d *deck) writeFixed(t *template) {
	if t.written {
		return
	}
	t.written = true
	fixed := slide{deck: d, part: t.part, layout: &template{}, master: &template{}, fixedOnly: true}
	story := d.out.Sub()
	story.AddShapes(fixed.shapes(t.root.Child("cSld", "spTree"), false, true))
	if text := story.Join(" / "); text != "" && !d.said[text] {
		d.said[text] = true
		d.out.Add("[On each slide with this layout] " + text)
	}
}

func (d *deck) writeNotes(of officezip.Part) {
	name := of.First("notesSlide")
	if name == "" {
		return
	}
	text, notes := drawingml.Text{Part: d.Part(name)}, d.out.Sub()
	for shape := range d.Tree(name).Child("cSld", "spTree").All("sp") {
		// The other placeholders are the page's own furniture: its number, date, header and footer.
		if holder := placeholder(shape); holder == nil || kindOf(holder) == "body" {
			text.Write(notes, shape.Child("txBody"))
		}
	}
	if lines := notes.String(); lines != "" {
		d.out.Add("[Notes] " + lines)
	}
}

// writeComments reads both the old kind of comment and the threaded one.
func (d *deck) writeComments(of officezip.Part) {
	var write func(comment *node)
	write = func(comment *node) {
		text := strings.TrimSpace(prose.Plain(comment.Child("text").Text()) + drawingml.Text{}.Line(d.out, comment.Child("txBody")))
		d.out.Add("[" + prose.Comment(d.author(comment.Attr("authorId")), text) + "]")
		for reply := range comment.Child("replyLst").All("reply") {
			write(reply)
		}
	}
	for _, id := range of.Related("comments") {
		for comment := range d.Tree(of.Linked(id)).All("cm") {
			write(comment)
		}
	}
}

func (d *deck) author(id string) string {
	if d.authors == nil {
		d.authors = map[string]string{}
		for _, kind := range []string{"commentAuthors", "authors"} {
			if name := d.main.First(kind); d.Has(name) {
				for _, author := range d.Keep(name).Children() {
					d.authors[author.Attr("id")] = fmt.Sprintf("%.200s", author.Attr("name"))
				}
			}
		}
	}
	return d.authors[id]
}
