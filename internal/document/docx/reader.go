package docx

import (
	"encoding/xml"
	"strings"

	"alcove/internal/document/officexml"
	"alcove/internal/document/officezip"
)

// flow is a run of finished lines.
type flow struct {
	strings.Builder
	inCell bool
	// needsGap keeps what follows a table from passing for a part of it.
	needsGap bool
}

func (f *flow) add(line string) {
	if f.needsGap {
		f.WriteByte('\n')
	}
	f.needsGap = false
	f.WriteString(line)
	f.WriteByte('\n')
}

func (f *flow) join(separator string) string {
	lines := strings.FieldsFunc(f.String(), func(r rune) bool { return r == '\n' })
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return strings.Join(lines, separator)
}

// reader turns one part into text.
type reader struct {
	officexml.Scanner
	doc  *docx
	part officezip.Part
	story
}

// story is the state of one run of paragraphs: the body, a cell, a note or a text box.
type story struct {
	out  *flow
	line []byte
	// boxes are the text boxes of the current paragraph, which follow it.
	boxes  []string
	fields []field
	// raised is set in a superscript run.
	raised bool
}

// read calls visit inside the part's root element.
func (d *docx) read(from officezip.Part, visit func(*reader)) error {
	return d.Unpack(from.Name, officezip.MaxMarkup, func(decoder *xml.Decoder) error {
		r := &reader{Scanner: officexml.Scanner{Decoder: decoder, Check: d.checkDepth}, doc: d, part: from}
		for root := range r.children {
			if strings.Contains(root.name, ":") {
				return errNotWord
			}
			visit(r)
			break
		}
		return r.Err
	})
}

// body reads the current element as a story of its own.
func (r *reader) body(out *flow) {
	outer := r.story
	r.story = story{out: out}
	r.descend()
	r.endLine(paragraphFormat{})
	r.story = outer
}

// joined gives the current element's content as one line.
func (r *reader) joined(separator string) string {
	var content flow
	r.body(&content)
	return content.join(separator)
}

func (r *reader) descend() {
	for child := range r.children {
		r.visit(child)
	}
}

// visit looks into any element that it does not know, so that wrappers such as content controls lose nothing.
func (r *reader) visit(e element) {
	switch e.name {
	case "del", "moveFrom", "sdtPr", "sdtEndPr", "sectPr", "rt":
	case "p":
		r.paragraph()
	case "r":
		r.run()
	case "tbl":
		r.table()
	case "txbxContent":
		box := flow{inCell: r.out.inCell}
		if r.body(&box); box.Len() > 0 {
			r.boxes = append(r.boxes, strings.TrimSuffix(box.String(), "\n"))
		}
	case "x:AlternateContent":
		r.firstAlternative()
	case "altChunk":
		r.emit("[A file is embedded here and is not read. Saving the document in Word merges it in.]")
	default:
		r.inline(e)
	}
}

// firstAlternative reads the first of several renderings of one thing that says anything.
func (r *reader) firstAlternative() {
	size := func() int { return len(r.line) + len(r.boxes) + r.out.Len() }
	before := size()
	for range r.children {
		if size() == before {
			r.descend()
		}
	}
}

type paragraphFormat struct {
	style, list, level, outline string
	// joinsNext is set when the paragraph's end is a tracked deletion.
	joinsNext bool
}

func (r *reader) paragraph() {
	var format paragraphFormat
	for child := range r.children {
		if child.name == "pPr" {
			r.readFormat(&format)
		} else {
			r.visit(child)
		}
	}
	// A field that never reaches its result must not hide the rest of the document.
	r.fields = nil
	if !format.joinsNext {
		r.endLine(format)
	}
}

func (r *reader) readFormat(format *paragraphFormat) {
	for property := range r.children {
		switch property.name {
		case "pStyle":
			format.style = property.attr("val")
		case "numId":
			format.list = property.attr("val")
		case "ilvl":
			format.level = property.attr("val")
		case "outlineLvl":
			format.outline = property.attr("val")
		case "del", "moveFrom":
			format.joinsNext = true
		case "numPr", "rPr":
			r.readFormat(format)
		}
	}
}

func (r *reader) endLine(format paragraphFormat) {
	// An empty item still uses up its number.
	prefix := r.doc.prefix(format)
	if line := strings.TrimRight(string(r.line), " \t\n"); line != "" {
		r.emit(prefix + strings.TrimLeft(line, "\n"))
	}
	for _, box := range r.boxes {
		r.emit(box)
	}
	r.line, r.boxes = r.line[:0], nil
}

func (r *reader) emit(line string) {
	if r.out.Len()+len(line) > officezip.MaxText {
		r.Err = officezip.ErrTooLarge
		return
	}
	r.out.add(line)
}
