package markup

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"alcove/internal/document/officexml"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sparse"
)

const maxXMLDepth = 64

// workbook reads XML Spreadsheet 2003. Elements count by their place, so that the Data of a
// comment or the Row of a pivot table is not taken for the sheet's.
type workbook struct {
	officexml.Scanner
	formats map[string]cell.Format // by style
}

func openXML(text []byte) (*Source, error) {
	w := workbook{Scanner: officexml.Scanner{Decoder: xml.NewDecoder(bytes.NewReader(text)), Check: checkDepth}, formats: map[string]cell.Format{}}
	w.Decoder.Entity = xml.HTMLEntity
	w.Decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	source := &Source{}
	err := w.children(func(xml.StartElement) error {
		return w.children(func(part xml.StartElement) error { return w.part(part, source) })
	})
	switch {
	case errors.Is(err, cell.ErrTooLarge):
		return nil, err
	case !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("the workbook is damaged: %w; export it again", err)
	case len(source.sheets) == 0:
		return nil, errors.New("it is an XML workbook with no worksheets")
	}
	return source, nil
}

func checkDepth(depth int) error {
	if depth > maxXMLDepth {
		return fmt.Errorf("%w: elements are nested more than %d deep", cell.ErrTooLarge, maxXMLDepth)
	}
	return nil
}

// children visits the children of the open element, up to the first error.
func (w *workbook) children(visit func(xml.StartElement) error) error {
	for child := range w.Children {
		if err := visit(child); err != nil {
			return err
		}
	}
	return w.Err
}

// each is children for those of one name.
func (w *workbook) each(name string, visit func(xml.StartElement) error) error {
	return w.children(func(child xml.StartElement) error {
		if child.Name.Local != name {
			return nil
		}
		return visit(child)
	})
}

func (w *workbook) part(element xml.StartElement, source *Source) error {
	switch element.Name.Local {
	case "Styles":
		return w.each("Style", w.style)
	case "Worksheet":
		s := worksheet{workbook: w, sheet: &sheet{}}
		if s.Name = officexml.Attr(element, "Name"); s.Name == "" {
			s.Name = fmt.Sprint("Sheet", len(source.sheets)+1)
		}
		source.sheets = append(source.sheets, s.sheet)
		return s.read()
	}
	return nil
}

// extent places a row, column or cell that would by default come at next. It covers first up to,
// but not including, end; the attribute named span counts the places after the first.
func extent(element xml.StartElement, span string, next int) (first, end int, err error) {
	count := func(name string, absent int) int {
		text := officexml.Attr(element, name)
		if text == "" {
			return absent
		}
		value, failure := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
		if failure != nil {
			err = fmt.Errorf("a %s has the %s %q", element.Name.Local, name, text)
		}
		return int(value)
	}
	first = count("Index", next+1) - 1
	end = first + 1 + count(span, 0)
	switch {
	case err != nil:
	case first < next:
		err = fmt.Errorf("%s %d comes after %d", element.Name.Local, first+1, next)
	case element.Name.Local == "Row":
		err = sparse.CheckSize(end, 1)
	default:
		err = sparse.CheckSize(1, end)
	}
	return first, end, err
}
