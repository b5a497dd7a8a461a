// Package odt turns OpenDocument texts and presentations into text, in the same form as Word and PowerPoint files.
package odt

import (
	"context"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

type node = officezip.Node

var openDocument = officezip.Format{Name: "an OpenDocument text or presentation", Program: "LibreOffice"}

const errPictures officezip.RefusalError = "this document has pictures but no text, as if scanned. Run it through OCR first"

// Text extracts the text of an ODT or ODP file. It gives all of the text or an error.
func Text(ctx context.Context, raw []byte) (documentapi.Text, error) {
	return openDocument.Text(ctx, raw, func(archive *officezip.Archive, out *prose.Story) {
		d := newDocument(archive)
		if d.isEncrypted() {
			d.Fail(openDocument.Encrypted())
		} else if !d.Has("content.xml") {
			d.Fail(openDocument.Foreign())
		}
		if d.Has("styles.xml") {
			d.read("styles.xml", out, func(*reader, officezip.Element) {})
		}
		d.styles.automatic, d.hasImages = map[styleName]*style{}, false
		found := false
		d.read("content.xml", out, func(r *reader, body officezip.Element) {
			switch body.Name {
			case "text":
				found = true
				r.text()
			case "presentation", "drawing":
				found = true
				r.presentation()
			}
		})
		if !found {
			d.Fail(openDocument.Foreign())
		}
	})
}

// document is what the parts of one file share.
type document struct {
	*officezip.Archive
	styles styles
	lists  lists
	// margins has the headers and footers of each page style, in the file's order.
	margins []margin
	notes   map[string][]string // by kind
	// deletions holds the ids of the tracked changes that take text away.
	deletions map[string]bool
	// controls has what each of a form's controls shows, by id.
	controls  map[string]string
	hasImages bool
	// embedded is set for a chart or formula inside a document, which may hold no further one.
	embedded bool
}

func newDocument(archive *officezip.Archive) *document {
	return &document{
		Archive: archive, styles: newStyles(), lists: newLists(),
		notes: map[string][]string{}, deletions: map[string]bool{}, controls: map[string]string{},
	}
}

// entryCost is about the memory of one thing that is kept in a map.
const entryCost = 256

func (d *document) isEncrypted() (encrypted bool) {
	const manifest = "META-INF/manifest.xml"
	if d.Has(manifest) {
		d.Read(manifest, func(r *officezip.Reader, _ officezip.Element) {
			for range r.Children {
				for property := range r.Children {
					encrypted = encrypted || property.Name == "encryption-data"
				}
			}
		})
	}
	return encrypted
}

// read takes in a part's styles, and calls body for what its body holds.
func (d *document) read(name string, out *prose.Story, body func(*reader, officezip.Element)) {
	d.Read(name, func(stream *officezip.Reader, _ officezip.Element) {
		r := &reader{Reader: stream, doc: d, story: story{out: out}}
		for part := range r.Children {
			for child := range r.Children {
				switch part.Name {
				case "font-face-decls", "styles", "automatic-styles":
					d.styles.define(stream, child, part.Name == "automatic-styles")
				case "master-styles":
					r.pageStyle()
				case "body":
					body(r, child)
				}
			}
		}
	})
}

// text reads the body of a text document, and what follows it.
func (r *reader) text() {
	r.blocks()
	if r.out.EndLine(""); r.doc.hasImages && !r.out.HasWords() {
		r.Fail(errPictures)
	}
	r.doc.writeMargins(r.out)
	for _, kind := range prose.NoteKinds {
		r.out.AddNotes(kind, r.doc.notes[kind])
	}
}
