package docx

import (
	"strconv"
	"strings"

	"alcove/internal/document/drawingml"
	"alcove/internal/document/officezip"
	"alcove/internal/document/omml"
	"alcove/internal/document/prose"
)

func (r *reader) run() {
	outer, settled := r.look, false
	for child := range r.Children {
		var own runFormat
		if child.Name == "rPr" {
			own.read(r.Reader)
		}
		if !settled {
			r.look, settled = r.lookOf(own), true
		}
		if child.Name != "rPr" {
			r.visit(child)
		}
	}
	r.look = outer
}

func (r *reader) inline(name string) {
	if r.doc.trace != nil && r.doc.trace.enterLeaf(r, name) {
		defer r.out.From(0)
	}
	switch name {
	case "t":
		r.words(r.Text(), r.look)
	case "noBreakHyphen":
		r.words("-", r.look.Spelled())
	case "sym":
		r.words(symbol(r), r.look.Spelled())
	case "tab", "ptab":
		r.mark("\t")
	case "br", "cr":
		r.mark("\n")
	case "ruby":
		r.ruby()
	case "hyperlink":
		target, anchor := r.part.Target(r.Attr("id")), r.Attr("anchor")
		if target != "" && anchor != "" {
			target += "#" + anchor
		}
		start := r.out.Anchor()
		r.descend()
		r.out.Link(start, target)
	case "fldSimple":
		simple := field{code: []byte(r.Attr("instr")), start: r.out.Anchor(), size: r.out.Size(), look: r.lookOf(runFormat{})}
		r.descend()
		r.endField(simple)
	case "fldChar":
		r.fieldMark(r.Attr("fldCharType"))
	case "instrText":
		r.fieldCode(r.Text())
	case "footnoteReference", "endnoteReference", "commentReference":
		r.mark(r.doc.cite(strings.TrimSuffix(name, "Reference"), r.Attr("id")))
	case "drawing", "pict", "object":
		outer := r.look
		r.descend()
		r.look = outer
	default:
		r.descend()
	}
}

// words writes text of the document. Every character that a run shows passes here.
func (r *reader) words(text string, look prose.Look) {
	if r.inCode() {
		return
	}
	if r.checkBox != "" && strings.TrimSpace(text) != "" {
		// Any glyph may stand for a state.
		if shown := strings.TrimSpace(look.Spell(text)); !prose.IsCheckBox(shown) && len([]rune(shown)) == 1 || shown == "[symbol]" {
			text, look = r.checkBox, r.look.Spelled()
			r.out.From(0)
		}
		r.checkBox = ""
	}
	r.out.Write(text, look)
}

func (r *reader) mark(mark string) {
	if !r.inCode() {
		r.out.Mark(mark, r.look)
	}
}

func symbol(from attributes) string {
	code, _ := strconv.ParseUint(from.Attr("char"), 16, 16)
	return prose.Symbol(rune(code), prose.FontNamed(from.Attr("font")))
}

// ruby reads words with a small reading above them.
func (r *reader) ruby() {
	var reading string
	start := r.out.Anchor()
	for child := range r.Children {
		switch child.Name {
		case "rt":
			reading = r.apart(r.out.Sub()).Join(" ")
		case "rubyBase":
			r.descend()
		}
	}
	r.out.Ruby(r.out.Since(start), reading)
}

// foreign reads what is not Word's own markup: equations and drawings.
func (r *reader) foreign(e officezip.Element) {
	switch {
	case e.Space == "m":
		r.equation(r.Tree(e))
	case e.Name == "AlternateContent":
		r.firstAlternative()
	case e.Name == "docPr":
		r.look.Hidden = r.look.Hidden || officezip.IsTrue(r.Attr("hidden"))
	// A VML shape without a picture may have an empty imagedata.
	case e.Name == "blip" || e.Name == "imagedata" && r.Attr("id") != "":
		r.doc.hasImages = true
		r.mark(prose.Picture(""))
	case e.Name == "OLEObject":
		r.mark("[embedded object, not read]")
	case e.Name == "textpath": // WordArt, which watermarks are
		r.box(func(box *prose.Story) { box.Write(r.Attr("string"), prose.Look{}) })
	case e.Name == "txBody":
		r.box(func(box *prose.Story) { drawingml.Text{Part: r.part}.Write(box, r.Tree(e)) })
	case e.Name == "chart":
		r.box(func(box *prose.Story) { drawingml.WriteChart(box, r.Archive, r.part.Linked(r.Attr("id"))) })
	case e.Name == "relIds":
		r.box(func(box *prose.Story) { drawingml.WriteDiagram(box, r.Archive, r.part.Linked(r.Attr("dm"))) })
	default:
		r.descend()
	}
}

// box writes a drawing's lines after the paragraph that it is anchored in.
func (r *reader) box(write func(*prose.Story)) {
	box := r.out.Sub()
	if write(box); r.look.Hidden {
		r.mark(box.Join(" "))
	} else {
		r.out.Box(box)
	}
}

// firstAlternative reads the first of several renderings of one thing that says anything.
func (r *reader) firstAlternative() {
	before := r.out.Size()
	for range r.Children {
		if r.out.Size() == before {
			r.descend()
		}
	}
}

func (r *reader) equation(equation *officezip.Node) {
	if !r.inCode() {
		r.out.WriteLines(omml.Linear(equation, r.mathRun), prose.Look{Hidden: r.concealed})
	}
}

func (r *reader) mathRun(run *officezip.Node) string {
	var own runFormat
	var text strings.Builder
	for _, child := range run.Children() {
		switch child.Name {
		case "rPr":
			for _, property := range child.Children() {
				own.set(property.Name, property)
			}
		case "t":
			text.WriteString(child.Text())
		case "sym":
			text.WriteString(symbol(child))
		case "footnoteReference", "endnoteReference", "commentReference":
			text.WriteString(r.doc.cite(strings.TrimSuffix(child.Name, "Reference"), child.Attr("id")))
		case "ins", "moveTo":
			text.WriteString(r.mathRun(child))
		}
	}
	look := r.lookOf(own)
	if look.Hidden {
		r.words(text.String(), look)
		return ""
	}
	// An equation's variables keep their case in a heading.
	look.Caps = false
	return look.Alone(text.String())
}
