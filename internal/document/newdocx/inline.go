package newdocx

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
)

// look is the formatting of some text.
type look struct {
	bold, italic, struck, code, underlined, raised, lowered bool
	// link has the attributes of the hyperlink around it.
	link string
}

// span is text in one look, or else the markup of a picture.
type span struct {
	look
	text, drawing string
}

// inlines gathers the spans of one paragraph.
type inlines struct {
	*writer
	spans []span
	// room is the width that a picture may take.
	room int
	// wrapped is set if the paragraph's long lines end only because an editor's window did.
	wrapped bool
}

func (w *writer) spansOf(block ast.Node, room int) []span {
	in := inlines{writer: w, room: room}
	for i := 1; i < block.Lines().Len(); i++ {
		above, line := block.Lines().At(i-1), block.Lines().At(i)
		first, _ := utf8.DecodeRune(bytes.TrimSpace(line.Value(w.source)))
		in.wrapped = in.wrapped || unicode.IsLower(first) && isLong(above.Value(w.source))
	}
	in.all(block, look{})
	return in.spans
}

// isLong tells a line of wrapped prose from one of an address, a greeting or a verse, which keeps its break.
func isLong(line []byte) bool {
	const longLine = 60
	return utf8.RuneCount(line) >= longLine
}

func (in *inlines) add(text string, as look) { in.spans = append(in.spans, span{look: as, text: text}) }

func (in *inlines) all(parent ast.Node, as look) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if inner, closing := in.tagged(node, as); closing != nil {
			for node = node.NextSibling(); node != closing; node = node.NextSibling() {
				in.one(node, inner)
			}
		} else {
			in.one(node, as)
		}
	}
}

func (in *inlines) one(node ast.Node, as look) {
	switch node := node.(type) {
	case *ast.Text:
		in.add(in.textOf(node)+in.lineEnd(node), as)
	case *ast.RawHTML:
		text := string(node.Segments.Value(in.source))
		if strings.Trim(strings.ToLower(text), "</ >") == "br" {
			// The end of the line after it means the same break.
			next, _ := node.NextSibling().(*ast.Text)
			text = when(next == nil || next.Segment.Len() > 0 || in.lineEnd(next) != "\n", "\n")
		}
		in.add(text, as)
	case *extast.TaskCheckBox:
		list, _ := node.Parent().Parent().Parent().(*ast.List)
		isNumbered := list != nil && list.IsOrdered()
		in.add(when(node.IsChecked, "☒")+when(!node.IsChecked, "☐")+when(isNumbered, " ")+when(!isNumbered, "\t"), as)
	case *ast.Image:
		in.spans = append(in.spans, span{look: as, drawing: in.drawing(node, in.room)})
	case *ast.AutoLink:
		address := string(node.URL(in.source))
		as.link = in.linkTo(when(node.AutoLinkType == ast.AutoLinkEmail && !strings.Contains(address, ":"), "mailto:") + address)
		in.add(when(as.link == "", "<")+string(node.Label(in.source))+when(as.link == "", ">"), as)
	case *ast.Link:
		in.link(node, as)
	case *ast.Emphasis:
		as.bold, as.italic = as.bold || node.Level == 2, as.italic || node.Level == 1
		in.all(node, as)
	default:
		as.code, as.struck = as.code || node.Kind() == ast.KindCodeSpan, as.struck || node.Kind() == extast.KindStrikethrough
		in.all(node, as)
	}
}

func (in *inlines) lineEnd(node *ast.Text) string {
	if node.SoftLineBreak() && !node.HardLineBreak() && in.wrapped {
		if line, _ := in.lineAt(node.Segment.Start); isLong(line) {
			return " "
		}
	}
	return when(node.SoftLineBreak() || node.HardLineBreak(), "\n")
}

// tagged takes the pairs of HTML tags for which Markdown has no marks. Any other tag stays text.
func (in *inlines) tagged(node ast.Node, as look) (inner look, closing ast.Node) {
	tagOf := func(node ast.Node) string {
		if raw, ok := node.(*ast.RawHTML); ok {
			return string(raw.Segments.Value(in.source))
		}
		return ""
	}
	opening := tagOf(node)
	as.underlined, as.raised, as.lowered = as.underlined || opening == "<u>", as.raised || opening == "<sup>", as.lowered || opening == "<sub>"
	if opening != "<u>" && opening != "<sup>" && opening != "<sub>" {
		return as, nil
	}
	closing = node.NextSibling()
	for closing != nil && tagOf(closing) == "" {
		closing = closing.NextSibling()
	}
	if tagOf(closing) != "</"+opening[1:] {
		return as, nil
	}
	return as, closing
}

// runs writes spans, with one run for all neighbours that look alike.
func (w *writer) runs(spans []span, rightToLeft bool) {
	link := ""
	for _, one := range byDirection(spans, rightToLeft) {
		if one.link != link {
			w.body.WriteString(when(link != "", "</w:hyperlink>") + when(one.link != "", "<w:hyperlink "+one.link+">"))
			link = one.link
		}
		w.hasWords = w.hasWords || slug(one.text) != ""
		w.body.WriteString("<w:r>" + one.properties() + one.drawing)
		for rest := one.text; rest != ""; {
			end := strings.IndexAny(rest, "\t\n")
			switch {
			case end < 0:
				end = len(rest)
			case end == 0:
				w.body.WriteString(when(rest[0] == '\t', "<w:tab/>") + when(rest[0] == '\n', "<w:br/>"))
				rest = rest[1:]
				continue
			}
			w.body.WriteString(`<w:t xml:space="preserve">` + w.escape(rest[:end]) + "</w:t>")
			rest = rest[end:]
		}
		w.body.WriteString("</w:r>")
	}
	w.body.WriteString(when(link != "", "</w:hyperlink>"))
}

// properties are in the order that Word's schema demands.
func (r run) properties() string {
	markup := when(r.link != "", `<w:rStyle w:val="Hyperlink"/>`) + when(r.link == "" && r.code, `<w:rStyle w:val="VerbatimChar"/>`) +
		when(r.bold, "<w:b/><w:bCs/>") + when(r.italic, "<w:i/><w:iCs/>") + when(r.struck, "<w:strike/>") + when(r.underlined, `<w:u w:val="single"/>`) +
		when(r.raised, `<w:vertAlign w:val="superscript"/>`) + when(r.lowered && !r.raised, `<w:vertAlign w:val="subscript"/>`) + when(r.rightToLeft, "<w:rtl/>")
	return when(markup != "", "<w:rPr>"+markup+"</w:rPr>")
}
