package sqlservice

import (
	"strconv"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/shown"
)

// shownRows gives a result's Page.Shown.
func shownRows(rows [][]cell.Cell) [][]string {
	all := make([][]string, len(rows))
	for i, row := range rows {
		for j, one := range row {
			if one.Code == 0 {
				continue
			}
			// Only numbers and dates have a format, but in a column of texts they have become texts.
			one.Kind = cell.Date
			if _, err := strconv.ParseFloat(one.Text, 64); err == nil {
				one.Kind = cell.Number
			}
			if text := shown.Text(one); text != one.Text {
				if all[i] == nil {
					all[i] = make([]string, len(row))
				}
				all[i][j] = text
			}
		}
	}
	return all
}
