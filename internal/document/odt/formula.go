package odt

import (
	"strings"

	"alcove/internal/document/omml"
)

// forms has what goes before, between and after the arguments of MathML's constructs, as package omml writes them.
var forms = map[string][]string{
	"mfrac": {"(", ")/(", ")"},
	"msub":  {"", "_(", ")"}, "munder": {"", "_(", ")"},
	"msup": {"", "^(", ")"}, "mover": {"", "^(", ")"},
	"msubsup": {"", "_(", ")^(", ")"}, "munderover": {"", "_(", ")^(", ")"},
}

// formula writes MathML on one line.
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
	switch form := forms[n.Name]; {
	case n.Name == "annotation" || n.Name == "annotation-xml" || n.Name == "mphantom":
	case n.Name == "mspace":
		line.WriteString(" ")
	case len(children) == 0:
		line.WriteString(n.Text())
	case len(form) == len(children)+1:
		for i, child := range children {
			line.WriteString(form[i])
			writeMath(line, child)
		}
		line.WriteString(form[len(children)])
	case n.Name == "mroot" && len(children) == 2:
		children = []*node{children[1], children[0]}
		list("√[", "](", ")")
	case n.Name == "msqrt":
		list("√(", "", ")")
	case n.Name == "mfenced":
		list("(", ", ", ")")
	case n.Name == "mmultiscripts":
		list("scripts(", ", ", ")")
	case n.Name == "menclose" && strings.Contains(n.Attr("notation"), "strike"):
		list("~~", "", "~~")
	case n.Name == "mtable":
		list("", "; ", "")
	case n.Name == "mtr":
		list("", ", ", "")
	default:
		for i, child := range children {
			// Two numbers side by side, or a number and a fraction, stay apart.
			if i > 0 && (children[i-1].Name == "mfrac" && child.Name != "mo" || children[i-1].Name == "mn" && (child.Name == "mn" || child.Name == "mfrac")) {
				line.WriteString(" ")
			}
			writeMath(line, child)
		}
	}
}
