package webpage

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"alcove/internal/document/prose"
)

// list numbers its items, unless sample is empty.
type list struct {
	sample     string
	next, step int
}

var listSamples = map[string]string{
	"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i", "upper-roman": "I", "decimal": "1",
}

func newList(n *html.Node, own style) *list {
	one := &list{sample: listSamples[own["list-style-type"]], next: 1, step: 1}
	if n.Data == "ol" && own["list-style-type"] != "none" {
		one.sample = cmp.Or(one.sample, valueOf(n.Attr, "type"), "1")
	}
	if has(n, "reversed") {
		one.next, one.step = 0, -1
		for child := range n.ChildNodes() {
			if child.Data == "li" {
				one.next++
			}
		}
	}
	one.next = number(n, "start", one.next)
	return one
}

func number(n *html.Node, key string, fallback int) int {
	value, err := strconv.Atoi(strings.TrimSpace(valueOf(n.Attr, key)))
	if err != nil {
		return fallback
	}
	return value
}

func (w *walker) item(n *html.Node, within inherited) {
	w.endLine()
	marker, outer := "- ", w.indent
	if list := within.list; list != nil && list.sample != "" {
		at := number(n, "value", list.next)
		marker, list.next = prose.Number(at, list.sample)+". ", at+list.step
	}
	w.marker, w.indent = cmp.Or(w.marker, outer)+marker, outer+prose.Indent(1)
	w.children(n, within)
	w.endLine()
	w.marker, w.indent = "", outer
}
