package newdocx

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"alcove/internal/document/alphabet"
)

// step is the indent of one level of a list or a quotation, and deepest the most indent, which leaves room for words.
const step, deepest = 425, textWidth * 2 / 3

// setting is what the blocks around a paragraph make of it.
type setting struct {
	style  string
	indent int
	// level counts the lists around it.
	level int
}

// paragraph holds the properties of one, which open writes in the order that Word's schema demands.
type paragraph struct {
	setting
	keepNext, rightToLeft bool
	// number is the markup for its bullet or number, and hangs is set where a check box stands in for one.
	number  string
	hangs   bool
	spacing string
	align   string
}

func (w *writer) open(p paragraph) {
	w.body.WriteString("<w:p><w:pPr>" + when(p.style != "", `<w:pStyle w:val="`+p.style+`"/>`) + when(p.keepNext, "<w:keepNext/>") +
		p.number + when(p.rightToLeft, "<w:bidi/>") + p.spacing)
	if p.indent > 0 && p.number == "" {
		fmt.Fprintf(&w.body, `<w:ind w:left="%d"%s/>`, p.indent, when(p.hangs, fmt.Sprintf(` w:hanging="%d"`, step)))
	}
	w.body.WriteString(when(p.align != "", `<w:jc w:val="`+p.align+`"/>`) + "</w:pPr>")
}

func (s setting) indented(by int) setting {
	s.indent = min(s.indent+by, deepest)
	return s
}

func (w *writer) blocks(parent ast.Node, around setting) {
	for node := range children(parent) {
		w.block(node, paragraph{setting: around})
	}
}

func children(parent ast.Node) func(func(ast.Node) bool) {
	return func(yield func(ast.Node) bool) {
		node := parent.FirstChild()
		for node != nil && yield(node) {
			node = node.NextSibling()
		}
	}
}

func (w *writer) block(node ast.Node, p paragraph) {
	if w.err = cmp.Or(w.err, w.pause()); w.err != nil {
		return
	}
	if _, followsTable := node.PreviousSibling().(*extast.Table); followsTable && node.Kind() != ast.KindHeading {
		p.spacing = `<w:spacing w:before="200"/>`
	}
	switch node := node.(type) {
	case *ast.Heading:
		p.style, w.title = fmt.Sprint("Heading", node.Level), cmp.Or(w.title, w.plain(node))
		w.paragraph(node, p)
	case *ast.Blockquote:
		p.style = "Quote"
		w.blocks(node, p.indented(step))
	case *ast.List:
		w.list(node, p.setting)
	case *extast.Table:
		w.table(node, p.setting)
	case *ast.ThematicBreak:
		p.style = "Rule"
		w.literal("", p)
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		p.style = "SourceCode"
		w.literal(strings.TrimSuffix(string(node.Lines().Value(w.source)), "\n"), p)
	case *ast.LinkReferenceDefinition:
		// One that no link uses is more likely a line such as "[Date]: tomorrow".
		if !w.cited[util.ToLinkReference(node.Label)] {
			w.literal(strings.TrimSpace(string(node.Lines().Value(w.source))), p)
		}
	default:
		w.prose(node, p)
	}
}

func (w *writer) prose(node ast.Node, p paragraph) {
	words := w.plain(node)
	if words == `\newpage` || words == `\pagebreak` {
		w.body.WriteString(`<w:p><w:r><w:br w:type="page"/></w:r></w:p>`)
		return
	}
	if node.ChildCount() == 1 && node.FirstChild().Kind() == ast.KindImage {
		p.style = cmp.Or(p.style, "Figure")
	}
	// A line that introduces a list or a table stays on its page.
	p.keepNext = strings.HasSuffix(words, ":") && node.NextSibling() != nil
	w.paragraph(node, p)
}

func (w *writer) paragraph(node ast.Node, p paragraph) {
	p.rightToLeft = p.rightToLeft || alphabet.StartsRightToLeft(w.plain(node))
	w.open(p)
	if id, linked := w.bookmarks[node]; linked {
		fmt.Fprintf(&w.body, `<w:bookmarkStart w:id="%d" w:name="%s"/><w:bookmarkEnd w:id="%[1]d"/>`, id, bookmarkName(id))
	}
	w.runs(w.spansOf(node, textWidth-p.indent), p.rightToLeft)
	w.body.WriteString("</w:p>")
}

// literal writes text as it is, in a paragraph for each line.
func (w *writer) literal(text string, p paragraph) {
	for line := range strings.SplitSeq(text, "\n") {
		w.open(p)
		w.runs([]span{{text: line}}, false)
		w.body.WriteString("</w:p>")
		p.spacing = ""
	}
}
