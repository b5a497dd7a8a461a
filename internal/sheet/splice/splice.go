// Package splice reads and changes XML in its bytes, so that whatever is not changed keeps its spelling.
package splice

import (
	"bytes"
	"html"
	"iter"
	"slices"
	"strings"
)

// Element is one element, from its start tag through its end tag. A nil one has no name, attributes or children.
// No method changes the bytes, and XML that is not well-formed gives some result but never a panic.
type Element []byte

// Root gives a document's root element and where it starts, or nil.
func Root(document []byte) (root Element, start int) {
	start = NextTag(document, 0)
	end := bytes.LastIndex(document, []byte("</"))
	if start < 0 {
		return nil, 0
	}
	if end < start {
		end = start
	}
	return Element(document[start:TagEnd(document, end)]), start
}

// WithRoot gives a document with another root.
func WithRoot(document []byte, root Element) []byte {
	old, start := Root(document)
	return slices.Concat(document[:start], root, document[start+len(old):])
}

// NextTag finds a start or end tag, passing over comments, CDATA and instructions. It gives -1 at the end.
func NextTag(xml []byte, from int) int {
	for i := from; i < len(xml)-1; i++ {
		if xml[i] != '<' {
			continue
		}
		if xml[i+1] != '!' && xml[i+1] != '?' {
			return i
		}
		closing := ">"
		if bytes.HasPrefix(xml[i:], []byte("<!--")) {
			closing = "-->"
		} else if bytes.HasPrefix(xml[i:], []byte(cdata)) {
			closing = "]]>"
		}
		size := bytes.Index(xml[i:], []byte(closing))
		if size < 0 {
			break
		}
		i += size
	}
	return -1
}

const cdata = "<![CDATA["

// TagEnd gives the offset after the tag at start.
func TagEnd(xml []byte, start int) int {
	for i := start; i < len(xml); i++ {
		switch c := xml[i]; c {
		case '>':
			return i + 1
		case '"', '\'':
			for i++; i < len(xml) && xml[i] != c; {
				i++
			}
		}
	}
	return len(xml)
}

// End gives the offset after the element at start.
func End(xml []byte, start int) int {
	for at, depth := start, 0; at >= 0; {
		end := TagEnd(xml, at)
		if xml[at+1] == '/' {
			depth--
		} else if xml[end-2] != '/' {
			depth++
		}
		if depth <= 0 {
			return end
		}
		at = NextTag(xml, end)
	}
	return len(xml)
}

func isSpace(c byte) bool { return c <= ' ' }

func (e Element) nameEnd() int {
	i := min(1, len(e))
	for i < len(e) && !isSpace(e[i]) && e[i] != '>' && e[i] != '/' {
		i++
	}
	return i
}

func (e Element) fullName() []byte { return e[min(1, len(e)):e.nameEnd()] }

func local(name []byte) []byte {
	for i, c := range name {
		if c == ':' {
			return name[i+1:]
		}
	}
	return name
}

// Name is the element's name without its prefix.
func (e Element) Name() string { return string(local(e.fullName())) }

// Is reports whether the element has that name, with any prefix.
func (e Element) Is(name string) bool { return string(local(e.fullName())) == name }

// New makes an empty element with the prefix of e, from names and values of attributes in turn.
func (e Element) New(name string, attributes ...string) Element {
	full := e.fullName()
	made := append(append(append(make([]byte, 0, 48), '<'), full[:len(full)-len(local(full))]...), name...)
	for pair := range slices.Chunk(attributes, 2) {
		made = append(made, " "+pair[0]+`="`+attributeEscapes.Replace(pair[1])+`"`...)
	}
	return append(made, "/>"...)
}

// inside gives the bounds of the content, which an empty tag lacks.
func (e Element) inside() (start, end int, ok bool) {
	start = TagEnd(e, 0)
	for end = len(e) - 1; end >= start && e[end] != '<'; {
		end--
	}
	return start, end, end >= start
}

// Inner is all between the element's tags.
func (e Element) Inner() []byte {
	if start, end, ok := e.inside(); ok {
		return e[start:end]
	}
	return nil
}

// WithInner gives the element with other content.
func (e Element) WithInner(parts ...[]byte) Element {
	inner := bytes.Join(parts, nil)
	if start, end, ok := e.inside(); ok {
		return slices.Concat(e[:start], inner, e[end:])
	}
	if len(inner) == 0 || len(e) == 0 {
		return e
	}
	return slices.Concat(bytes.TrimSuffix(e, []byte("/>")), []byte(">"), inner, []byte("</"), e.fullName(), []byte(">"))
}

var (
	textEscapes      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
	attributeEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\r", "&#13;", "\n", "&#10;", "\t", "&#9;")
)

// Text is the content of an element that holds only text.
func (e Element) Text() string {
	text, out := string(e.Inner()), ""
	for {
		before, rest, found := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), cdata)
		if out += html.UnescapeString(before); !found {
			return out
		}
		before, text, _ = strings.Cut(rest, "]]>")
		out += before
	}
}

// WithText gives the element with a text as its content.
func (e Element) WithText(text string) Element { return e.WithInner([]byte(textEscapes.Replace(text))) }

// Children yields each child with its offset.
func (e Element) Children() iter.Seq2[int, Element] {
	return func(yield func(int, Element) bool) {
		for at := NextTag(e, TagEnd(e, 0)); at >= 0 && e[at+1] != '/'; {
			end := End(e, at)
			if !yield(at, e[at:end:end]) {
				return
			}
			at = NextTag(e, end)
		}
	}
}

// All lists the children of a name.
func (e Element) All(name string) (all []Element) {
	for _, child := range e.Children() {
		if child.Is(name) {
			all = append(all, child)
		}
	}
	return all
}

// Child gives the first child of a name, or nil.
func (e Element) Child(name string) Element {
	for _, child := range e.Children() {
		if child.Is(name) {
			return child
		}
	}
	return nil
}

// Map replaces each child by what change gives, which may be nil.
func (e Element) Map(change func(child Element) Element) Element {
	var out Element
	copied := 0
	for at, child := range e.Children() {
		if changed := change(child); !bytes.Equal(changed, child) {
			out, copied = append(append(out, e[copied:at]...), changed...), at+len(child)
		}
	}
	if copied == 0 {
		return e
	}
	return append(out, e[copied:]...)
}

// maxDepth is well above the nesting of any part of a workbook.
const maxDepth = 32

// MapAll is Map for the elements at every depth, the inner ones first.
func (e Element) MapAll(change func(Element) Element) Element { return e.mapAll(change, maxDepth) }

func (e Element) mapAll(change func(Element) Element, depth int) Element {
	if depth == 0 {
		return e
	}
	return e.Map(func(child Element) Element { return change(child.mapAll(change, depth-1)) })
}

// With gives the element with child in place of its first of that name. If it has none, child goes before the first
// one that is named in later, or else last.
func (e Element) With(child Element, later ...string) Element {
	for at, old := range e.Children() {
		if old.Is(child.Name()) {
			return slices.Concat(e[:at], child, e[at+len(old):])
		}
		if slices.Contains(later, old.Name()) {
			return slices.Concat(e[:at], child, e[at:])
		}
	}
	return e.WithInner(e.Inner(), child)
}

// Without leaves out the children of some names.
func (e Element) Without(names ...string) Element {
	return e.Map(func(child Element) Element {
		if slices.Contains(names, child.Name()) {
			return nil
		}
		return child
	})
}
