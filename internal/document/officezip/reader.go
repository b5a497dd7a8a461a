package officezip

import (
	"errors"
	"strconv"
	"strings"

	"alcove/internal/document/prose"
	"alcove/internal/document/xmlscan"
)

// Element names a tag. Space is the usual prefix of its namespace, whichever the file chose, or "x" for any other.
type Element struct{ Space, Name string }

// Reader walks one part as a stream.
type Reader struct {
	*Archive
	scanner xmlscan.Scanner
	spaces  map[string]string // by the file's prefix
	// shadowed holds what the open elements' declarations replaced.
	shadowed []declaration
	// last spares most elements a look into spaces.
	last struct{ prefix, space string }
}

func (r *Reader) next() xmlscan.Token {
	token, err := r.scanner.Next()
	switch {
	case err != nil:
		r.Fail(err)
		return xmlscan.End
	case token == xmlscan.StartTag:
		if r.elements++; r.elements > maxElements {
			r.Fail(ErrTooLarge)
		}
		r.declare()
	case token == xmlscan.EndTag:
		r.undeclare()
	}
	return token
}

// Children yields the elements in the current one, and passes over whatever of each the caller leaves unread.
func (r *Reader) Children(yield func(Element) bool) { r.walk(false, yield) }

// Content is Children with the text between them, for which it yields the zero Element. Characters has that text.
func (r *Reader) Content(yield func(Element) bool) { r.walk(true, yield) }

func (r *Reader) walk(withText bool, yield func(Element) bool) {
	for parent := r.scanner.Depth(); r.scanner.Depth() >= parent && r.err == nil; {
		switch token, depth := r.next(), r.scanner.Depth(); {
		case token == xmlscan.End,
			token == xmlscan.StartTag && depth == parent+1 && !yield(Element{r.space(r.scanner.Prefix), r.intern(r.scanner.Name)}),
			token == xmlscan.Characters && withText && depth == parent && !yield(Element{}):
			return
		}
	}
}

// Offset is where the start tag of the element that has just started ends in its part.
func (r *Reader) Offset() int { return r.scanner.Offset() }

// Characters gives the text that Content has just come to.
func (r *Reader) Characters() string { return string(r.scanner.Text) }

// Text gives all the text within the current element, at any depth.
func (r *Reader) Text() string {
	var content strings.Builder
	for parent := r.scanner.Depth(); r.scanner.Depth() >= parent && r.err == nil; {
		if r.next() != xmlscan.Characters {
			continue
		}
		if content.Len()+len(r.scanner.Text) > prose.MaxText {
			r.Fail(ErrTooLarge)
			return ""
		}
		content.Write(r.scanner.Text)
	}
	return content.String()
}

// Attr gives an attribute of the element that has just started, in any namespace, or "". Ask before reading its content.
func (r *Reader) Attr(name string) string { return string(r.scanner.Attribute(name)) }

// Setting is Attr for a name, an id or a measure.
func (r *Reader) Setting(name string) string {
	value := r.scanner.Attribute(name)
	return string(value[:min(len(value), maxSetting)])
}

// maxSetting is more than any program writes. A style's settings are looked at again for each run, so huge ones would take very long.
const maxSetting = 256

// Short cuts a name, an id or a measure to the length that one can have.
func Short(setting string) string { return setting[:min(len(setting), maxSetting)] }

// HasAttr tells an empty attribute from an absent one.
func (r *Reader) HasAttr(name string) bool { return r.scanner.Attribute(name) != nil }

// intern spares an allocation for each tag.
func (a *Archive) intern(name []byte) string {
	const maxNames, maxLength = 4096, 64
	known, ok := a.names[string(name)]
	if !ok {
		if known = string(name); len(a.names) < maxNames && len(name) <= maxLength {
			a.names[known] = known
		}
	}
	return known
}

// Number reads a whole number, held between 0 and most.
func Number(written string, fallback, most int) int {
	if written == "" {
		return fallback
	}
	parsed, err := strconv.Atoi(Short(written))
	if errors.Is(err, strconv.ErrSyntax) {
		return fallback
	}
	return min(max(parsed, 0), most)
}

// IsTrue reads one of XML's booleans, where a missing one is false.
func IsTrue(value string) bool { return value == "1" || value == "true" }

// IsOn reads the value of a switch that is on by being present.
func IsOn(value string) bool { return value != "0" && value != "false" && value != "off" }
