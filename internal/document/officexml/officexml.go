// Package officexml is what the readers of Word and Excel files share: a walk over XML, and the names of a zip's parts.
package officexml

import (
	"encoding/xml"
	"net/url"
	"path"
	"strings"
)

// Scanner walks XML as a stream. After its first error it finds nothing more.
type Scanner struct {
	Decoder *xml.Decoder
	// Check is asked at each start tag, and may refuse its depth or end the walk for another reason.
	Check func(depth int) error
	Err   error

	depth int
}

func (s *Scanner) next() (token xml.Token) {
	token, s.Err = s.Decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		s.depth++
		s.Err = s.Check(s.depth)
	case xml.EndElement:
		s.depth--
	}
	return token
}

// Children yields the elements in the current one, and passes over whatever of each the caller leaves unread.
func (s *Scanner) Children(yield func(xml.StartElement) bool) {
	for parent := s.depth; s.depth >= parent && s.Err == nil; {
		if tag, ok := s.next().(xml.StartElement); ok && s.depth == parent+1 && !yield(tag) {
			return
		}
	}
}

// Text gives all the text within the current element, at any depth.
func (s *Scanner) Text() string {
	var content strings.Builder
	for parent := s.depth; s.depth >= parent && s.Err == nil; {
		if data, ok := s.next().(xml.CharData); ok {
			content.Write(data)
		}
	}
	return content.String()
}

// Attr gives the value of an attribute in any namespace, or "".
func Attr(tag xml.StartElement, name string) string {
	for _, attr := range tag.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// PartKey evens out the ways in which programs spell one part's name.
func PartKey(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}
