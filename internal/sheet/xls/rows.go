package xls

import (
	"context"
	"fmt"
	"math"
	"slices"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sparse"
)

// Rows visits a sheet once all of it has been read, since cells may be stored in any order.
func (s *Source) Rows(ctx context.Context, sheet int, visit func(row int, cells []cell.Cell) error) ([]string, error) {
	if sheet < 0 || sheet >= len(s.sheets) {
		return nil, fmt.Errorf("there is no sheet %d: the workbook has %d", sheet+1, len(s.sheets))
	}
	at, _ := slices.BinarySearch(s.bounds, s.starts[sheet])
	reader := sheetReader{book: s}
	if err := reader.read(s.stream[s.bounds[at]:s.bounds[at+1]]); err != nil {
		return nil, err
	}
	s.layouts[sheet] = reader.layout
	notes, err := reader.settleFormulas()
	if err != nil {
		return nil, err
	}
	return notes, reader.grid.Rows(ctx, visit)
}

type sheetReader struct {
	book        *Source
	grid        sparse.Grid
	layout      cell.Layout
	row, column int
	awaitsText  bool // the last cell is a formula whose result is in a STRING record
	formulas    formulas
}

func (s *sheetReader) read(stream []byte) error {
	// Embedded charts nest between their own BOF and EOF, and hold cell records too.
	for depth := 0; ; {
		r, rest, err := cutRecord(stream)
		stream = rest
		switch {
		case err != nil:
			return err
		case r.id == idBOF:
			depth++
		case depth == 0:
			return damaged("the sheet is not where the workbook says")
		case r.id == idEOF:
			if depth--; depth == 0 {
				return s.checkNoTextAwaited()
			}
		case depth == 1:
			if err := s.readRecord(&r); err != nil {
				return err
			}
			if r.short {
				return damaged("a cell in row %d is cut short", s.row+1)
			}
		}
	}
}

func (s *sheetReader) checkNoTextAwaited() error {
	if s.awaitsText {
		return damaged("the result of the formula in %s is missing", s.place())
	}
	return nil
}

func (s *sheetReader) readRecord(r *record) error {
	switch r.id {
	case idUncalced:
		s.formulas.stale = true
	case idRow:
		s.readRow(r)
	case idMergeCells:
		return s.readMerged(r)
	case idString:
		if s.awaitsText {
			s.awaitsText = false
			return s.put(cell.Text, s.book.text(r, r.u16()))
		}
	case idNumber, idRK, idMulRK, idLabel, idRString, idLabelSST, idBoolErr, idFormula:
		if err := s.checkNoTextAwaited(); err != nil {
			return err
		}
		s.row, s.column = r.u16(), r.u16()
		return s.readCell(r)
	}
	return nil
}

func (s *sheetReader) readRow(r *record) {
	const beforeFlags, zeroHeight = 10, 0x20
	row := r.u16()
	r.skip(beforeFlags)
	if r.u16()&zeroHeight != 0 {
		s.layout.Hide(row)
	}
}

func (s *sheetReader) readMerged(r *record) error {
	for count := r.u16(); count > 0 && !r.short; count-- {
		if err := s.layout.Merge(cell.Range{FirstRow: r.u16(), LastRow: r.u16(), FirstColumn: r.u16(), LastColumn: r.u16()}); err != nil {
			return err
		}
	}
	return nil
}

func (s *sheetReader) readCell(r *record) error {
	if r.id == idMulRK {
		return s.readNumberRun(r)
	}
	style := r.u16()
	switch r.id {
	case idNumber:
		return s.putNumber(math.Float64frombits(r.u64()), style)
	case idRK:
		return s.putNumber(unpackRK(r.u32()), style)
	case idLabelSST:
		index := int(r.u32())
		if index >= len(s.book.shared) {
			return damaged("the text in %s is missing", s.place())
		}
		return s.put(cell.Text, s.book.shared[index])
	case idBoolErr:
		return s.putBoolOrError(r.u8(), r.u8() != 0)
	case idFormula:
		result := r.u64()
		s.formulas.note(s.row, s.column, result, r)
		return s.putFormulaResult(result, style)
	default:
		return s.put(cell.Text, s.book.text(r, r.u16()))
	}
}

// readNumberRun reads pairs of style and number, which are followed by the last column.
func (s *sheetReader) readNumberRun(r *record) error {
	const pairSize = 6
	for ; len(r.data) > pairSize; s.column++ {
		style := r.u16()
		if err := s.putNumber(unpackRK(r.u32()), style); err != nil {
			return err
		}
	}
	if r.u16() != s.column-1 {
		return damaged("numbers are missing from row %d", s.row+1)
	}
	return nil
}

// unpackRK reads 30 bits that are an integer or the top of a float, perhaps in hundredths.
func unpackRK(rk uint32) float64 {
	const hundredths, integer = 1, 2
	value := math.Float64frombits(uint64(rk&^3) << 32)
	if rk&integer != 0 {
		value = float64(int32(rk) >> 2)
	}
	if rk&hundredths != 0 {
		value /= 100
	}
	return value
}

// putFormulaResult reads a stored result: a float, or a NaN whose low bytes say what else.
func (s *sheetReader) putFormulaResult(bits uint64, style int) error {
	if bits>>48 != 0xFFFF {
		return s.putNumber(math.Float64frombits(bits), style)
	}
	const text, boolean, failure, emptyText = 0, 1, 2, 3
	switch kind := uint8(bits); kind {
	case text:
		s.awaitsText = true
	case boolean, failure:
		return s.putBoolOrError(int(uint8(bits>>16)), kind == failure)
	case emptyText:
	default:
		return damaged("the result of the formula in %s cannot be read", s.place())
	}
	return nil
}

var errorNames = map[int]string{
	0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!",
	0x1D: "#NAME?", 0x24: "#NUM!", 0x2A: "#N/A", 0x2B: "#GETTING_DATA",
}

func (s *sheetReader) putBoolOrError(value int, isError bool) error {
	switch {
	case isError && errorNames[value] == "":
		return damaged("%s holds an unknown error value", s.place())
	case isError:
		return s.put(cell.Error, errorNames[value])
	default:
		return s.grid.Put(s.row, s.column, cell.Boolean(value != 0))
	}
}

func (s *sheetReader) putNumber(value float64, style int) error {
	var format cell.Format
	if style < len(s.book.styles) {
		format = s.book.formats[s.book.styles[style]]
	}
	return s.grid.Put(s.row, s.column, format.Number(value, s.book.date1904))
}

func (s *sheetReader) place() string { return cell.Name(s.row, s.column) }

func (s *sheetReader) put(kind cell.Kind, text string) error {
	return s.grid.Put(s.row, s.column, cell.Cell{Kind: kind, Text: text})
}
