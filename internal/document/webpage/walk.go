package webpage

import (
	"cmp"
	"context"
	"strings"

	"golang.org/x/net/html"

	"alcove/internal/document/prose"
	"alcove/internal/platform/pace"
)

// maxWork bounds the steps of matching selectors and of laying out tables.
const maxWork = 50_000_000

type walker struct {
	ctx        context.Context
	pacer      pace.Pacer
	err        error
	sheet      sheet
	holdsTable map[*html.Node]bool
	path       [][]string // the keys of the open elements
	work       int
	flow
}

// inherited is what an element hands down.
type inherited struct {
	prose.Look
	invisible, tiny bool
	// keepsSpaces and keepsBreaks are set for white space that is shown as it is written.
	keepsSpaces, keepsBreaks bool
	// apart is set for the items of a row or a grid.
	apart bool
	list  *list
}

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

var (
	unshown = setOf("head template datalist rp annotation annotation-xml defs desc metadata symbol audio video canvas map")
	blocks  = setOf("address article aside caption center dd details dialog div dl dt fieldset figcaption figure footer form header " +
		"hgroup hr legend listing main nav p pre section summary textarea td th tr text")
)

func (w *walker) children(n *html.Node, from inherited) {
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			w.text(child.Data, from)
			continue
		}
		w.enter(child, from, func(own style, within inherited) { w.box(child, own, within, from.apart) })
	}
}

// enter calls visit for an element that is displayed, with its style and what it hands down.
func (w *walker) enter(n *html.Node, from inherited, visit func(style, inherited)) {
	if w.err = cmp.Or(w.err, w.pacer.Step(w.ctx)); w.err == nil && w.work > maxWork {
		w.err = errTooLarge
	}
	if w.err != nil || n.Type != html.ElementNode || unshown[n.Data] || n.Data == "dialog" && !has(n, "open") {
		return
	}
	w.path = append(w.path, keysOf(n))
	own := w.sheet.of(n, w.path, &w.work)
	if n.Data == "html" || n.Data == "body" {
		own = nil // Pages hide these until their scripts have run.
	}
	if own["display"] != "none" && (own["display"] != "" || !has(n, "hidden")) {
		visit(own, from.under(n, own))
	}
	w.path = w.path[:len(w.path)-1]
}

func (from inherited) under(n *html.Node, own style) inherited {
	switch shift := own["vertical-align"]; {
	case n.Data == "sup" || shift == "super":
		from.Shift = prose.Raised
	case n.Data == "sub" || shift == "sub":
		from.Shift = prose.Lowered
	}
	from.Struck = from.Struck || n.Data == "s" || n.Data == "del" || strings.Contains(own["text-decoration"], "line-through")
	if family := cmp.Or(own["font-family"], valueOf(n.Attr, "face")); family != "" {
		from.ASCII = prose.FontNamed(family)
		from.Latin = from.ASCII
	}
	if visibility := own["visibility"]; visibility != "" {
		from.invisible = visibility == "hidden" || visibility == "collapse"
	}
	if size := own["font-size"]; size != "" {
		from.tiny = size[0] == '0' && !strings.ContainsAny(size, "123456789")
	}
	switch space := own["white-space"]; {
	case space != "":
		from.keepsBreaks = strings.HasPrefix(space, "pre") || space == "break-spaces"
		from.keepsSpaces = from.keepsBreaks && space != "pre-line"
	case n.Data == "pre" || n.Data == "textarea" || n.Data == "listing":
		from.keepsBreaks, from.keepsSpaces = true, true
	}
	from.apart = strings.HasSuffix(own["display"], "flex") || strings.HasSuffix(own["display"], "grid")
	return from
}

