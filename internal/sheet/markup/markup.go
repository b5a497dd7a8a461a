// Package markup reads the HTML tables and the XML Spreadsheet 2003 files that programs export as ".xls".
package markup

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sparse"
)

// Source is a parsed document.
type Source struct {
	sheets  []*sheet
	untyped bool
	notes   []string
}

type sheet struct {
	cell.Sheet
	grid   sparse.Grid
	layout cell.Layout
	notes  []string
}

var (
	// Only known tags count, since some CSV files have headers like <TICKER>,<DATE>.
	markupStart = regexp.MustCompile(
		`(?i)^\s*<(\?xml|!doctype|!--|(html|head|body|meta|style|link|script|title|table|div|span|form|center|font|p|b|br|h\d|(\w+:)?workbook)[\s/>])|^\s*<(?s:.*)<table[\s>]`)
	workbookRoot = regexp.MustCompile(`^(\s|<\?[^>]*>|<!--(?s:.*?)-->|<!DOCTYPE[^>]*>)*<(\w+:)?Workbook[\s>]`)
)

// headSize is how much of a file tells its kind.
const headSize = 4096

// Is reports whether raw starts like HTML or XML.
func Is(raw []byte) bool {
	head, err := withoutBOM(raw[:min(len(raw), headSize)])
	return err == nil && markupStart.Match(head)
}

// withoutBOM turns text with a byte order mark into UTF-8 and leaves any other as it is.
func withoutBOM(raw []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), raw)
	return text, err
}

// Open parses the whole document.
func Open(raw []byte) (*Source, error) {
	if len(raw) > cell.MaxText {
		return nil, fmt.Errorf("%w: the limit for HTML and XML is %d MB; save it as .xlsx", cell.ErrTooLarge, cell.MaxText>>20)
	}
	text, err := withoutBOM(raw)
	if err != nil {
		return nil, err
	}
	if workbookRoot.Match(text[:min(len(text), headSize)]) {
		return openXML(bytes.TrimSpace(text))
	}
	return openHTML(text)
}

// Sheets lists the worksheets or the outer tables.
func (s *Source) Sheets() []cell.Sheet {
	sheets := make([]cell.Sheet, len(s.sheets))
	for i, sheet := range s.sheets {
		sheets[i] = sheet.Sheet
	}
	return sheets
}

// Untyped is true for HTML, whose cells are all text, whatever they spell.
func (s *Source) Untyped() bool { return s.untyped }

// Layout gives a sheet's merged ranges and hidden rows.
func (s *Source) Layout(sheet int) cell.Layout {
	if sheet < 0 || sheet >= len(s.sheets) {
		return cell.Layout{}
	}
	return s.sheets[sheet].layout
}

// Rows visits the rows that hold anything.
func (s *Source) Rows(ctx context.Context, sheet int, visit func(row int, cells []cell.Cell) error) ([]string, error) {
	if sheet < 0 || sheet >= len(s.sheets) {
		return nil, fmt.Errorf("there is no sheet %d: the workbook has %d", sheet+1, len(s.sheets))
	}
	return slices.Concat(s.notes, s.sheets[sheet].notes), s.sheets[sheet].grid.Rows(ctx, visit)
}
