package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"alcove/internal/document/pdf/layout"
)

// The subtypes of annotations, as PDFium numbers them.
const (
	linkNote     = 2
	freeText     = 3
	highlight    = 9
	strikeOut    = 12 // underlines come between these two
	stamp        = 13
	popup        = 16
	attachedFile = 17
	widget       = 20
	watermark    = 24
)

const (
	hiddenFlags    = 1<<1 | 1<<5
	maxAnnotations = 10_000
)

// The types of form fields.
const (
	pushButton  = 1
	checkBox    = 2
	radioButton = 3
	signature   = 7
	// passwordFlag marks a text field that shows dots.
	passwordFlag = 1 << 13
)

// A note is a line about an annotation, which follows the page's text.
type note struct {
	text string
	at   layout.Rect
}

// addAnnotations puts the values of fields among the glyphs, where they are seen, and lists the notes and stamps.
func (p *page) addAnnotations(c *content) {
	count := p.call("FPDFPage_GetAnnotCount", p.handle)
	if count > maxAnnotations {
		p.fail(errCrowded)
		return
	}
	annotations := p.each("FPDFPage_GetAnnot", int(max(count, 0)), always(p.handle), counting)
	defer p.each("FPDFPage_CloseAnnot", len(annotations), among(annotations))
	flags, printed := p.each("FPDFAnnot_GetFlags", len(annotations), among(annotations)), len(c.Glyphs)
	var added []layout.Glyph
	stamped := func(at layout.Rect) string {
		if added == nil {
			added = p.stampedGlyphs(c.Glyphs[:printed])
		}
		return textWithin(added, at)
	}
	for i, subtype := range p.each("FPDFAnnot_GetSubtype", len(annotations), among(annotations)) {
		annotation := annotations[i]
		if p.err != nil || annotation == 0 || subtype == linkNote || subtype == popup || flags[i]&hiddenFlags != 0 {
			continue
		}
		corners := p.eachRecord("FPDFAnnot_GetRect", 1, 1, 4, always(annotation))
		at := p.shown.surround(corners.float(0), corners.float(1), corners.float(2), corners.float(3))
		if subtype == widget {
			if p.joinForm(); p.call("FPDFAnnot_GetFormFieldType", p.form, annotation) != signature {
				c.Glyphs = appendField(c.Glyphs, p.field(annotation), at)
				continue
			}
		}
		label, text := describe(subtype, func(key string) string { return p.entry(annotation, key) }, func() string { return stamped(at) })
		if highlight <= subtype && subtype <= strikeOut {
			switch marked := p.mark(annotation, at, c.Glyphs[:printed], subtype == strikeOut); {
			case marked != "" && text != "":
				text = "“" + marked + "”: " + text
			case marked != "" && subtype == highlight:
				text = "“" + marked + "”"
			}
		}
		if text != "" {
			c.notes = append(c.notes, note{"[" + label + "] " + text, at})
		}
	}
}

// describe makes a note of an annotation, from its entries and the words that it shows.
func describe(subtype int32, entry func(key string) string, shown func() string) (label, text string) {
	label, text = "Note", entry("Contents")
	switch subtype {
	case widget:
		return "Signature", shown()
	case stamp, watermark:
		if words := shown(); !strings.Contains(text, words) {
			text = strings.TrimSpace(words + " " + text)
		}
		label, text = "Stamp", cmp.Or(text, entry("Name"), "(a picture)")
	case freeText:
		if text == "" {
			text = shown()
		}
	case highlight:
		label = "Highlight"
	case attachedFile:
		label, text = "Attached file, not read", cmp.Or(text, "(unnamed)")
	}
	if author := entry("T"); author != "" {
		label += " by " + author
	}
	return label, text
}

func (p *page) entry(annotation int32, key string) (value string) {
	p.lend([]byte(key+"\x00"), func(key int32) { value = p.readString("FPDFAnnot_GetStringValue", annotation, key) })
	return value
}

// field gives what stands for a field in the text, which is nothing for an empty one.
func (p *page) field(annotation int32) string {
	value := ""
	switch p.call("FPDFAnnot_GetFormFieldType", p.form, annotation) {
	case pushButton:
	case checkBox, radioButton:
		// The state that is drawn can differ from the field's value.
		if state := p.entry(annotation, "AS"); state == "Off" || state == "" && p.call("FPDFAnnot_IsChecked", p.form, annotation) == 0 {
			return "☐"
		}
		value = "☒"
	default:
		if value = p.chosen(annotation); value == "" {
			value = cmp.Or(p.readString("FPDFAnnot_GetFormFieldValue", p.form, annotation), p.entry(annotation, "V"))
		}
		if flags := p.call("FPDFAnnot_GetFormFieldFlags", p.form, annotation); flags&passwordFlag != 0 && value != "" {
			value = "••••"
		}
	}
	if value == "" {
		return ""
	}
	name := cmp.Or(p.readString("FPDFAnnot_GetFormFieldName", p.form, annotation), p.entry(annotation, "T"))
	return strings.TrimSpace("[Field "+name[strings.LastIndexByte(name, '.')+1:]) + "] " + value
}

