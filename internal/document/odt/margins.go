package odt

import (
	"strings"

	"alcove/internal/document/prose"
)

// A margin is a header or a footer of a page style.
type margin struct {
	kind, content string
	page          string
	displayed     bool
}

var marginKinds = map[string]string{"header": "Header", "footer": "Footer"}

func (r *reader) pageStyle() {
	name, next := r.Attr("name"), r.Attr("next-style-name")
	r.Hold(entryCost + len(name) + len(next))
	r.doc.styles.addPage(name, next)
	for child := range r.Children {
		// There are also header-left, header-first and so on.
		if kind, _, _ := strings.Cut(child.Name, "-"); marginKinds[kind] != "" {
			displayed := r.Attr("display") != "false"
			r.Hold(entryCost)
			r.doc.margins = append(r.doc.margins, margin{marginKinds[kind], r.apart(r.out.Sub()).Join(" / "), name, displayed})
		}
	}
}

// writeMargins gives each different header and footer once, those that are shown first.
func (d *document) writeMargins(out *prose.Story) {
	var written prose.Margins
	for _, kind := range []string{"Header", "Footer"} {
		for _, wanted := range []bool{true, false} {
			for _, one := range d.margins {
				if shown := one.displayed && d.styles.usedPages[one.page]; one.kind == kind && shown == wanted {
					written.Add(out, kind, one.content, shown)
				}
			}
		}
	}
}
