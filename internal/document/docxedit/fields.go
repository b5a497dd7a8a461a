package docxedit

import (
	"fmt"
	"html"
	"strings"
)

// A field is a code with the text that Word last made from it.
type field struct {
	code  string
	outer *field
	// begin and end are its marks, or both the element of a simple field. A field without an end counts as none.
	begin, end *node
	// inCode is set for one that is a part of another's code.
	inCode, hasResult bool
}

// findFields tells each child of a run in a story which field it is in.
func (p *part) findFields(story *node) { p.markFields(story, nil) }

func (p *part) markFields(parent *node, open *field) *field {
	start := func(n *node) *field {
		p.fields = append(p.fields, &field{outer: open, begin: n, inCode: open != nil && !open.hasResult})
		return p.fields[len(p.fields)-1]
	}
	for n := range parent.children {
		n.field = open
		switch {
		case n.is("del", "moveFrom") || n.isFormat():
		case n.is("txbxContent"):
			p.markFields(n, nil)
		case n.is("fldSimple"):
			n.field = start(n)
			n.field.code, n.field.end, n.field.hasResult = n.attr("instr"), n, true
			p.markFields(n, n.field)
		case n.is("fldChar") && n.attr("fldCharType") == "begin":
			open = start(n)
			n.field = open
		case n.is("fldChar") && open != nil:
			if open.hasResult = true; n.attr("fldCharType") == "end" {
				open.end, open = n, open.outer
			}
		case n.is("instrText") && open != nil:
			open.code += html.UnescapeString(n.text)
		default:
			open = p.markFields(n, open)
		}
	}
	return open
}

// kind is the first word of the code, in capitals.
func (f *field) kind() string {
	kind, _, _ := strings.Cut(strings.TrimSpace(f.code), " ")
	return strings.ToUpper(kind)
}

func (f *field) holds(n *node) bool {
	if n == nil {
		return false
	}
	for around := n.field; around != nil; around = around.outer {
		if around == f {
			return true
		}
	}
	return false
}

// isComputed reports whether Word would undo a change to the text. A table of contents has to follow its headings.
func (e *editor) isComputed(f *field) bool {
	kind := f.kind()
	return kind != "HYPERLINK" && kind != "FORMTEXT" && kind != "TOC" && (kind != "REF" || !e.everywhere)
}

func (f *field) refusal() error {
	kind := f.kind()
	if strings.Trim(kind, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" || len(kind) > len("DOCPROPERTY") {
		kind = "code"
	}
	return fmt.Errorf("the change cuts into a field (%s), whose text Word works out itself. Keep that text as it is, or delete all of it", kind)
}

// fieldsAround lists the fields that n is in, from the innermost.
func fieldsAround(n *node) (around []*field) {
	if n == nil {
		return nil
	}
	for f := n.field; f != nil; f = f.outer {
		if f.end != nil {
			around = append(around, f)
		}
	}
	return around
}

// pieces gives the children of the field's runs, from its first mark to its last.
func (e *editor) pieces(p *part, f *field) (found []*node) {
	if f.begin.is("fldSimple") {
		e.spellOut(p, f)
	}
	for n := range f.begin.within("p").all("txbxContent", "del", "moveFrom") {
		if n.parent.is("r") && f.holds(n) && !n.isFormat() && !n.is("commentReference") {
			found = append(found, n)
		}
	}
	return found
}

// spellOut turns a simple field into runs with marks, since a tracked deletion can only hold runs.
func (e *editor) spellOut(p *part, f *field) {
	simple := f.begin
	format := simple.find("rPr")
	put := func(child *node) *node {
		child.field = f
		simple.putBefore(p.element("r").add(e.formatOf(format), child))
		return child
	}
	f.begin = put(p.element("fldChar", "fldCharType", "begin"))
	put(p.textElement("instrText", f.code))
	put(p.element("fldChar", "fldCharType", "separate"))
	for child := range simple.children {
		if !child.is("fldData") {
			simple.putBefore(child)
		}
	}
	f.end = put(p.element("fldChar", "fldCharType", "end"))
	simple.remove()
}
