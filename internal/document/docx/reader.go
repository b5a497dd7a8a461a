package docx

import (
	"cmp"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// reader turns one part into text.
type reader struct {
	*officezip.Reader
	doc  *docx
	part officezip.Part
	story
}

// story is the state of one run of paragraphs: the body, a cell, a note or a text box.
type story struct {
	out    *prose.Story
	fields []field
	// cell is what the table's style gives the text, and format what the current paragraph says of itself.
	cell   runFormat
	format paragraphFormat
	// look is the current run's.
	look prose.Look
	// concealed is set inside a hidden drawing, and unfilled inside a content control that shows its prompt.
	concealed, unfilled bool
	// checkBox is the state of the check box whose glyph comes next.
	checkBox string
}

// apart reads the current element as a story of its own.
func (r *reader) apart(out *prose.Story) *prose.Story {
	outer := r.story
	r.story = story{out: out, concealed: outer.look.Hidden}
	r.descend()
	r.story = outer
	return out
}

func (r *reader) descend() {
	for child := range r.Children {
		r.visit(child)
	}
}

// visit looks into any element that it does not know, so that wrappers such as smart tags lose nothing.
func (r *reader) visit(e officezip.Element) {
	if e.Space != "w" {
		r.foreign(e)
		return
	}
	switch e.Name {
	case "del", "moveFrom", "sdtEndPr":
	case "p":
		r.paragraph()
	case "r":
		r.run()
	case "tbl":
		r.table()
	case "sdt":
		r.control(r.descend)
	case "sectPr":
		r.section()
	case "txbxContent":
		r.doc.trace.enterBox(1)
		r.out.Box(r.apart(r.out.Sub()))
		r.doc.trace.enterBox(-1)
	case "altChunk":
		r.out.Add("[A file is embedded here and is not read. Saving the document in Word merges it in.]")
	default:
		r.inline(e.Name)
	}
}

type paragraphFormat struct {
	style, list, level, outline string
	// deleted is set when the paragraph's end is a tracked deletion.
	deleted bool
	// dropCap is set for a large first letter, which is a paragraph of its own.
	dropCap bool
}

func (r *reader) paragraph() {
	spot := r.spot()
	r.format = paragraphFormat{}
	for child := range r.Children {
		if child.Name == "pPr" {
			r.format.read(r.Reader, r.section)
		} else {
			r.visit(child)
		}
	}
	// A field that never reaches its result must not hide the rest of the document.
	r.fields = nil
	if r.doc.trace.endParagraph(spot); !r.format.deleted && !r.isDropCap() {
		r.endLine()
	}
	r.doc.trace.endParagraph(Spot{})
	r.format = paragraphFormat{}
}

func (r *reader) isDropCap() bool {
	return r.format.dropCap || r.doc.styles.ofParagraph(r.format.style).dropCap
}

// read takes in the properties of a paragraph or its style. Those that end a section go to section.
func (f *paragraphFormat) read(r *officezip.Reader, section func()) {
	for property := range r.Children {
		switch property.Name {
		case "pStyle":
			f.style = r.Setting("val")
		case "numId":
			f.list = r.Setting("val")
		case "ilvl":
			f.level = r.Setting("val")
		case "outlineLvl":
			f.outline = r.Setting("val")
		case "framePr":
			f.dropCap = cmp.Or(r.Setting("dropCap"), "none") != "none"
		case "del", "moveFrom":
			f.deleted = true
		case "numPr", "rPr":
			f.read(r, section)
		case "sectPr":
			section()
		}
	}
}

// endLine counts a paragraph in its list, and writes it after its heading mark, indent and number.
// An item that is empty or hidden still uses up its number.
func (r *reader) endLine() {
	own, inherited := r.format, r.doc.styles.byID[r.format.style]
	marker, depth := r.doc.lists.next(cmp.Or(own.list, inherited.list), cmp.Or(own.level, inherited.level), own.style)
	switch outline := officezip.Number(cmp.Or(own.outline, inherited.outline), levels, levels); {
	case outline < levels:
		r.out.EndHeading(outline+1, marker)
	case marker == "":
		r.out.EndLine("")
	default:
		r.out.EndLine(prose.Indent(max(depth, inherited.indent)) + marker)
	}
}
