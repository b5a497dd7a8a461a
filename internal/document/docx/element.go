package docx

import (
	"encoding/xml"
	"strconv"

	"alcove/internal/document/officexml"
	"alcove/internal/document/officezip"
)

// element is a start tag. The names of Word's own tags are bare, those of equations begin "m:", and others "x:".
type element struct {
	name string
	tag  xml.StartElement
}

func newElement(tag xml.StartElement) element {
	switch tag.Name.Space {
	case "http://schemas.openxmlformats.org/wordprocessingml/2006/main", "http://purl.oclc.org/ooxml/wordprocessingml/main":
		return element{tag.Name.Local, tag}
	case "http://schemas.openxmlformats.org/officeDocument/2006/math", "http://purl.oclc.org/ooxml/officeDocument/math":
		return element{"m:" + tag.Name.Local, tag}
	}
	return element{"x:" + tag.Name.Local, tag}
}

func (e element) attr(name string) string { return officexml.Attr(e.tag, name) }

// children yields the elements in the current one.
func (r *reader) children(yield func(element) bool) {
	r.Children(func(tag xml.StartElement) bool { return yield(newElement(tag)) })
}

func (d *docx) checkDepth(depth int) error {
	if depth > officezip.MaxDepth {
		return officezip.ErrTooDeep
	}
	return d.stopped()
}

// number reads a whole number, held within bounds.
func number(written string, fallback, most int) int {
	parsed, err := strconv.Atoi(written)
	if err != nil {
		return fallback
	}
	return min(max(parsed, 0), most)
}

// isOn reads the value of a switch that is present.
func isOn(value string) bool { return value != "0" && value != "false" && value != "off" }
