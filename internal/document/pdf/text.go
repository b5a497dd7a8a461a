package pdf

import (
	"fmt"
	"slices"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/pdf/layout"
	"alcove/internal/module"
)

const maxText = 63 << 20

var errTooMuchText = fmt.Errorf("this PDF holds more than %d MB of text. Split it", maxText>>20)

// content is all that a page has to read.
type content struct {
	layout.Page
	notes []note
	// scan says that it has words that only its picture shows, and blank that it has nothing at all.
	scan, blank bool
}

// content lasts until that of another page is read.
func (p *page) content() content {
	drawn := p.readShapes()
	layered := drawn.pictured > 0 && slices.Contains(p.each("FPDFTextObj_GetTextRenderMode", len(drawn.texts), among(drawn.texts)), invisible)
	p.widen(drawn.texts)
	text := p.readText(p.glyphs)
	c := content{Page: layout.Page{Glyphs: text.glyphs, Rules: drawn.rules}, scan: p.isScan(text, drawn, layered), blank: drawn.objects == 0}
	p.addAnnotations(&c)
	p.glyphs = c.Glyphs
	return c
}

const (
	// A scan's pictures cover at least this share of the page, and this many times what its text does.
	minPictured    = 0.15
	picturesToText = 20
	// minOutlines is the number of points on curves that a few words have, when their letters are drawn as shapes.
	minOutlines = 300
	// invisible is the text mode in which OCR programs lay their words over a scan.
	invisible = 3
)

// isScan is told whether the page has a layer of recognised words already.
func (p *page) isScan(text pageText, drawn shapes, layered bool) bool {
	if len(text.glyphs) == 0 || text.garbled {
		return text.garbled || drawn.pictured > 0 || drawn.curved >= minOutlines || drawn.segments > maxSegments
	}
	if drawn.curved > minOutlines*(1+len(text.glyphs)/10) {
		return true
	}
	if layered || drawn.pictured < minPictured*p.width*p.height {
		return false
	}
	written := 0.0
	for _, g := range text.glyphs {
		// A stamp is no more text for being large.
		written += min(g.Advance, 7) * min(g.Size, 14)
	}
	return min(drawn.pictured, p.width*p.height) > picturesToText*written
}

func (d *document) text() (text documentapi.Text, err error) {
	progress, line, readable := module.Progress(d.ctx), 1, false
	// Where the table of objects had to be rebuilt, an empty page has probably lost what it had.
	rebuilt, torn := d.call("FPDF_DocumentHasValidCrossReferenceTable", d.handle) == 0, d.hasTornStream()
	var table layout.Table
	for number := 1; number <= d.pages && d.err == nil; number++ {
		start := len(text.Lines)
		text.Places = append(text.Places, documentapi.Place{Line: line, Page: number, Label: fmt.Sprintf("page %d", number)})
		text.Lines = fmt.Appendf(text.Lines, "[Page %d of %d]\n", number, d.pages)
		if number == 1 {
			text.Lines = d.appendUnread(text.Lines, torn)
		}
		c := content{blank: true}
		p := d.openPage(d.handle, number)
		if p != nil {
			c = p.content()
			p.close()
		}
		if c.scan {
			text.Scans = append(text.Scans, number)
		}
		c.Table = &table
		lines := c.appendNotes(c.Text(), nil)
		readable = readable || len(lines) > 0 || c.scan
		switch text.Lines = append(text.Lines, lines...); {
		case p == nil || c.blank && (rebuilt || torn):
			text.Lines, rebuilt = append(text.Lines, "[Text may be missing from this page: the file is damaged here.]\n"...), true
		case len(lines) == 0 && !c.scan:
			text.Lines = append(text.Lines, "[no text]\n"...)
		}
		if len(text.Lines) > maxText {
			return documentapi.Text{}, errTooMuchText
		}
		line += documentapi.Text{Lines: text.Lines[start:]}.LineCount()
		progress(number, d.pages)
	}
	if !readable && (rebuilt || torn) {
		return documentapi.Text{}, errDamaged
	}
	return text, nil
}

// appendUnread names what the file has besides the text of its pages.
func (d *document) appendUnread(lines []byte, torn bool) []byte {
	const dynamicForm, maxNamed = 2, 20
	if torn {
		lines = append(lines, "[Text may be missing from any page: the file is damaged.]\n"...)
	}
	if d.call("FPDF_GetFormType", d.handle) == dynamicForm {
		lines = append(lines, "[This is an XFA form, whose content is not read. Print it to a new PDF in Acrobat.]\n"...)
	}
	count := d.call("FPDFDoc_GetAttachmentCount", d.handle)
	for i := range min(count, maxNamed) {
		lines = fmt.Appendf(lines, "[Attached file %d of %d, not read] %s\n", i+1, count,
			d.readString("FPDFAttachment_GetName", d.call("FPDFDoc_GetAttachment", d.handle, i)))
	}
	return lines
}

// appendNotes puts the notes after the page's lines. It tells placed where each starts and ends.
func (c content) appendNotes(lines []byte, placed func(start, end int, at layout.Rect)) []byte {
	if len(lines) > 0 && len(c.notes) > 0 {
		lines = append(lines, '\n')
	}
	for _, n := range c.notes {
		if placed != nil {
			placed(len(lines), len(lines)+len(n.text), n.at)
		}
		lines = append(append(lines, n.text...), '\n')
	}
	return lines
}