// chosen gives the labels of a list's selected options. Its value may be a code that nobody sees.
func (p *page) chosen(annotation int32) string {
	var labels []string
	count := int(min(max(p.call("FPDFAnnot_GetOptionCount", p.form, annotation), 0), maxAnnotations))
	for i, selected := range p.each("FPDFAnnot_IsOptionSelected", count, always(p.form), always(annotation), counting) {
		if selected != 0 {
			labels = append(labels, p.readString("FPDFAnnot_GetOptionLabel", p.form, annotation, int32(i)))
		}
	}
	return strings.Join(labels, "; ")
}

// fieldSize, in points, is the size at which a field's text is laid out.
const fieldSize = 10

// appendField fits the text on the first line of its box.
func appendField(glyphs []layout.Glyph, text string, at layout.Rect) []layout.Glyph {
	if text == "" || !(at.Right > at.Left && at.Right-at.Left < 1e5 && at.Bottom > at.Top && at.Bottom-at.Top < 1e5) {
		return glyphs
	}
	middle := at.Top + min((at.Bottom-at.Top)/2, fieldSize)
	at.Top, at.Bottom = middle-0.55*fieldSize, middle+0.55*fieldSize
	at.Left, at.Right = at.Left+(at.Right-at.Left)/50, min(at.Right, at.Left+float64(utf8.RuneCountInString(text)+1)*fieldSize/2)
	at.Right = max(at.Right, at.Left+1)
	return layout.Word{Text: text, Rect: at}.AppendGlyphs(glyphs)
}

// maxQuads is more lines than a page has.
const maxQuads = 500

// mark gives the words that an annotation lies over, and may strike them out.
func (p *page) mark(annotation int32, at layout.Rect, glyphs []layout.Glyph, strike bool) string {
	areas := []layout.Rect{at}
	if count := int(p.call("FPDFAnnot_CountAttachmentPoints", annotation)); count > 0 && count <= maxQuads {
		areas = areas[:0]
		for quad := range slices.Chunk(p.eachRecord("FPDFAnnot_GetAttachmentPoints", count, 1, 8, always(annotation), counting), 8) {
			areas = append(areas, p.shown.surround(quad.float(0), quad.float(1), quad.float(2), quad.float(3)).
				Union(p.shown.surround(quad.float(4), quad.float(5), quad.float(6), quad.float(7))))
		}
	}
	var marked []layout.Glyph
	for i, g := range glyphs {
		if x, y := g.Middle(); slices.ContainsFunc(areas, func(area layout.Rect) bool { return area.Contains(x, y) }) {
			marked, glyphs[i].Struck = append(marked, g), g.Struck || strike
		}
	}
	return oneLine(marked)
}

func textWithin(glyphs []layout.Glyph, at layout.Rect) string {
	return oneLine(slices.DeleteFunc(slices.Clone(glyphs), func(g layout.Glyph) bool { return !at.Contains(g.Middle()) }))
}

func oneLine(glyphs []layout.Glyph) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(string(layout.Page{Glyphs: glyphs}.Text())), func(word string) bool {
		return word == "|" || word == "---"
	}), " ")
}

// stampedGlyphs gives the glyphs that annotations add to those printed on the page. PDFium reads only a page's own text,
// so they are made a part of it, in a copy of the document.
func (p *page) stampedGlyphs(printed []layout.Glyph) []layout.Glyph {
	if p.flat == 0 {
		p.flat, p.flattened = p.parse(), map[int]bool{}
	}
	number := int(p.number)
	flat := p.openPage(p.flat, number)
	if flat != nil && !p.flattened[number] {
		p.call("FPDFPage_Flatten", flat.handle, 0)
		flat.close()
		flat, p.flattened[number] = p.openPage(p.flat, number), true
	}
	if flat == nil {
		return []layout.Glyph{}
	}
	defer flat.close()
	flat.shown, flat.width, flat.height = p.shown, p.width, p.height
	type spot struct {
		letter rune
		x, y   int
	}
	own := map[spot]bool{}
	for _, g := range printed {
		own[spot{g.Rune, int(g.X), int(g.Y)}] = true
	}
	return slices.DeleteFunc(flat.readText([]layout.Glyph{}).glyphs, func(g layout.Glyph) bool { return own[spot{g.Rune, int(g.X), int(g.Y)}] })
}
