package sheetservice

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"alcove/internal/platform/pace"
	"alcove/internal/sheet/cell"
)

// grid holds a sheet for paging. A row is one string, of each cell's kind, format, length and text: that takes a third
// of the memory of cells, and leaves the collector one pointer to follow.
type grid struct {
	packed        []string
	width, size   int
	notes         []string
	layout        cell.Layout
	formulas      []cell.Formula
	knowsFormulas bool
}

const stringHeader, formulaSize = 16, 80

func isUntyped(source cell.Source) bool {
	plain, _ := source.(interface{ Untyped() bool })
	return plain != nil && plain.Untyped()
}

func readGrid(ctx context.Context, source cell.Source, sheet int) (_ *grid, err error) {
	g, untyped := &grid{}, isUntyped(source)
	var buffer []byte
	add := func(row int, cells []cell.Cell) error {
		if cells = cell.Trim(cells); len(cells) == 0 {
			return nil
		}
		if err := g.reach(row, len(cells)-1); err != nil {
			return err
		}
		buffer = buffer[:0]
		for _, one := range cells {
			if untyped && looksNumeric(one.Text) {
				one.Kind = cell.Number
			}
			buffer = binary.AppendUvarint(append(buffer, byte(one.Kind)), uint64(one.Code))
			buffer = append(binary.AppendUvarint(buffer, uint64(len(one.Text))), one.Text...)
		}
		g.packed[row], g.size = string(buffer), g.size+len(buffer)
		return nil
	}
	if book, ok := source.(cell.FormulaSource); ok {
		g.knowsFormulas = true
		g.formulas, g.notes, err = book.RowsAndFormulas(ctx, sheet, add)
	} else {
		g.notes, err = source.Rows(ctx, sheet, add)
	}
	if err != nil {
		return nil, err
	}
	// A formula that gives no text is a part of the sheet too.
	for _, f := range g.formulas {
		if err := g.reach(f.FirstRow, f.FirstColumn); err != nil {
			return nil, err
		}
		g.size += formulaSize + len(f.Text)
	}
	g.layout, g.size = cell.LayoutOf(source, sheet), g.size+stringHeader*cap(g.packed)
	return g, nil
}

// reach makes the grid large enough for a cell.
func (g *grid) reach(row, column int) error {
	for g.width = max(g.width, column+1); len(g.packed) <= row; {
		g.packed = append(g.packed, "")
	}
	return cell.CheckSize(len(g.packed), g.width)
}

// looksNumeric only decides how the grid aligns a cell of a text file, so it need not know the decimal mark.
func looksNumeric(text string) bool {
	text = strings.TrimPrefix(text, "-")
	for _, b := range []byte(text) {
		if (b < '0' || b > '9') && b != '.' && b != ',' {
			return false
		}
	}
	return strings.Trim(text, ".,") != ""
}

// slice gives those of count rows from start that the sheet has.
func (g *grid) slice(start, count int) (rows [][]cell.Cell) {
	for at := start; at < len(g.packed) && at-start < count; at++ {
		rows = append(rows, unpack(nil, g.packed[at]))
	}
	return rows
}

func unpack(cells []cell.Cell, row string) []cell.Cell {
	for row != "" {
		code, rest := cutNumber(row[1:])
		length, rest := cutNumber(rest)
		cells, row = append(cells, cell.Cell{Kind: cell.Kind(row[0]), Code: cell.Code(code), Text: rest[:length]}), rest[length:]
	}
	return cells
}

func cutNumber(packed string) (number uint32, rest string) {
	for i := 0; ; i++ {
		if number |= uint32(packed[i]&0x7f) << (7 * i); packed[i] < 0x80 {
			return number, packed[i+1:]
		}
	}
}

// gridSource serves a workbook from its grids, so that describing it and paging through it unpack the file only once.
type gridSource struct{ *book }

func (s gridSource) Sheets() []cell.Sheet { return s.source.Sheets() }

func (s gridSource) Layout(sheet int) cell.Layout {
	if g := s.grids[sheet]; g != nil {
		return g.layout
	}
	return cell.Layout{}
}

func (s gridSource) Rows(ctx context.Context, sheet int, visit func(int, []cell.Cell) error) ([]string, error) {
	g, err := s.grid(ctx, sheet)
	if err != nil {
		return nil, err
	}
	var pacer pace.Pacer
	var cells []cell.Cell
	for row, packed := range g.packed {
		if packed == "" {
			continue
		}
		if err := pacer.Step(ctx); err != nil {
			return nil, err
		}
		cells = unpack(cells[:0], packed)
		if err := visit(row, cells); err != nil {
			return nil, err
		}
	}
	return slices.Clip(g.notes), nil
}
