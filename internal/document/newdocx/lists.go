package newdocx

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"alcove/internal/document/alphabet"
)

const (
	listLevels = 9
	// Word counts no higher.
	highestNumber = 32767
)

// numbering is one list's. Lists that shared a definition would share its counters.
type numbering struct {
	// mark follows the number, and is empty for bullets.
	mark                          string
	level, start, indent, hanging int
}

func (w *writer) list(list *ast.List, around setting) {
	if w.continuesItem(list) {
		around = around.indented(step)
		around.level++
	}
	own := numbering{level: min(around.level, listLevels-1), start: list.Start, hanging: step}
	if list.IsOrdered() {
		const digitWidth = 115
		own.mark, own.hanging = string(list.Marker), step+digitWidth*max(len(strconv.Itoa(list.Start+list.ChildCount()-1))-2, 0)
	}
	inner := around.indented(own.hanging)
	inner.level, own.indent = inner.level+1, inner.indent
	if inner.style != "Quote" {
		inner.style = "ListParagraph"
	}
	id, next, rightToLeft := 0, list.Start, alphabet.StartsRightToLeft(w.plain(list.FirstChild()))
	for item := range children(list) {
		// Typed numbers stay, since the text may refer to them. Only a list that repeats its first number is counted.
		if typed, ok := w.typedNumber(item); ok && typed != next && typed != list.Start {
			id, next, own.start = 0, typed, typed
		}
		p := paragraph{setting: inner, rightToLeft: rightToLeft}
		if _, followsTable := list.PreviousSibling().(*extast.Table); followsTable && item == list.FirstChild() {
			p.spacing = `<w:spacing w:before="200"/>`
		} else if !list.IsTight || item == list.LastChild() && around.level == 0 && item.ChildCount() < 2 {
			p.spacing = `<w:spacing w:after="160"/>`
		}
		switch {
		case next > highestNumber:
			w.literal(fmt.Sprint(next, own.mark), paragraph{setting: around, keepNext: true})
		case isTask(item) && !list.IsOrdered():
			p.hangs = true
		default:
			if id == 0 {
				w.lists = append(w.lists, own)
				id = len(w.lists)
			}
			p.number = fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, own.level, id)
		}
		if w.item(item, p); list.IsOrdered() {
			next++
		}
	}
}

func (w *writer) item(item ast.Node, first paragraph) {
	rest := first
	rest.number, rest.hangs = "", false
	switch item.FirstChild().(type) {
	case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
	default:
		if first.number != "" {
			w.literal("", first)
		}
		first = rest
	}
	for node := range children(item) {
		w.block(node, first)
		first = rest
	}
}

// continuesItem finds bullets that are indented below a numbered item, but by less than Markdown wants.
func (w *writer) continuesItem(list *ast.List) bool {
	above, ok := list.PreviousSibling().(*ast.List)
	if !ok || !above.IsOrdered() || list.IsOrdered() {
		return false
	}
	_, start := w.lineAt(list.Pos())
	_, startAbove := w.lineAt(above.Pos())
	return list.Pos()-start > above.Pos()-startAbove+1
}

func (w *writer) typedNumber(item ast.Node) (number int, ok bool) {
	rest := w.source[min(max(item.Pos(), 0), len(w.source)):]
	number, err := strconv.Atoi(string(rest[:len(rest)-len(bytes.TrimLeft(rest, "0123456789"))]))
	return number, err == nil
}

func isTask(item ast.Node) bool {
	if item.FirstChild() == nil {
		return false
	}
	_, is := item.FirstChild().FirstChild().(*extast.TaskCheckBox)
	return is
}

// numberingPart defines all levels of each list, so that an item can be moved to another level in Word.
func numberingPart(lists []numbering) string {
	var definitions, uses strings.Builder
	for i, list := range lists {
		fmt.Fprintf(&definitions, `<w:abstractNum w:abstractNumId="%d"><w:nsid w:val="%08[1]X"/><w:multiLevelType w:val="multilevel"/>`, i+1)
		for level := range listLevels {
			format, text, start := "bullet", []string{"•", "–"}[level%2], 1
			if list.mark != "" {
				format, text = "decimal", fmt.Sprintf("%%%d%s", level+1, list.mark)
			}
			if list.mark != "" && level == list.level {
				start = list.start
			}
			fmt.Fprintf(&definitions, `<w:lvl w:ilvl="%d"><w:start w:val="%d"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/><w:lvlJc w:val="left"/>`+
				`<w:pPr><w:ind w:left="%d" w:hanging="%d"/></w:pPr></w:lvl>`, level, start, format, text, max(list.indent+(level-list.level)*step, step), list.hanging)
		}
		definitions.WriteString("</w:abstractNum>")
		fmt.Fprintf(&uses, `<w:num w:numId="%d"><w:abstractNumId w:val="%[1]d"/></w:num>`, i+1)
	}
	return definitions.String() + uses.String()
}
