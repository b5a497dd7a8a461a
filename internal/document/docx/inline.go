package docx

import (
	"cmp"
	"strconv"
	"strings"

	"alcove/internal/document/officezip"
)

// marks are the elements that stand for fixed text.
var marks = map[string]string{
	"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-",
	"x:chart": "[chart, not read]", "x:relIds": "[diagram, not read]", "x:OLEObject": "[embedded object, not read]",
}

// brackets keep the parts of an equation apart.
var brackets = map[string][2]string{
	"m:num": {"(", ")/"}, "m:den": {"(", ")"}, "m:sup": {"^(", ")"}, "m:sub": {"_(", ")"}, "m:rad": {"√(", ")"}, "m:d": {"(", ")"},
}

func (r *reader) inline(e element) {
	switch e.name {
	case "t", "m:t":
		r.words(r.Text())
	case "sym":
		r.words(symbol(e.attr("char")))
	case "m:chr":
		r.write(e.attr("val"))
	case "hyperlink":
		r.link(r.part.Targets[e.attr("id")], e.attr("anchor"))
	case "fldSimple":
		r.link(fieldTarget(e.attr("instr")), "")
	case "fldChar":
		r.fieldMark(e.attr("fldCharType"))
	case "instrText":
		if last := len(r.fields) - 1; last >= 0 {
			r.fields[last].code = append(r.fields[last].code, r.Text()...)
		}
	case "footnoteReference", "endnoteReference", "commentReference":
		r.write(r.doc.cite(strings.TrimSuffix(e.name, "Reference"), e.attr("id")))
	case "x:blip", "x:imagedata":
		// A VML shape without a picture may have an empty imagedata.
		if e.name == "x:blip" || e.attr("id") != "" {
			r.doc.hasImages = true
			r.write("[picture]")
		}
	default:
		around := brackets[e.name]
		r.write(marks[e.name] + around[0])
		r.descend()
		r.write(around[1])
	}
}

func (r *reader) run() {
	wasRaised := r.raised
	r.raised = false
	for child := range r.children {
		if child.name != "rPr" {
			r.visit(child)
			continue
		}
		for property := range r.children {
			r.raised = r.raised || property.name == "vertAlign" && property.attr("val") == "superscript"
		}
		// Without a mark, ten squared would read as 102.
		if last := len(r.line) - 1; r.raised && !wasRaised && last >= 0 && r.line[last] != ' ' {
			r.write("^")
		}
	}
}

// lineEnds are spaces inside a text element: only a break element ends a line.
var lineEnds = strings.NewReplacer("\n", " ", "\r", " ")

func (r *reader) words(content string) {
	r.doc.hasText = r.doc.hasText || strings.TrimSpace(content) != ""
	r.write(lineEnds.Replace(content))
}

func (r *reader) write(content string) {
	if last := len(r.fields) - 1; last >= 0 && (r.fields[last].inCode || r.fields[last].hidden) {
		return
	}
	if len(r.line)+len(content) > officezip.MaxText {
		r.Err = officezip.ErrTooLarge
		return
	}
	r.line = append(r.line, content...)
}

// symbol gives a character of a symbol font. Most are in a private range, and mean nothing without the font.
func symbol(code string) string {
	char, err := strconv.ParseUint(code, 16, 16)
	if err != nil || char < ' ' || char >= 0xE000 {
		return "[symbol]"
	}
	return string(rune(char))
}

func (r *reader) link(target, anchor string) {
	start := len(r.line)
	r.descend()
	if target != "" && anchor != "" {
		target += "#" + anchor
	}
	r.endLink(start, target)
}

// endLink turns the line from start on into a link, unless it already spells the target.
func (r *reader) endLink(start int, target string) {
	if target == "" || start >= len(r.line) {
		return
	}
	if label := string(r.line[start:]); label != strings.TrimPrefix(target, "mailto:") {
		r.line = r.line[:start]
		r.write("[" + label + "](" + lineEnds.Replace(target) + ")")
	}
}

// field is an open field: its code, and then its last result, which is what a reader sees.
type field struct {
	code   []byte
	start  int
	inCode bool
	// hidden is set for a field inside another's code.
	hidden bool
}

func (r *reader) fieldMark(kind string) {
	last := len(r.fields) - 1
	switch {
	case kind == "begin":
		r.formValue()
		hidden := last >= 0 && (r.fields[last].inCode || r.fields[last].hidden)
		r.fields = append(r.fields, field{start: len(r.line), inCode: true, hidden: hidden})
	case last < 0:
	case kind == "separate":
		r.fields[last].inCode = false
	case kind == "end":
		r.endLink(r.fields[last].start, fieldTarget(string(r.fields[last].code)))
		r.fields = r.fields[:last]
	}
}

// fieldTarget gives the address of a field that links to outside the document.
func fieldTarget(code string) string {
	rest, isLink := strings.CutPrefix(strings.TrimSpace(code), "HYPERLINK ")
	if rest = strings.TrimSpace(rest); !isLink || strings.HasPrefix(rest, `\`) {
		return ""
	}
	end := " "
	if quoted, ok := strings.CutPrefix(rest, `"`); ok {
		rest, end = quoted, `"`
	}
	target, _, _ := strings.Cut(rest, end)
	return target
}

// formValue writes the state of a check box or a drop-down list, which have no result text.
func (r *reader) formValue() {
	for control := range r.children {
		if control.name == "ffData" {
			r.formValue()
			continue
		}
		var entries []string
		states := map[string]string{}
		for setting := range r.children {
			if states[setting.name] = cmp.Or(setting.attr("val"), "on"); setting.name == "listEntry" {
				entries = append(entries, setting.attr("val"))
			}
		}
		switch state := cmp.Or(states["checked"], states["result"], states["default"], "0"); {
		case control.name == "checkBox" && isOn(state):
			r.words("☒")
		case control.name == "checkBox":
			r.words("☐")
		case len(entries) > 0:
			r.words(entries[number(state, 0, len(entries)-1)])
		}
	}
}
