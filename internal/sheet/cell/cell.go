// Package cell is what all spreadsheet readers share: values, number formats, limits and the Source interface.
package cell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"alcove/internal/workspace/text/charset"
)

// Kind is the type of a value.
type Kind uint8

// The kinds of value. Date covers dates, times of day and durations.
const (
	Empty Kind = iota
	Text
	Number
	Date
	Bool
	Error
)

// Cell is a value, not its display: 1234.5678, 00501, 2024-01-01 12:00:00, 36:00, TRUE, #DIV/0!.
type Cell struct {
	Kind Kind
	// Code is the number format of a number or a date, with which package shown gives its display.
	Code Code
	Text string
}

// Uncalculated stands for a formula whose value the file lacks, so that it passes neither for 0 nor for a blank.
var Uncalculated = Cell{Kind: Error, Text: "#UNCALCULATED"}

// UncalculatedNote names such cells, and says how they get their values.
func UncalculatedNote(cells List) string {
	return fmt.Sprintf("The file holds no reliable value for some formulas, and they could not be computed. They read as %s: %s. "+
		"Recalculate and save the workbook in a spreadsheet program.", Uncalculated.Text, cells)
}

// Boolean gives TRUE or FALSE.
func Boolean(value bool) Cell {
	if value {
		return Cell{Kind: Bool, Text: "TRUE"}
	}
	return Cell{Kind: Bool, Text: "FALSE"}
}

// Sheet names one sheet of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
}

// Source is an open workbook or table. It is not safe for concurrent use.
type Source interface {
	Sheets() []Sheet
	// Rows visits a sheet's rows in ascending order from 0. Rows may be skipped and ragged. The slice is reused,
	// but its strings may be kept. A merged range has its value in its first cell only. Notes tell the user what
	// could not be read as a value.
	Rows(ctx context.Context, sheet int, visit func(row int, cells []Cell) error) (notes []string, err error)
}

// Range is a rectangle of cells, counted from 0. Its last row and column belong to it.
type Range struct{ FirstRow, FirstColumn, LastRow, LastColumn int }

// Layout is what changes the meaning of a sheet's cells without being a value.
type Layout struct {
	Merged     []Range
	HiddenRows []int // from 0, ascending: hidden by hand, by a filter or in a folded group
	// Records says that the first row has the names, and that every other is data: there are no titles, notes or totals.
	Records bool
}

// maxMerged bounds the memory of a layout.
const maxMerged = 4 * MaxRows

// Merge adds a range, unless it is a single cell.
func (l *Layout) Merge(r Range) error {
	if len(l.Merged) == maxMerged {
		return fmt.Errorf("%w: a sheet may have %d merged ranges; split it", ErrTooLarge, maxMerged)
	}
	r = Range{min(r.FirstRow, r.LastRow), min(r.FirstColumn, r.LastColumn), max(r.FirstRow, r.LastRow), max(r.FirstColumn, r.LastColumn)}
	if r.FirstRow < r.LastRow || r.FirstColumn < r.LastColumn {
		l.Merged = append(l.Merged, r)
	}
	return nil
}

// Hide adds a row to the hidden ones.
func (l *Layout) Hide(row int) {
	if at, known := slices.BinarySearch(l.HiddenRows, row); !known {
		l.HiddenRows = slices.Insert(l.HiddenRows, at, row)
	}
}

// LayoutOf gives the layout that the latest call of Rows found in a sheet. A format that has none gives the zero value.
func LayoutOf(source Source, sheet int) Layout {
	if source, ok := source.(interface{ Layout(sheet int) Layout }); ok {
		return source.Layout(sheet)
	}
	return Layout{}
}

// LossOf tells of the bytes of a text file that did not decode. It is nil if there are none.
func LossOf(source Source) *charset.Loss {
	if source, ok := source.(interface{ Loss() *charset.Loss }); ok {
		return source.Loss()
	}
	return nil
}

// The limits of every reader.
const (
	MaxRows     = 1 << 20    // of a workbook's sheet, as in Excel
	MaxColumns  = 1 << 14    // as in Excel
	MaxCells    = 30_000_000 // in the rectangle from A1 to a sheet's last value
	MaxText     = 400 << 20  // bytes in a sheet's values, or in a workbook's shared strings
	MaxUnpacked = 1 << 30    // bytes in one part of a workbook
)

var (
	// ErrPassword marks a workbook that needs a password, or another one than was given.
	ErrPassword = errors.New("password-protected")
	// ErrTooLarge marks a refusal for size.
	ErrTooLarge = errors.New("too large")
)

// CheckSize refuses a rectangle of more than MaxCells.
func CheckSize(rows, columns int) error {
	if int64(rows)*int64(columns) <= MaxCells {
		return nil
	}
	return fmt.Errorf("%w: the values reach %s, and the limit is %d million cells; delete stray values or split the sheet",
		ErrTooLarge, Name(rows-1, columns-1), MaxCells/1_000_000)
}

// ColumnName gives A for 0 and AA for 26.
func ColumnName(column int) string {
	letter := string(rune('A' + column%26))
	if column < 26 {
		return letter
	}
	return ColumnName(column/26-1) + letter
}

// Name gives A1 for row 0 and column 0.
func Name(row, column int) string { return ColumnName(column) + strconv.Itoa(row+1) }

// Trim drops the cells after a row's last value.
func Trim(cells []Cell) []Cell {
	for len(cells) > 0 && cells[len(cells)-1].Text == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
