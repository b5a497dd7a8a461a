package docx

import (
	"cmp"
	"slices"
	"strings"

	"alcove/internal/document/officezip"
)

// style is what a style says of a paragraph's place in the document and of its runs.
type style struct {
	basedOn              string
	outline, list, level string
	// indent is the depth of the built-in styles such as "List Bullet 2", each of which is a flat list.
	indent  int
	dropCap bool
	run     runFormat
	// regions has a table style's formats for its first row and the like, or is nil.
	regions *[len(regions)]runFormat
}

// styles has each style with what it inherits.
type styles struct {
	byID     map[string]style
	defaults runFormat
	// paragraph and table are the ids of the styles for those that name none.
	paragraph, table string
}

func (s *styles) ofParagraph(id string) style {
	if found, ok := s.byID[id]; ok {
		return found
	}
	return s.byID[s.paragraph]
}

// maxInheritance also ends a circle of styles.
const maxInheritance = 32

func (d *docx) readStyles() {
	written := map[string]style{}
	d.readFirst("styles", func(r *officezip.Reader) {
		for child := range r.Children {
			switch child.Name {
			case "docDefaults":
				for range r.Children {
					d.styles.defaults = readStyle(r).run.over(d.styles.defaults)
				}
			case "style":
				id, kind := r.Setting("styleId"), r.Setting("type")
				if isDefault := officezip.IsOn(cmp.Or(r.Setting("default"), "0")); isDefault && kind == "paragraph" {
					d.styles.paragraph = id
				} else if isDefault && kind == "table" {
					d.styles.table = id
				}
				if d.Hold(6 * entryCost); id != "" {
					written[id] = readStyle(r)
				}
			}
		}
	})
	d.styles.byID = make(map[string]style, len(written))
	for id, merged := range written {
		for base, steps := merged, 0; base.basedOn != "" && steps < maxInheritance; steps++ {
			base = written[base.basedOn]
			merged.inherit(base)
		}
		d.styles.byID[id] = merged
	}
}

func (s *style) inherit(base style) {
	s.outline, s.list, s.level = cmp.Or(s.outline, base.outline), cmp.Or(s.list, base.list), cmp.Or(s.level, base.level)
	s.dropCap, s.run = s.dropCap || base.dropCap, s.run.over(base.run)
	if s.regions == nil || base.regions == nil {
		s.regions = cmp.Or(s.regions, base.regions)
		return
	}
	merged := *s.regions
	for i := range merged {
		merged[i] = merged[i].over(base.regions[i])
	}
	s.regions = &merged
}

func readStyle(r *officezip.Reader) (s style) {
	var name string
	var paragraph paragraphFormat
	for child := range r.Children {
		switch child.Name {
		case "name":
			name = strings.ToLower(r.Setting("val"))
		case "basedOn":
			s.basedOn = r.Setting("val")
		case "pPr":
			paragraph.read(r, func() {})
		case "rPr":
			s.run.read(r)
		case "tblStylePr":
			index := slices.Index(regions[:], r.Setting("type"))
			if format := readStyle(r).run; index >= 0 && format != (runFormat{}) {
				s.regions = cmp.Or(s.regions, new([len(regions)]runFormat))
				s.regions[index] = format
				r.Hold(4 * entryCost)
			}
		}
	}
	s.outline, s.list, s.level, s.dropCap = cmp.Or(paragraph.outline, builtInOutlines[name]), paragraph.list, paragraph.level, paragraph.dropCap
	if strings.HasPrefix(name, "list ") {
		s.indent = max(officezip.Number(name[len(name)-1:], 1, levels), 1) - 1
	}
	return s
}

// builtInOutlines goes by a style's name, which unlike its id is the same in every language.
var builtInOutlines = map[string]string{
	"title": "0", "heading 1": "0", "heading 2": "1", "heading 3": "2", "heading 4": "3", "heading 5": "4", "heading 6": "5",
}
