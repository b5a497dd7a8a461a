package officezip

import (
	"bytes"
	"errors"
	"strings"
)

// officeSpaces has the namespaces of Office files, each in its usual and its Strict spelling.
var officeSpaces = map[string]string{
	"http://schemas.openxmlformats.org/wordprocessingml/2006/main":        "w",
	"http://purl.oclc.org/ooxml/wordprocessingml/main":                    "w",
	"http://schemas.openxmlformats.org/officeDocument/2006/math":          "m",
	"http://purl.oclc.org/ooxml/officeDocument/math":                      "m",
	"http://schemas.openxmlformats.org/presentationml/2006/main":          "p",
	"http://purl.oclc.org/ooxml/presentationml/main":                      "p",
	"http://schemas.openxmlformats.org/drawingml/2006/main":               "a",
	"http://purl.oclc.org/ooxml/drawingml/main":                           "a",
	"http://schemas.openxmlformats.org/officeDocument/2006/relationships": "r",
	"http://purl.oclc.org/ooxml/officeDocument/relationships":             "r",
}

func spaceOf(address string) string {
	if rest, ok := strings.CutPrefix(address, "urn:oasis:names:tc:opendocument:xmlns:"); ok {
		space, _, _ := strings.Cut(rest, ":")
		if space == "drawing" {
			return "draw"
		}
		return space
	}
	if space, ok := officeSpaces[address]; ok {
		return space
	}
	return "x"
}

type declaration struct {
	depth         int
	prefix, space string
}

// declare takes in the namespaces of the element that has just started.
func (r *Reader) declare() {
	const maxDeclarations, maxLength = 10_000, 1000
	for _, attribute := range r.scanner.Attributes {
		rest, ok := bytes.CutPrefix(attribute.Name, []byte("xmlns"))
		if !ok || len(rest) > 0 && rest[0] != ':' {
			continue
		}
		if len(r.shadowed) == maxDeclarations || len(rest)+len(attribute.Value) > maxLength {
			r.Fail(errors.New("it declares too many namespaces, or too long a one"))
			return
		}
		prefix := r.intern(bytes.TrimPrefix(rest, []byte(":")))
		r.shadowed = append(r.shadowed, declaration{r.scanner.Depth(), prefix, r.spaces[prefix]})
		r.spaces[prefix], r.last.space = spaceOf(string(attribute.Value)), ""
	}
}

func (r *Reader) undeclare() {
	for last := len(r.shadowed) - 1; last >= 0 && r.shadowed[last].depth > r.scanner.Depth(); last-- {
		if old := r.shadowed[last]; old.space == "" {
			delete(r.spaces, old.prefix)
		} else {
			r.spaces[old.prefix] = old.space
		}
		r.shadowed, r.last.space = r.shadowed[:last], ""
	}
}

// space takes a prefix that was never declared at its word.
func (r *Reader) space(prefix []byte) string {
	if r.last.space == "" || r.last.prefix != string(prefix) {
		r.last.prefix = r.intern(prefix)
		if r.last.space = r.spaces[r.last.prefix]; r.last.space == "" {
			r.last.space = r.last.prefix
		}
	}
	return r.last.space
}
