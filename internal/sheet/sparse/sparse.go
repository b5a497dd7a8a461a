// Package sparse gathers cells that a format gives one by one, in any order, and hands them out as rows.
package sparse

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"alcove/internal/sheet/cell"
)

// Grid is the filled cells of a sheet. The zero value is empty.
type Grid struct {
	cells         []placed
	rows, columns int
	bytes         int
	unordered     bool
}

type placed struct {
	row, column int32
	value       cell.Cell
}

func byPosition(a, b placed) int {
	return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.column, b.column))
}

// Put sets a cell, counting from 0; the last value put in a place stays. Empty values are dropped.
func (g *Grid) Put(row, column int, value cell.Cell) error {
	if value.Text == "" {
		return nil
	}
	g.rows, g.columns = max(g.rows, row+1), max(g.columns, column+1)
	if err := CheckSize(g.rows, g.columns); err != nil {
		return err
	}
	// Many cells can share one long string, so a small file can stand for a great deal of text.
	if g.bytes += len(value.Text); g.bytes > cell.MaxText {
		return fmt.Errorf("%w: a sheet may hold %d MB of text; split it", cell.ErrTooLarge, cell.MaxText>>20)
	}
	next := placed{int32(row), int32(column), value}
	if last := len(g.cells) - 1; last >= 0 && byPosition(g.cells[last], next) > 0 {
		g.unordered = true
	}
	g.cells = append(g.cells, next)
	return nil
}

// CheckSize refuses a sheet beyond the shared limits.
func CheckSize(rows, columns int) error {
	if rows > cell.MaxRows || columns > cell.MaxColumns {
		return fmt.Errorf("%w: a sheet may have %d rows and %d columns; split it", cell.ErrTooLarge, cell.MaxRows, cell.MaxColumns)
	}
	return cell.CheckSize(rows, columns)
}

// Len is the number of values put.
func (g *Grid) Len() int { return len(g.cells) }

// Rows visits the rows that hold anything, from the top.
func (g *Grid) Rows(ctx context.Context, visit func(row int, cells []cell.Cell) error) error {
	if g.unordered {
		slices.SortStableFunc(g.cells, byPosition)
		g.unordered = false
	}
	var cells []cell.Cell
	for i, next := range g.cells {
		for len(cells) <= int(next.column) {
			cells = append(cells, cell.Cell{})
		}
		cells[next.column] = next.value
		if i+1 < len(g.cells) && g.cells[i+1].row == next.row {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := visit(int(next.row), cells); err != nil {
			return err
		}
		cells = cells[:0]
	}
	return nil
}
