// Package omml writes the equations of Word and PowerPoint on one line, such as x=(-b±√(b^(2)-4ac))/(2a).
package omml

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

type node = officezip.Node

// Linear writes an equation. Each format has runs of its own, whose text it gives.
func Linear(equation *node, textOf func(run *node) string) string {
	w := writer{textOf: textOf}
	w.element(equation)
	return string(w.line)
}

type writer struct {
	textOf func(*node) string
	line   []byte
	// apart is set after a fraction, a limit or the like, which must not seem to take in what follows.
	apart bool
}

// Invisible replaces the operators that stand unseen between a function and its argument, or between factors.
var Invisible = strings.NewReplacer("\u2061", " ", "\u2062", "", "\u2063", " ", "\u2064", " ")

func (w *writer) write(text string) {
	if text == "" || len(w.line) > prose.MaxText {
		return
	}
	if first, _ := utf8.DecodeRuneInString(text); w.apart && (isOperand(first) || first == '(') {
		w.line = append(w.line, ' ')
	}
	w.line, w.apart = append(w.line, text...), false
}

func isOperand(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// separate keeps what comes next from joining a word or number before it.
func (w *writer) separate() {
	last, _ := utf8.DecodeLastRune(w.line)
	w.apart = isOperand(last) || last == ')'
}

func (w *writer) content(n *node) {
	for _, child := range n.Children() {
		w.element(child)
	}
}

// between writes an argument within two marks, or nothing if it is empty.
func (w *writer) between(opening string, argument *node, closing string) {
	start, apart := len(w.line), w.apart
	w.write(opening)
	inside := len(w.line)
	if w.content(argument); len(w.line) == inside {
		w.line, w.apart = w.line[:start], apart
		return
	}
	w.write(closing)
}

func (w *writer) each(n *node, name, separator string, write func(*node)) {
	before := ""
	for child := range n.All(name) {
		w.write(before)
		write(child)
		before = separator
	}
}

// setting gives a property of a construct. One that is present but empty, such as a missing bracket, stays empty.
func setting(n *node, name, fallback string) string {
	if value, present := n.Child(n.Name+"Pr", name).Lookup("val"); present {
		return prose.Plain(value)
	}
	return fallback
}

func isSet(n *node, name string) bool {
	flag := n.Child(n.Name+"Pr", name)
	return flag != nil && officezip.IsOn(flag.Attr("val"))
}

func (w *writer) element(n *node) {
	switch n.Name {
	case "del", "moveFrom":
	case "r":
		w.write(Invisible.Replace(w.textOf(n)))
	case "oMathPara":
		w.each(n, "oMath", "\n", w.content)
	case "f":
		w.fraction(n)
	case "rad":
		if w.write("√"); !isSet(n, "degHide") {
			w.between("[", n.Child("deg"), "]")
		}
		w.between("(", n.Child("e"), ")")
	case "sSub", "sSup", "sSubSup":
		w.base(n.Child("e"))
		w.scripts(n)
	case "sPre":
		w.write(" ")
		w.scripts(n)
		w.base(n.Child("e"))
	case "nary":
		w.write(cmp.Or(setting(n, "chr", ""), "∫"))
		w.scripts(n)
		w.write(" ")
		w.content(n.Child("e"))
	case "limLow":
		w.base(n.Child("e"))
		w.between("_(", n.Child("lim"), ")")
	case "limUpp":
		w.base(n.Child("e"))
		w.between("^(", n.Child("lim"), ")")
	case "func":
		w.function(n)
	case "d":
		w.delimited(n)
	case "m":
		w.write("[")
		w.matrix(n)
		w.write("]")
	case "eqArr":
		w.each(n, "e", "; ", w.content)
	default:
		w.decorated(n)
	}
}

// decorated writes what is drawn over, under or around its content.
func (w *writer) decorated(n *node) {
	switch e := n.Child("e"); {
	case n.Name == "acc":
		w.base(e)
		w.write(setting(n, "chr", "\u0302"))
	case n.Name == "bar" && setting(n, "pos", "bot") == "top":
		w.base(e)
		w.write("\u0305")
	case n.Name == "bar":
		w.base(e)
		w.write("\u0332")
	case n.Name == "groupChr":
		w.write(setting(n, "chr", "⏟"))
		w.between("(", e, ")")
	case n.Name == "borderBox" && (isSet(n, "strikeH") || isSet(n, "strikeBLTR") || isSet(n, "strikeTLBR")):
		w.between("~~", e, "~~")
	case n.Name == "phant" && !officezip.IsOn(setting(n, "show", "")):
	case !strings.HasSuffix(n.Name, "Pr"):
		w.content(n)
	}
}

func (w *writer) fraction(n *node) {
	if w.separate(); setting(n, "type", "") == "noBar" {
		w.content(n.Child("num"))
		w.write("; ")
		w.content(n.Child("den"))
		return
	}
	w.write("(")
	w.content(n.Child("num"))
	w.write(")/(")
	w.content(n.Child("den"))
	w.write(")")
	w.apart = true
}

func (w *writer) scripts(n *node) {
	if !isSet(n, "subHide") {
		w.between("_(", n.Child("sub"), ")")
	}
	if !isSet(n, "supHide") {
		w.between("^(", n.Child("sup"), ")")
	}
}

// only gives the one construct that an argument consists of, if it has the name.
func only(argument *node, name string) (found *node) {
	for _, child := range argument.Children() {
		switch {
		case strings.HasSuffix(child.Name, "Pr"):
		case found != nil || child.Name != name:
			return nil
		default:
			found = child
		}
	}
	return found
}

// base writes what a script or an accent belongs to, in brackets if that would seem to belong to only its end.
func (w *writer) base(e *node) {
	for _, child := range e.Children() {
		switch child.Name {
		case "f", "nary", "rad", "sSup", "sSubSup", "func":
			w.between("(", e, ")")
			return
		}
	}
	w.content(e)
}

func (w *writer) function(n *node) {
	w.separate()
	start := len(w.line)
	w.content(n.Child("fName"))
	if last := len(w.line) - 1; last > start && w.line[last] == ' ' {
		w.line = w.line[:last]
	}
	if e := n.Child("e"); only(e, "d") != nil {
		w.content(e)
	} else {
		w.between("(", e, ")")
	}
}

func (w *writer) delimited(n *node) {
	w.write(setting(n, "begChr", "("))
	w.each(n, "e", setting(n, "sepChr", "|"), func(e *node) {
		if matrix := only(e, "m"); matrix != nil {
			w.matrix(matrix)
		} else {
			w.content(e)
		}
	})
	w.write(setting(n, "endChr", ")"))
}

func (w *writer) matrix(n *node) {
	w.each(n, "mr", "; ", func(row *node) { w.each(row, "e", ", ", w.content) })
}
