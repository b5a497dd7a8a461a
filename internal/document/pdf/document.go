package pdf

import (
	"fmt"
	"math"

	"alcove/internal/document/pdf/layout"
)

// What FPDF_GetLastError says.
const (
	wrongPassword   = 4
	unknownSecurity = 5
)

// A document is a file that is open in the engine.
type document struct {
	*library
	file            []byte
	address, handle int32
	pages           int
	// form is PDFium's state for filling in forms, and formInfo the callbacks that it is given, of which none is set.
	form, formInfo int32
	// flat is a second copy, on whose pages the stamps are made part of the page. flattened says which.
	flat      int32
	flattened map[int]bool
}

func openDocument(l *library, file []byte) (*document, error) {
	d := &document{library: l, file: file, address: l.allocate(len(file))}
	if l.err != nil {
		return nil, l.err
	}
	l.engine.Write(d.address, file)
	err := errDamaged
	if d.handle = d.parse(); d.handle == 0 {
		switch l.call("FPDF_GetLastError") {
		case wrongPassword:
			err = errPassword
		case unknownSecurity:
			err = errProtected
		}
	} else if d.pages = int(l.call("FPDF_GetPageCount", d.handle)); d.pages > 0 {
		return d, nil
	}
	d.close()
	return nil, err
}

func (d *document) parse() int32 {
	return d.call("FPDF_LoadMemDocument", d.address, int32(len(d.file)), 0)
}

// close relies on PDFium to pass over the handles that are 0.
func (d *document) close() {
	d.call("FPDFDOC_ExitFormFillEnvironment", d.form)
	d.call("FPDF_CloseDocument", d.flat)
	d.call("FPDF_CloseDocument", d.handle)
	d.call("free", d.formInfo)
	d.call("free", d.address)
}

// formInfoSize is more than FPDF_FORMFILLINFO takes.
const formInfoSize = 512

// startForm lets PDFium read and draw the fields of a form. This build has no JavaScript for them to run.
func (d *document) startForm() {
	if d.formInfo != 0 {
		return
	}
	if d.formInfo = d.allocate(formInfoSize); d.err == nil {
		info := make([]byte, formInfoSize)
		info[0] = 1 // its version
		d.engine.Write(d.formInfo, info)
		d.form = d.call("FPDFDOC_InitFormFillEnvironment", d.handle, d.formInfo)
	}
}

// A page is open in the engine. Its places are in points from its top left corner as it is shown.
type page struct {
	*document
	number, handle int32
	width, height  float64
	// shown maps the file's coordinates to those.
	shown matrix
	// textHandle is PDFium's list of the page's characters, once that has been asked for.
	textHandle int32
	inForm     bool
}

// requestedPage opens a page that a caller has named.
func (d *document) requestedPage(number int) (*page, error) {
	if number < 1 || number > d.pages {
		return nil, fmt.Errorf("this PDF has no page %d. Its pages are 1 to %d", number, d.pages)
	}
	if p := d.openPage(d.handle, number); p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("page %d of this PDF is damaged. Download or export the file again", number)
}

// openPage gives nil for a damaged page.
func (d *document) openPage(of int32, number int) *page {
	p := &page{document: d, number: int32(number), handle: d.call("FPDF_LoadPage", of, int32(number-1))}
	if p.handle == 0 {
		return nil
	}
	box := d.eachRecord("FPDF_GetPageBoundingBox", 1, 1, 4, always(p.handle))
	left, top, right, bottom := box.float(0), box.float(1), box.float(2), box.float(3)
	p.width, p.height = right-left, top-bottom
	turns := d.call("FPDFPage_GetRotation", p.handle) & 3
	p.shown = [4]matrix{{1, 0, 0, -1, -left, top}, {0, 1, 1, 0, -bottom, -left}, {-1, 0, 0, 1, right, -bottom}, {0, -1, -1, 0, top, right}}[turns]
	if turns%2 == 1 {
		p.width, p.height = p.height, p.width
	}
	if area := p.width * p.height; !(p.width > 0 && area > 0) || math.IsInf(area, 0) {
		p.close()
		return nil
	}
	return p
}

func (p *page) joinForm() {
	if !p.inForm {
		p.startForm()
		p.call("FORM_OnAfterLoadPage", p.handle, p.form)
		p.inForm = true
	}
}

func (p *page) close() {
	if p.inForm {
		p.call("FORM_OnBeforeClosePage", p.handle, p.form)
	}
	p.call("FPDFText_ClosePage", p.textHandle)
	p.call("FPDF_ClosePage", p.handle)
}

// A matrix maps points as PDF's do.
type matrix struct{ a, b, c, d, e, f float64 }

func (m *matrix) apply(x, y float64) (_, _ float64) { return m.a*x + m.c*y + m.e, m.b*x + m.d*y + m.f }

// then gives the matrix that applies m, and then next.
func (m *matrix) then(next matrix) matrix {
	e, f := next.apply(m.e, m.f)
	return matrix{m.a*next.a + m.b*next.c, m.a*next.b + m.b*next.d, m.c*next.a + m.d*next.c, m.c*next.b + m.d*next.d, e, f}
}

// surround gives the bounds of the rectangle between two corners, once it is mapped.
func (m *matrix) surround(x1, y1, x2, y2 float64) layout.Rect {
	corner := func(x, y float64) layout.Rect {
		x, y = m.apply(x, y)
		return layout.Rect{Left: x, Top: y, Right: x, Bottom: y}
	}
	return corner(x1, y1).Union(corner(x2, y2)).Union(corner(x1, y2)).Union(corner(x2, y1))
}
