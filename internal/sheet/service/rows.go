package service

import "alcove/internal/sheet/sheetapi"

// rows masks a page of a grid. A secret's display and its formula would give it away, so they go with it.
func (c covering) rows(rows *sheetapi.Rows) {
	page := &rows.Page
	masked := mapped(page.Rows, func(row []string) []string { return mapped(row, c.cell) })
	for _, details := range [][][]string{page.Shown, page.Formulas} {
		for i, row := range details {
			for j, text := range row {
				switch {
				case text == "":
				case j < len(masked[i]) && masked[i][j] != page.Rows[i][j]:
					row[j] = masked[i][j]
				default:
					row[j] = c.sentence(text)
				}
			}
		}
	}
	page.Rows, rows.Headings = masked, mapped(rows.Headings, c.cell)
}
