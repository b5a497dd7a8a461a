package newdocx

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// Other schemes can start a program, or send the reader's Windows login to a server.
var safeSchemes = []string{"http", "https", "mailto", "tel"}

func (in *inlines) link(node *ast.Link, as look) {
	address, inner := unescape(node.Destination), as
	if inner.link = in.linkTo(address); inner.link != "" && len(node.Title) > 0 {
		inner.link += ` w:tooltip="` + in.escape(fmt.Sprintf("%.255s", unescape(node.Title))) + `"`
	}
	if in.all(node, inner); !node.HasChildren() {
		in.add(address, inner)
	} else if inner.link == "" && address != "" && address != in.plain(node) {
		in.add(" ("+address+")", as)
		in.note("Only web, mail and phone addresses and this document's headings become links. Other addresses stand in brackets.")
	}
}

// linkTo gives the attributes of a hyperlink, or "" if the address may not be one.
func (w *writer) linkTo(address string) string {
	parsed, err := url.Parse(strings.ReplaceAll(address, " ", "%20"))
	switch {
	case err != nil:
		return ""
	case strings.HasPrefix(address, "#") && w.anchors[slug(parsed.Fragment)] > 0:
		return `w:anchor="` + bookmarkName(w.anchors[slug(parsed.Fragment)]) + `"`
	case !slices.Contains(safeSchemes, parsed.Scheme) || parsed.Host == "" && parsed.Opaque == "":
		return ""
	}
	return `r:id="` + w.relate("hyperlink", parsed.String(), ` TargetMode="External"`) + `"`
}

// findTargets notes the headings and the definitions that links lead to.
func (w *writer) findTargets(root ast.Node) {
	w.bookmarks, w.anchors, w.cited = map[ast.Node]int{}, map[string]int{}, map[string]bool{}
	headings := map[string]ast.Node{}
	var wanted []string
	walk(root, func(node ast.Node) {
		var reference *ast.ReferenceLink
		switch node := node.(type) {
		case *ast.Heading:
			if name := slug(w.plain(node)); headings[name] == nil {
				headings[name] = node
			}
		case *ast.Image:
			reference = node.Reference
		case *ast.Link:
			reference = node.Reference
			if parsed, err := url.Parse(unescape(node.Destination)); err == nil && parsed.Fragment != "" && node.Destination[0] == '#' {
				wanted = append(wanted, slug(parsed.Fragment))
			}
		}
		if reference != nil {
			w.cited[util.ToLinkReference(reference.Value)] = true
		}
	})
	for _, name := range wanted {
		if heading := headings[name]; heading != nil && w.anchors[name] == 0 {
			w.anchors[name] = len(w.anchors) + 1
			w.bookmarks[heading] = w.anchors[name]
		}
	}
}

// slug keeps what all spellings of a heading's anchor have in common.
func slug(heading string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) || unicode.IsDigit(char) {
			return unicode.ToLower(char)
		}
		return -1
	}, heading)
}

func bookmarkName(id int) string { return fmt.Sprint("_Heading", id) }
