// Package docx turns Word files into text.
package docx

import (
	"context"
	"slices"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

var word = officezip.Format{Name: "a Word document", Program: "Word", Old: ".doc", New: ".docx"}

const errPictures officezip.RefusalError = "this document has pictures but no text, as if scanned. Run it through OCR first"

// Text extracts the text of a DOCX file: a line for each paragraph or table row, marked up much as in Markdown.
// It gives all of the text or an error.
func Text(ctx context.Context, raw []byte) (documentapi.Text, error) {
	return readTraced(ctx, raw, nil)
}

func readTraced(ctx context.Context, raw []byte, trace *tracer) (documentapi.Text, error) {
	return word.Text(ctx, raw, func(archive *officezip.Archive, out *prose.Story) {
		d := &docx{Archive: archive, main: archive.Main(word), cited: map[string]map[string]int{}, trace: trace}
		trace.begin(d, out)
		d.readStyles()
		d.readLists()
		d.read(d.main, out, (*reader).descend)
		if out.EndLine(""); d.hasImages && !out.HasWords() {
			d.Fail(errPictures)
		}
		d.writeMargins(out)
		d.writeNotes(out)
		trace.end(d)
	})
}

// docx is what the parts of one document share.
type docx struct {
	*officezip.Archive
	main   officezip.Part
	styles styles
	lists  lists
	// cited holds each note's number, by kind and id.
	cited     map[string]map[string]int
	margins   margins
	hasImages bool
	// trace is nil unless the text is read to be changed.
	trace *tracer
}

// read calls visit inside the part's root element.
func (d *docx) read(from officezip.Part, out *prose.Story, visit func(*reader)) {
	d.Read(from.Name, func(stream *officezip.Reader, root officezip.Element) {
		if root.Space != "w" {
			d.Fail(word.Foreign())
			return
		}
		visit(&reader{Reader: stream, doc: d, part: from, story: story{out: out}})
	})
}

// readFirst reads the part of a kind, if the document has one.
func (d *docx) readFirst(kind string, visit func(*officezip.Reader)) {
	if name := d.main.First(kind); name != "" {
		d.Read(name, func(r *officezip.Reader, _ officezip.Element) { visit(r) })
	}
}

// cite numbers notes in the order in which the text refers to them, as Word does.
func (d *docx) cite(kind, id string) string {
	if d.cited[kind] == nil {
		d.cited[kind] = map[string]int{}
	}
	if d.cited[kind][id] == 0 {
		d.Hold(entryCost + len(id))
		d.cited[kind][id] = len(d.cited[kind]) + 1
	}
	return prose.NoteMark(kind, d.cited[kind][id])
}

// entryCost is about the memory of one thing that is kept in a map.
const entryCost = 256

func (d *docx) writeNotes(out *prose.Story) {
	for _, kind := range prose.NoteKinds {
		notes := slices.Repeat([]string{"(missing from the file)"}, len(d.cited[kind]))
		for _, id := range d.main.Related(kind + "s") {
			d.read(d.Part(d.main.Linked(id)), out, func(r *reader) {
				for range r.Children {
					number, author := d.cited[kind][r.Attr("id")], r.Attr("author")
					if number == 0 || number > len(notes) {
						continue
					}
					if notes[number-1] = r.apart(out.Sub()).Join(" "); kind == "comment" {
						d.Hold(len(author))
						notes[number-1] = prose.Comment(author, notes[number-1])
					}
				}
			})
		}
		out.AddNotes(kind, notes)
	}
}
