package odt

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

type styleName struct{ family, name string }

// style has the values as they are written. An empty one is left to the parent.
type style struct {
	parent string
	// page is the page style that a paragraph or table of this style starts.
	page, list                                        string
	lineThrough, position, display, transform, family string
	// face names a font by its declaration, where family names it outright.
	face string
	// unlisted is set by an empty list style, which takes a heading out of the outline's numbering.
	unlisted bool
	title    bool
}

type styles struct {
	// A default style has no name. Each part has automatic styles of its own.
	named, automatic map[styleName]*style
	fonts            map[string]prose.Font
	lists            map[string]*listStyle
	outline          *listStyle
	// nextPages has the page style that follows each, and firstPage the one to start with unless the text names one.
	nextPages map[string]string
	firstPage string
	usedPages map[string]bool
}

func newStyles() styles {
	return styles{
		named: map[styleName]*style{}, automatic: map[styleName]*style{}, fonts: map[string]prose.Font{},
		lists: map[string]*listStyle{}, nextPages: map[string]string{}, usedPages: map[string]bool{},
	}
}

func (s *styles) define(r *officezip.Reader, e officezip.Element, automatic bool) {
	name := r.Attr("name")
	r.Hold(entryCost + len(name))
	switch e.Name {
	case "font-face":
		s.fonts[name] = prose.FontNamed(cmp.Or(r.Attr("font-family"), name))
	case "list-style":
		s.lists[name] = readListStyle(r)
	case "outline-style":
		s.outline = readListStyle(r)
	case "style", "default-style":
		key, into := styleName{kept(r, "family"), name}, s.named
		if automatic {
			into = s.automatic
		}
		into[key] = readStyle(r)
	}
}

// kept gives an attribute that stays in memory.
func kept(r *officezip.Reader, name string) string {
	value := r.Setting(name)
	r.Hold(len(value))
	return value
}

func readStyle(r *officezip.Reader) *style {
	s := &style{parent: kept(r, "parent-style-name"), page: kept(r, "master-page-name"), list: kept(r, "list-style-name")}
	s.unlisted, s.title = s.list == "" && r.HasAttr("list-style-name"), r.Attr("name") == "Title"
	for properties := range r.Children {
		switch properties.Name {
		case "text-properties":
			s.lineThrough, s.position = kept(r, "text-line-through-style"), kept(r, "text-position")
			s.display, s.transform = kept(r, "display"), kept(r, "text-transform")
			s.face, s.family = kept(r, "font-name"), kept(r, "font-family")
			if kind := kept(r, "text-line-through-type"); kind == "none" || s.lineThrough == "" {
				s.lineThrough = kind
			}
		case "drawing-page-properties":
			if r.Attr("visibility") == "hidden" {
				s.display = "none"
			}
		}
	}
	return s
}

// maxInheritance also ends a circle of styles.
const maxInheritance = 32

// resolve gives a style with what it inherits.
func (s *styles) resolve(family, name string) (merged style) {
	key := styleName{family, name}
	next := cmp.Or(s.automatic[key], s.named[key])
	for steps := 0; name != "" && next != nil && steps < maxInheritance; steps++ {
		merged.inherit(next)
		name = next.parent
		next = s.named[styleName{family, name}]
	}
	return merged
}

func (s *style) inherit(base *style) {
	s.unlisted, s.title = s.unlisted || s.list == "" && base.unlisted, s.title || base.title
	s.page, s.list = cmp.Or(s.page, base.page), cmp.Or(s.list, base.list)
	s.lineThrough, s.position = cmp.Or(s.lineThrough, base.lineThrough), cmp.Or(s.position, base.position)
	s.display, s.transform = cmp.Or(s.display, base.display), cmp.Or(s.transform, base.transform)
	if s.face == "" && s.family == "" {
		s.face, s.family = base.face, base.family
	}
}

// apply gives the look of text in a style, inside text of another look.
func (s *styles) apply(own style, look prose.Look) prose.Look {
	if own.lineThrough != "" {
		look.Struck = own.lineThrough != "none"
	}
	if own.display != "" {
		look.Hidden = own.display == "none"
	}
	if own.transform != "" {
		look.Caps = own.transform == "uppercase"
	}
	if own.position != "" {
		look.Shift = shiftBy(own.position)
	}
	if own.face != "" || own.family != "" {
		font, declared := s.fonts[own.face]
		if !declared {
			font = prose.FontNamed(cmp.Or(own.face, own.family))
		}
		look.ASCII, look.Latin = font, font
	}
	return look
}

// shiftBy reads a position such as "super 58%" or "-33% 58%". Converters from PDF nudge text by less than a tenth of its height.
func shiftBy(position string) prose.Shift {
	height, size, _ := strings.Cut(strings.TrimSpace(position), " ")
	percent, _ := strconv.ParseFloat(strings.TrimSuffix(height, "%"), 64)
	switch {
	case height == "super":
		return prose.Raised
	case height == "sub":
		return prose.Lowered
	case math.Abs(percent) > 10 || size != "" && size != "100%":
		return prose.Shift(cmp.Compare(percent, 0))
	}
	return 0
}

func (s *styles) addPage(name, next string) {
	if s.nextPages[name] = next; s.firstPage == "" || name == "Standard" {
		s.firstPage = name
	}
}

// usePage notes the page style of a paragraph or table in the body, with those that follow from it.
func (s *styles) usePage(name string) {
	if len(s.usedPages) == 0 {
		name = cmp.Or(name, s.firstPage)
	}
	for ; name != "" && !s.usedPages[name]; name = s.nextPages[name] {
		s.usedPages[name] = true
	}
}
