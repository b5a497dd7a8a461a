package document

import (
	"encoding/xml"
	"strconv"
)

// scanner walks XML as a stream. After its first error it finds nothing more.
type scanner struct {
	decoder *xml.Decoder
	stopped func() error
	depth   int
	err     error
}

// element is a start tag. The names of Word's own tags are bare, those of equations begin "m:", and others "x:".
type element struct {
	name  string
	attrs []xml.Attr
}

func newElement(tag xml.StartElement) element {
	switch tag.Name.Space {
	case "http://schemas.openxmlformats.org/wordprocessingml/2006/main", "http://purl.oclc.org/ooxml/wordprocessingml/main":
		return element{tag.Name.Local, tag.Attr}
	case "http://schemas.openxmlformats.org/officeDocument/2006/math", "http://purl.oclc.org/ooxml/officeDocument/math":
		return element{"m:" + tag.Name.Local, tag.Attr}
	}
	return element{"x:" + tag.Name.Local, tag.Attr}
}

func (e element) attr(name string) string {
	for _, attr := range e.attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

func (s *scanner) next() (token xml.Token) {
	if s.err != nil {
		return nil
	}
	token, s.err = s.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		if s.depth++; s.depth > maxDepth {
			s.err = errTooDeep
		} else {
			s.err = s.stopped()
		}
	case xml.EndElement:
		s.depth--
	}
	return token
}

// children yields the elements in the current one, and passes over whatever of each the caller leaves unread.
func (s *scanner) children(yield func(element) bool) {
	for parent := s.depth; s.depth >= parent && s.err == nil; {
		if tag, ok := s.next().(xml.StartElement); ok && s.depth == parent+1 && !yield(newElement(tag)) {
			return
		}
	}
}

// characters gives the text in the current element.
func (s *scanner) characters() string {
	var content []byte
	for parent := s.depth; s.depth >= parent && s.err == nil; {
		if data, ok := s.next().(xml.CharData); ok {
			content = append(content, data...)
		}
	}
	return string(content)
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
