// Package markup reads the HTML tables and the XML Spreadsheet 2003 files that programs export as ".xls".
package markup

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sparse"
	"alcove/internal/workspace/text/charset"
)

// Source is a parsed document.
type Source struct {
	sheets  []*sheet
	untyped bool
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
	declaration  = regexp.MustCompile(`(?i)<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?([\w.:-]+)`)
	workbookRoot = regexp.MustCompile(`^(\s|<\?[^>]*>|<!--(?s:.*?)-->|<!DOCTYPE[^>]*>)*<(\w+:)?Workbook[\s>]`)
)

// headSize is how much of a file tells its kind.
const headSize = 4096

// Is reports whether a text starts like HTML or XML.
func Is(text []byte) bool { return markupStart.Match(text[:min(len(text), headSize)]) }

// Declared gives the encoding that a document names for itself, or "".
func Declared(raw []byte) string {
	found := declaration.FindSubmatch(raw[:min(len(raw), headSize)])
	if found == nil || !Is(raw) {
		return ""
	}
	// As in a browser, an unknown name is passed over, and so is UTF-16, in which it could not have been read.
	if _, name, _ := charset.Lookup(string(found[1])); !strings.HasPrefix(name, "utf-") {
		return name
	}
	return ""
}

// Open parses the whole of a decoded document.
func Open(text []byte) (*Source, error) {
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
	return slices.Clone(s.sheets[sheet].notes), s.sheets[sheet].grid.Rows(ctx, visit)
}
