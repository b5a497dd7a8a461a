// Package ods reads OpenDocument spreadsheets. All sheets lie in one part, so it reads that once and keeps them packed.
package ods

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/klauspost/compress/flate"

	"alcove/internal/document/xmlscan"
	"alcove/internal/platform/pace"
	"alcove/internal/sheet/cell"
)

// A part above smallPart that packs better than maxRatio is a zip bomb. Sheets pack about thirty to one.
const smallPart, maxRatio, maxDepth = 32 << 20, 500, 256

var errEncrypted = errors.New("it is encrypted with a password; open it in LibreOffice and save a copy without one")

// ErrOther is the error of a zip that is no OpenDocument file.
var ErrOther = errors.New("not an OpenDocument file")

// Workbook is a cell.Source.
type Workbook struct {
	sheets []cell.Sheet
	tables []*table
}

// Open reads a whole workbook.
func Open(ctx context.Context, raw []byte) (*Workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return nil, ErrOther
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	parts := map[string]*zip.File{}
	for _, file := range archive.File {
		parts[file.Name] = file
	}
	switch {
	case parts["encrypted-package"] != nil:
		return nil, errEncrypted
	case parts["content.xml"] == nil:
		return nil, ErrOther
	}
	r := &reader{ctx: ctx, styles: newStyles()}
	r.read(parts["META-INF/manifest.xml"], r.manifest)
	r.read(parts["styles.xml"], r.document)
	r.read(parts["content.xml"], r.document)
	switch {
	case errors.Is(r.err, errEncrypted), errors.Is(r.err, cell.ErrTooLarge), ctx.Err() != nil && r.err != nil:
		return nil, r.err
	case r.err != nil:
		return nil, fmt.Errorf("damaged: %w; repair it in a spreadsheet program or get a new copy", r.err)
	case len(r.sheets) == 0:
		return nil, errors.New("this OpenDocument file holds no spreadsheet")
	}
	return &Workbook{r.sheets, r.tables}, nil
}

// Sheets lists every sheet, hidden ones included.
func (w *Workbook) Sheets() []cell.Sheet { return w.sheets }

// Layout gives a sheet's merged ranges, and those of its hidden rows that have values.
func (w *Workbook) Layout(sheet int) cell.Layout { return w.tables[sheet].layout }

// Rows visits the rows that have values.
func (w *Workbook) Rows(ctx context.Context, sheet int, visit func(row int, cells []cell.Cell) error) (notes []string, err error) {
	if sheet < 0 || sheet >= len(w.tables) {
		return nil, fmt.Errorf("there is no sheet number %d", sheet+1)
	}
	var pacer pace.Pacer
	var cells []cell.Cell
	for _, one := range w.tables[sheet].runs {
		for row := one.first; row < one.first+one.count; row++ {
			if err := pacer.Step(ctx); err != nil {
				return nil, err
			}
			cells = unpack(cells[:0], one.packed)
			if err := visit(row, cells); err != nil {
				return nil, err
			}
		}
	}
	if unknown := w.tables[sheet].uncalculated; unknown.Total > 0 {
		notes = []string{cell.UncalculatedNote(unknown)}
	}
	return notes, nil
}

// RowsAndFormulas makes it a cell.FormulaSource.
func (w *Workbook) RowsAndFormulas(ctx context.Context, sheet int, visit func(int, []cell.Cell) error) ([]cell.Formula, []string, error) {
	notes, err := w.Rows(ctx, sheet, visit)
	if err != nil {
		return nil, nil, err
	}
	var pacer pace.Pacer
	formulas := slices.Clone(w.tables[sheet].formulas)
	for i := range formulas {
		if err := pacer.Step(ctx); err != nil {
			return nil, nil, err
		}
		formulas[i].Text = asInExcel(formulas[i].Text)
	}
	return formulas, notes, nil
}

// reader walks the parts of a workbook. After its first error it finds nothing more.
type reader struct {
	xmlscan.Scanner
	Workbook
	ctx    context.Context
	pacer  pace.Pacer
	err    error
	styles styles
	cost   cost
	// packed and text are reused from row to row and from cell to cell.
	packed, text []byte
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// read calls visit at the start of a part's root element, if there is such a part.
func (r *reader) read(part *zip.File, visit func()) {
	if part == nil || r.err != nil {
		return
	}
	size := part.UncompressedSize64
	if size > cell.MaxUnpacked || size > smallPart && size/maxRatio > part.CompressedSize64 {
		r.fail(fmt.Errorf("%w: %s unpacks to %d MB, and the limit is %d MB or %d times its packed size",
			cell.ErrTooLarge, part.Name, size>>20, cell.MaxUnpacked>>20, maxRatio))
		return
	}
	source, err := part.Open()
	if err != nil {
		r.fail(err)
		return
	}
	r.Scanner = xmlscan.New(r.ctx, &r.pacer, source, int(size)+1)
	r.MaxDepth = maxDepth
	// This goes on to the very end, where the checksum is tested.
	for range r.children {
		visit()
	}
	r.fail(source.Close())
}

// children yields the names of the elements in the current one, and passes over whatever the caller leaves unread.
func (r *reader) children(yield func(name []byte) bool) {
	for name := range r.content {
		if name != nil && !yield(name) {
			return
		}
	}
}

// content is children with the text between them, for which it yields nil.
func (r *reader) content(yield func(name []byte) bool) {
	for parent := r.Depth(); r.Depth() >= parent && r.err == nil; {
		switch token, err := r.Next(); {
		case err != nil, token == xmlscan.End:
			r.fail(err)
			return
		case token == xmlscan.StartTag && r.Depth() == parent+1 && !yield(r.Name),
			token == xmlscan.Characters && r.Depth() == parent && !yield(nil):
			return
		}
	}
}

func (r *reader) attr(name string) string { return string(r.Attribute(name)) }

func (r *reader) manifest() {
	for name := range r.children {
		if string(name) == "encryption-data" {
			r.fail(errEncrypted)
		}
		r.manifest()
	}
}

func (r *reader) document() {
	for name := range r.children {
		switch string(name) {
		case "styles", "automatic-styles":
			r.readStyles()
		case "body":
			r.document()
		case "spreadsheet":
			for name := range r.children {
				if string(name) == "table" {
					r.readTable()
				}
			}
		}
	}
}
