package docx

import (
	"strings"
	"sync"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// margins follows which headers and footers the sections use. Word keeps those for first and even pages when they are switched off.
type margins struct {
	// current has the latest id by kind and type, which a section that names none takes over.
	current map[[2]string]string
	// types has the type of each id that a section names, or "default" once one is shown as a first page's.
	types map[string]string
}

func (r *reader) section() {
	m := &r.doc.margins
	if m.current == nil {
		m.current, m.types = map[[2]string]string{}, map[string]string{}
	}
	ownFirstPage := false
	for property := range r.Children {
		switch property.Name {
		case "titlePg":
			ownFirstPage = officezip.IsOn(r.Attr("val"))
		case "headerReference", "footerReference":
			id, pages := r.Attr("id"), r.Attr("type")
			if pages != "first" && pages != "even" {
				pages = "default"
			}
			if r.part.Target(id) == "" {
				continue
			}
			if m.current[[2]string{property.Name, pages}] = id; m.types[id] != "default" {
				m.types[id] = pages
			}
		}
	}
	for key, id := range m.current {
		if ownFirstPage && key[1] == "first" {
			m.types[id] = "default"
		}
	}
}

func (d *docx) hasOwnEvenPages() (has bool) {
	d.Try(func() {
		d.readFirst("settings", func(r *officezip.Reader) {
			for setting := range r.Children {
				has = has || setting.Name == "evenAndOddHeaders" && officezip.IsOn(r.Attr("val"))
			}
		})
	})
	return has
}

// writeMargins gives each different header and footer once, those that are shown first.
func (d *docx) writeMargins(out *prose.Story) {
	var written prose.Margins
	ownEvenPages := sync.OnceValue(d.hasOwnEvenPages)
	for _, kind := range []string{"Header", "Footer"} {
		for _, wanted := range []bool{true, false} {
			for _, id := range d.main.Related(strings.ToLower(kind)) {
				pages := d.margins.types[id]
				if shown := pages != "first" && (pages != "even" || ownEvenPages()); shown == wanted {
					d.read(d.Part(d.main.Linked(id)), out, func(r *reader) {
						if content := r.apart(out.Sub()).Join(" / "); !d.trace.repeats(kind, content) {
							written.Add(out, kind, content, shown)
						}
					})
				}
			}
		}
	}
}
