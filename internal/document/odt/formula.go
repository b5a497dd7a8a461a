package odt

import (
	"slices"
	"strings"

	"alcove/internal/document/omml"
)

// scriptSigns has the sign for each script of a construct.
var scriptSigns = map[string]string{"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}

// formula writes MathML on one line, as package omml writes Word's equations.
func formula(math *node) string {
	var line strings.Builder
	writeMath(&line, math)
	return omml.Invisible.Replace(line.String())
}

func writeMath(line *strings.Builder, n *node) {
	children := n.Children()
	list := func(opening, separator, closing string) {
		line.WriteString(opening)
		for i, child := range children {
			if i > 0 {
				line.WriteString(separator)
			}
			writeMath(line, child)
		}
		line.WriteString(closing)
	}
	switch {
	case n.Name == "annotation" || n.Name == "annotation-xml" || n.Name == "mphantom":
	case n.Name == "mspace":
		line.WriteString(" ")
	case len(children) == 0:
		line.WriteString(n.Text())
	case n.Name == "mfrac" && len(children) == 2:
		list("(", ")/(", ")")
	case scriptSigns[n.Name] != "":
		writeBase(line, children[0])
		writeScripts(line, scriptSigns[n.Name], children[1:])
	case n.Name == "mmultiscripts":
		after, before := children[1:], []*node(nil)
		if at := slices.IndexFunc(after, func(child *node) bool { return child.Name == "mprescripts" }); at >= 0 {
			after, before = after[:at], after[at+1:]
			line.WriteString(" ")
		}
		writeScripts(line, "_^", before)
		writeBase(line, children[0])
		writeScripts(line, "_^", after)
	case n.Name == "mroot" && len(children) == 2:
		children = []*node{children[1], children[0]}
		list("√[", "](", ")")
	case n.Name == "msqrt":
		list("√(", "", ")")
	case n.Name == "mfenced":
		list("(", ", ", ")")
	case n.Name == "menclose" && strings.Contains(n.Attr("notation"), "strike"):
		list("~~", "", "~~")
	case n.Name == "mtable":
		list("", "; ", "")
	case n.Name == "mtr":
		list("", ", ", "")
	default:
		for i, child := range children {
			if i > 0 && wouldJoin(children[i-1].Name, child.Name) {
				line.WriteString(" ")
			}
			writeMath(line, child)
		}
	}
}

// wouldJoin reports whether two neighbours would read as one number or one fraction.
func wouldJoin(before, after string) bool {
	return (before == "mfrac" || before == "munderover") && after != "mo" || before == "mn" && (after == "mn" || after == "mfrac")
}

// writeBase writes what a script belongs to, in brackets if that would seem to belong to only its end.
func writeBase(line *strings.Builder, base *node) {
	for base.Name == "mrow" && len(base.Children()) == 1 {
		base = base.Children()[0]
	}
	if base.Name != "mfrac" && base.Name != "msup" && base.Name != "msubsup" {
		writeMath(line, base)
		return
	}
	line.WriteString("(")
	writeMath(line, base)
	line.WriteString(")")
}

func writeScripts(line *strings.Builder, signs string, scripts []*node) {
	for i, script := range scripts {
		if script.Name != "none" {
			line.WriteString(string(signs[i%len(signs)]) + "(")
			writeMath(line, script)
			line.WriteString(")")
		}
	}
}
