package docx

import (
	"cmp"
	"strings"
)

// setting is an element whose content is its val attribute.
type setting struct {
	Val string `xml:"val,attr"`
}

type styleSheet struct {
	Styles []styleDefinition `xml:"style"`
}

type styleDefinition struct {
	ID      string  `xml:"styleId,attr"`
	Name    setting `xml:"name"`
	BasedOn setting `xml:"basedOn"`
	Outline setting `xml:"pPr>outlineLvl"`
	List    setting `xml:"pPr>numPr>numId"`
	Level   setting `xml:"pPr>numPr>ilvl"`
}

// style is what a style says of a paragraph's place in the document, with what it inherits.
type style struct {
	outline, list, level string
	// indent is the depth of the built-in styles such as "List Bullet 2", each of which is a flat list.
	indent int
}

type styles map[string]style

// maxInheritance also ends a circle of styles.
const maxInheritance = 32

func (s styleSheet) resolve() styles {
	byID := map[string]styleDefinition{}
	for _, definition := range s.Styles {
		byID[definition.ID] = definition
	}
	resolved := styles{}
	for id, definition := range byID {
		var merged style
		if name := strings.ToLower(definition.Name.Val); strings.HasPrefix(name, "list ") {
			merged.indent = number(name[len(name)-1:], 1, levels) - 1
		}
		for range maxInheritance {
			merged.outline = cmp.Or(merged.outline, definition.Outline.Val, builtInOutlines[strings.ToLower(definition.Name.Val)])
			merged.list = cmp.Or(merged.list, definition.List.Val)
			merged.level = cmp.Or(merged.level, definition.Level.Val)
			definition = byID[definition.BasedOn.Val]
		}
		resolved[id] = merged
	}
	return resolved
}

// builtInOutlines goes by a style's name, which unlike its id is the same in every language.
var builtInOutlines = map[string]string{
	"title": "0", "heading 1": "0", "heading 2": "1", "heading 3": "2", "heading 4": "3", "heading 5": "4", "heading 6": "5",
}

// prefix counts a paragraph in its list, and gives the heading mark, indent and number that go before it.
func (d *docx) prefix(format paragraphFormat) string {
	inherited := d.styles[format.style]
	marker, depth := d.lists.next(cmp.Or(format.list, inherited.list), cmp.Or(format.level, inherited.level), format.style)
	if outline := number(cmp.Or(format.outline, inherited.outline), levels, levels); outline < levels {
		return strings.Repeat("#", min(outline+1, 6)) + " " + marker
	}
	if marker == "" {
		return ""
	}
	return strings.Repeat("  ", max(depth, inherited.indent)) + marker
}
