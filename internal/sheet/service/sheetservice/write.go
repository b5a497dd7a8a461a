package sheetservice

import (
	"context"
	"regexp"

	"alcove/internal/platform/xslices"
	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
)

// plainNumber leaves out 1.200, which is over a thousand in much of the world.
var plainNumber = regexp.MustCompile(`^-?\d+(\.\d\d?)?$`)

// write stores plain numbers as numbers, and all else as text that is never a formula.
func write(_ context.Context, grid sheetapi.Grid) ([]byte, error) {
	rows := xslices.Map(grid.Rows, func(row []string) []cell.Cell { return xslices.Map(row, cellOf) })
	if grid.Format == sheetapi.FormatXLSX {
		return sheet.WriteXLSX(rows)
	}
	return sheet.WriteCSV(rows, sheet.CSVOptions{}), nil
}

func cellOf(text string) cell.Cell {
	switch {
	case text == "":
		return cell.Cell{}
	case plainNumber.MatchString(text):
		return cell.Cell{Kind: cell.Number, Text: text}
	}
	return cell.Cell{Kind: cell.Text, Text: text}
}
