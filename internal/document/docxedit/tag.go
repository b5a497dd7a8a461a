package docxedit

import (
	"html"
	"regexp"
	"strings"
)

// tag is the start tag alone.
func (n *node) tag() string { return n.open[max(strings.LastIndexByte(n.open, '<'), 0):] }

// qualified is the element's name as the file spells it.
func (n *node) qualified() string {
	tag := n.tag()
	return tag[1:strings.IndexAny(tag, " \t\r\n/>")]
}

var attributePattern = regexp.MustCompile(`\s([^\s=]+)\s*=\s*("[^"]*"|'[^']*')`)

// locate gives where an attribute's value is in open, between its quotes. The name may have any prefix.
func (n *node) locate(name string) (start, end int) {
	tag := n.tag()
	for _, at := range attributePattern.FindAllStringSubmatchIndex(tag, -1) {
		if found := tag[at[2]:at[3]]; found == name || strings.HasSuffix(found, ":"+name) && !strings.HasPrefix(found, "xmlns:") {
			lead := len(n.open) - len(tag)
			return lead + at[4] + 1, lead + at[5] - 1
		}
	}
	return 0, 0
}

func (n *node) attr(name string) string {
	if n == nil {
		return ""
	}
	start, end := n.locate(name)
	return html.UnescapeString(n.open[start:end])
}

// setAttr changes an attribute that is there, and reports whether it was.
func (n *node) setAttr(name, value string) bool {
	start, end := n.locate(name)
	if start > 0 {
		n.open = n.open[:start] + value + n.open[end:]
	}
	return start > 0
}

func (n *node) keepSpaces() {
	if !n.setAttr("xml:space", "preserve") {
		n.open = strings.TrimSuffix(n.open, ">") + ` xml:space="preserve">`
	}
}

func (n *node) rename(name string) {
	old := n.qualified()
	qualified := strings.TrimSuffix(old, n.name) + name
	n.open = strings.TrimSuffix(n.open, n.tag()) + "<" + qualified + n.tag()[1+len(old):]
	if n.name = name; n.close != "" {
		n.close = "</" + qualified + ">"
	}
}

// declarations gives the namespaces that the tag declares, as it spells them.
func (n *node) declarations() (declared string) {
	for _, one := range attributePattern.FindAllStringSubmatch(n.tag(), -1) {
		if one[1] == "xmlns" || strings.HasPrefix(one[1], "xmlns:") {
			declared += one[0]
		}
	}
	return declared
}

var (
	textEscaper      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	attributeEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;")
)

// storable drops the characters that XML cannot hold, and gives every kind of line ending as a line feed.
func storable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r' || r == '\v' || r == '\f':
			return '\n'
		case r < ' ' && r != '\t' && r != '\n', r == 0xFFFE, r == 0xFFFF:
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
