// Package xlsx reads xlsx and xlsm workbooks. It scans sheets, styles and strings itself, because excelize's row
// reader is slow on wasm and stops without an error at bad XML. Decryption is excelize's, and package recalc computes formulas.
package xlsx

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"alcove/internal/document/officexml"
	"alcove/internal/document/xmlscan"
	"alcove/internal/sheet/cell"
)

// Workbook is a cell.Source.
type Workbook struct {
	*archive
	main       string // the part that lists the sheets
	sheets     []cell.Sheet
	sheetParts []string // "" for a sheet without cells, such as a chart
	date1904   bool
	formats    []cell.Format // by style index
	strings    []string
	layouts    map[int]cell.Layout

	recalculate   bool                 // the workbook asks for that on loading, so its stored results may be fillers or stale
	calculated    map[int]map[int]bool // by sheet, the columns in which a formula stores more than a filler
	roundsAsShown bool                 // each result is rounded to what its cell shows, which recalc does not do
	results       *results             // made for the first formula that is to be computed
}

// Open reads all of a workbook but its sheets. It keeps raw.
func Open(ctx context.Context, raw []byte) (*Workbook, error) {
	parts, err := openArchive(raw)
	if err != nil {
		return nil, explain(err)
	}
	links, err := parts.links(ctx, "")
	if err != nil {
		return nil, explain(err)
	}
	main := targetOf(links, "officeDocument", "xl/workbook.xml")
	switch {
	case strings.HasSuffix(officexml.PartKey(main), ".bin") || parts.has("xl/workbook.bin"):
		return nil, errors.New("binary .xlsb workbooks are not supported; save it as .xlsx")
	case !parts.has(main):
		return nil, errors.New("this zip file holds no workbook")
	}
	w := &Workbook{archive: parts, main: main, layouts: map[int]cell.Layout{}, calculated: map[int]map[int]bool{}}
	if err := w.load(ctx, main); err != nil {
		return nil, explain(err)
	}
	return w, nil
}

// explain calls an error damage unless it is a limit or a cancellation.
func explain(err error) error {
	if errors.Is(err, xmlscan.ErrLongToken) {
		return fmt.Errorf("%w: %w", cell.ErrTooLarge, err)
	}
	if errors.Is(err, cell.ErrTooLarge) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return fmt.Errorf("damaged: %w; repair it in a spreadsheet program or get a new copy", err)
}

// Sheets lists every sheet, hidden ones and charts included.
func (w *Workbook) Sheets() []cell.Sheet { return w.sheets }

// Layout gives the merged ranges and hidden rows that Rows found.
func (w *Workbook) Layout(sheet int) cell.Layout { return w.layouts[sheet] }

func (w *Workbook) load(ctx context.Context, main string) error {
	links, err := w.links(ctx, main)
	if err != nil {
		return err
	}
	if err := w.scan(ctx, main, smallPart, func(s *scanner) error { return w.readWorkbook(s, links) }); err != nil {
		return within(main, err)
	}
	if len(w.sheets) == 0 {
		return errors.New("it holds no sheets")
	}
	if name := targetOf(links, "styles", path.Dir(main)+"/styles.xml"); w.has(name) {
		if err := w.scan(ctx, name, maxStyles, w.readFormats); err != nil {
			return within(name, err)
		}
	}
	if name := targetOf(links, "sharedStrings", path.Dir(main)+"/sharedStrings.xml"); w.has(name) {
		return within(name, w.scan(ctx, name, cell.MaxUnpacked, w.readStrings))
	}
	return nil
}

func (w *Workbook) readWorkbook(s *scanner, links []link) error {
	byID := map[string]link{}
	for _, l := range links {
		byID[l.id] = l
	}
	return s.children(func() error {
		switch string(s.Name) {
		case "sheets":
			return s.each("sheet", func() error { return w.readSheetEntry(s, byID) })
		case "calcPr":
			w.recalculate = isTrue(s.Attribute("fullCalcOnLoad"))
			precise := s.Attribute("fullPrecision")
			w.roundsAsShown = len(precise) > 0 && !isTrue(precise)
		case "workbookPr":
			w.date1904 = isTrue(s.Attribute("date1904"))
		}
		return s.skip()
	})
}

func (w *Workbook) readSheetEntry(s *scanner, links map[string]link) error {
	name, id := string(unescape(s.Attribute("name"))), string(s.Attribute("id"))
	hidden := strings.HasSuffix(strings.ToLower(string(s.Attribute("state"))), "hidden")
	l, linked := links[id]
	// The macro modules of old workbooks are hidden sheets with no part.
	if !linked && (id != "" || !hidden) {
		return fmt.Errorf("nothing says where the sheet %q is", name)
	}
	if l.kind == "chartsheet" || l.kind == "dialogsheet" {
		l.target = ""
	}
	w.sheets, w.sheetParts = append(w.sheets, cell.Sheet{Name: name, Hidden: hidden}), append(w.sheetParts, l.target)
	return s.skip()
}

func (w *Workbook) readStrings(s *scanner) error {
	const header = 16 // what even an empty string costs
	var kept arena
	var scratch []byte
	for size := 0; size <= cell.MaxText; {
		text, ok := s.quickString()
		if !ok {
			more, err := s.child()
			if more && string(s.Name) != "si" {
				if err = s.skip(); err == nil {
					continue
				}
			} else if more {
				scratch, err = s.appendRich(scratch[:0])
			}
			if err != nil || !more {
				return within(fmt.Sprint("string ", len(w.strings)+1), err)
			}
			text = scratch
		}
		w.strings = append(w.strings, kept.keep(unescape(text)))
		size += header + len(text)
	}
	return errMuchText
}

var errMuchText = fmt.Errorf("%w: the text passes %d MB; split the workbook", cell.ErrTooLarge, cell.MaxText>>20)
