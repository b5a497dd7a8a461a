package sheetservice

import (
	"context"
	"encoding/binary"
	"strings"

	"alcove/internal/sheet/cell"
)

// grid holds a sheet for paging. A row is one string, of each cell's kind, length and text: that takes a third
// of the memory of cells, and leaves the collector one pointer to follow.
type grid struct {
	packed      []string
	width, size int
	notes       []string
}

const stringHeader = 16

func readGrid(ctx context.Context, source cell.Source, sheet int) (_ *grid, err error) {
	g := &grid{}
	var buffer []byte
	plain, _ := source.(interface{ Untyped() bool })
	untyped := plain != nil && plain.Untyped()
	g.notes, err = source.Rows(ctx, sheet, func(row int, cells []cell.Cell) error {
		if cells = cell.Trim(cells); len(cells) == 0 {
			return nil
		}
		g.width = max(g.width, len(cells))
		if err := cell.CheckSize(row+1, g.width); err != nil {
			return err
		}
		buffer = buffer[:0]
		for _, one := range cells {
			if untyped && looksNumeric(one.Text) {
				one.Kind = cell.Number
			}
			buffer = append(binary.AppendUvarint(append(buffer, byte(one.Kind)), uint64(len(one.Text))), one.Text...)
		}
		for len(g.packed) < row {
			g.packed = append(g.packed, "")
		}
		g.packed, g.size = append(g.packed, string(buffer)), g.size+len(buffer)
		return nil
	})
	g.size += stringHeader * cap(g.packed)
	return g, err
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
		rows = append(rows, unpack([]byte(g.packed[at])))
	}
	return rows
}

func unpack(row []byte) (cells []cell.Cell) {
	for len(row) > 0 {
		length, used := binary.Uvarint(row[1:])
		rest := row[1+used:]
		cells, row = append(cells, cell.Cell{Kind: cell.Kind(row[0]), Text: string(rest[:length])}), rest[length:]
	}
	return cells
}
