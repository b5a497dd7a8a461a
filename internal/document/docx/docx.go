// Package docx turns Word files into text.
package docx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/officezip"
	"alcove/internal/workspace/filetype"
)

const (
	errPassword officezip.Refusal = "this document is encrypted with a password. Open it in Word and save a copy without one"
	errOldWord  officezip.Refusal = "this is the old Word format (.doc), which Alcove cannot read. Open it in Word and save it as .docx"
	errNotWord  officezip.Refusal = "this file is damaged or is not a Word document. If it is another kind of file, correct its extension"
	errPictures officezip.Refusal = "this document has pictures but no text, as if scanned. Run it through OCR first"
)

// Text extracts the text of a DOCX file: a line for each paragraph or table row, marked up much as in Markdown.
// It gives all of the text or an error.
func Text(ctx context.Context, raw []byte) (documentapi.Text, error) {
	extracted, err := extract(ctx, raw)
	if refused, ok := errors.AsType[officezip.Refusal](err); ok {
		return documentapi.Text{}, refused
	}
	if err != nil && ctx.Err() == nil {
		return documentapi.Text{}, fmt.Errorf("this document is damaged (%w). Open it in Word and save it again", err)
	}
	return documentapi.Text{Lines: []byte(extracted)}, err
}

// docx is what the parts of one document share.
type docx struct {
	*officezip.Archive
	stopped func() error
	main    officezip.Part
	styles  styles
	lists   lists
	// cited holds each note's number, by kind and id.
	cited              map[string]map[string]int
	hasText, hasImages bool
}

func extract(ctx context.Context, raw []byte) (string, error) {
	if bytes.HasPrefix(raw, []byte(filetype.Compound)) {
		if bytes.Contains(raw, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")) {
			return "", errPassword
		}
		return "", errOldWord
	}
	doc, err := openDocx(ctx, raw)
	if err != nil {
		return "", err
	}
	var out flow
	if err := doc.read(doc.main, func(r *reader) { r.body(&out) }); err != nil {
		return "", err
	}
	if doc.hasImages && !doc.hasText {
		return "", errPictures
	}
	if err := errors.Join(doc.writeMargins(&out), doc.writeNotes(&out)); err != nil {
		return "", err
	}
	if out.Len() > officezip.MaxText {
		return "", officezip.ErrTooLarge
	}
	return out.String(), nil
}

func openDocx(ctx context.Context, raw []byte) (*docx, error) {
	if !bytes.HasPrefix(raw, []byte("PK")) {
		return nil, errNotWord
	}
	files, err := officezip.Open(raw)
	if err != nil {
		return nil, err
	}
	root, err := files.Part("")
	if err != nil {
		return nil, err
	}
	mains := root.Related("officeDocument")
	if len(mains) == 0 {
		return nil, errNotWord
	}
	doc := &docx{Archive: files, stopped: ctx.Err, cited: map[string]map[string]int{}}
	if doc.main, err = files.Part(mains[0]); err != nil {
		return nil, err
	}
	var sheet styleSheet
	var numbering numberingPart
	if err := errors.Join(doc.define("styles", &sheet), doc.define("numbering", &numbering)); err != nil {
		return nil, err
	}
	doc.styles = sheet.resolve()
	doc.lists = newLists(numbering, doc.styles)
	return doc, nil
}

func (d *docx) define(kind string, into any) error {
	if names := d.main.Related(kind); len(names) > 0 {
		return d.Decode(names[0], into)
	}
	return nil
}

// readRelated reads each part of one kind.
func (d *docx) readRelated(kind string, visit func(*reader)) error {
	for _, name := range d.main.Related(kind) {
		related, err := d.Part(name)
		if err == nil {
			err = d.read(related, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writeMargins gives each different header and footer once.
func (d *docx) writeMargins(out *flow) error {
	written := map[string]bool{}
	for _, label := range []string{"Header", "Footer"} {
		err := d.readRelated(strings.ToLower(label), func(r *reader) {
			if content := r.joined(" / "); content != "" && !written[label+content] {
				written[label+content] = true
				out.add("[" + label + "] " + content)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

var noteMarks = map[string]string{"footnote": "", "endnote": "e", "comment": "c"}

func noteMark(kind string, number int) string { return fmt.Sprintf("[^%s%d]", noteMarks[kind], number) }

// cite numbers notes in the order in which the text refers to them, as Word does.
func (d *docx) cite(kind, id string) string {
	if d.cited[kind] == nil {
		d.cited[kind] = map[string]int{}
	}
	if d.cited[kind][id] == 0 {
		d.cited[kind][id] = len(d.cited[kind]) + 1
	}
	return noteMark(kind, d.cited[kind][id])
}

func (d *docx) writeNotes(out *flow) error {
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		notes := slices.Repeat([]string{"(missing from the file)"}, len(d.cited[kind]))
		err := d.readRelated(kind+"s", func(r *reader) {
			for note := range r.children {
				number := d.cited[kind][note.attr("id")]
				if number == 0 || number > len(notes) {
					continue
				}
				if notes[number-1] = r.joined(" "); kind == "comment" {
					notes[number-1] = strings.TrimSpace("Comment by "+note.attr("author")) + ": " + notes[number-1]
				}
			}
		})
		if err != nil {
			return err
		}
		for i, note := range notes {
			out.add(noteMark(kind, i+1) + ": " + note)
		}
	}
	return nil
}