// box keeps an element's words from running into those around it, wherever a browser would.
func (w *walker) box(n *html.Node, own style, within inherited, apart bool) {
	display := own["display"]
	edge := func() {}
	switch {
	case display == "block", display == "flex", display == "grid", display == "table-row", blocks[n.Data] && !strings.HasPrefix(display, "inline") && display != "table-cell":
		edge = w.endLine
	case apart, display == "table-cell", strings.HasPrefix(display, "inline-"), n.Data == "button":
		edge = func() { w.spaced = true }
	}
	edge()
	w.element(n, own, within)
	edge()
}

func (w *walker) element(n *html.Node, own style, within inherited) {
	switch n.Data {
	case "br":
		w.endLine()
	case "h1", "h2", "h3", "h4", "h5", "h6":
		w.heading(n, within)
	case "ul", "ol", "menu":
		w.endLine()
		within.list = newList(n, own)
		w.children(n, within)
	case "li":
		w.item(n, within)
	case "table":
		w.table(n, within)
	case "blockquote":
		w.quotation(n, within)
	case "a":
		w.link(n, within)
	case "img":
		if description := strings.TrimSpace(valueOf(n.Attr, "alt")); description != "" {
			w.mark(prose.Picture(description), within)
		}
	case "input", "select":
		w.control(n, within)
	default:
		w.enclosed(n, within)
	}
}

// enclosures keep the parts of a formula, and a few other things, apart: before the first child, between them, and after.
var enclosures = map[string][3]string{
	"q": {"“", "", "”"}, "rt": {"(", "", ")"}, "msqrt": {"√(", "", ")"}, "mroot": {"root(", ", ", ")"}, "mfrac": {"(", ")/(", ")"},
	"msup": {"", "^(", ")"}, "msub": {"", "_(", ")"}, "msubsup": {"(", ")(", ")"}, "mtr": {"[", ", ", "]"},
}

func (w *walker) enclosed(n *html.Node, within inherited) {
	around := enclosures[n.Data]
	w.mark(around[0], within)
	if around[1] == "" {
		w.children(n, within)
	} else {
		between := ""
		for child := range n.ChildNodes() {
			w.enter(child, within, func(own style, inner inherited) {
				w.mark(between, within)
				w.element(child, own, inner)
				between = around[1]
			})
		}
	}
	w.mark(around[2], within)
}

func (w *walker) heading(n *html.Node, within inherited) {
	if w.inHeading {
		w.children(n, within)
		return
	}
	w.endLine()
	w.inHeading = true
	w.children(n, within)
	if w.inHeading = false; w.filled {
		w.story.EndHeading(int(n.Data[1]-'0'), strings.TrimLeft(w.marker, " -"))
		w.marker, w.filled = "", false
	}
}

func (w *walker) quotation(n *html.Node, within inherited) {
	w.endLine()
	quoted := w.story.Sub()
	w.aside(quoted, func() { w.children(n, within) })
	for line := range strings.Lines(quoted.String()) {
		w.story.Add(strings.TrimRight(w.indent+"> "+line, " \n"))
	}
}

func (w *walker) link(n *html.Node, within inherited) {
	target := strings.TrimSpace(valueOf(n.Attr, "href"))
	scheme, _, _ := strings.Cut(strings.ToLower(target), ":")
	if target == "" || target[0] == '#' || scheme == "javascript" || scheme == "data" {
		w.children(n, within)
		return
	}
	w.paySpace()
	start := w.story.Anchor()
	w.children(n, within)
	w.story.Link(start, target)
}

// control writes what a form's field holds.
func (w *walker) control(n *html.Node, within inherited) {
	value := valueOf(n.Attr, "value")
	first := true
	for option := range n.Descendants() {
		if option.Data == "option" && option.FirstChild != nil && (first || has(option, "selected")) {
			value, first = option.FirstChild.Data, false
		}
	}
	w.spaced = true
	switch strings.ToLower(valueOf(n.Attr, "type")) {
	case "checkbox", "radio":
		w.mark(prose.CheckBox(has(n, "checked")), within)
	case "hidden", "password":
	default:
		w.text(value, within)
	}
	w.spaced = true
}
