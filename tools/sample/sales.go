package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/xuri/excelize/v2"
)

var products = []struct {
	name        string
	price       float64
	least, most int // sold in a week
}{
	{"Sourdough", 6.5, 210, 290},
	{"Croissants", 3.5, 480, 640},
	{"Baguettes", 3, 260, 350},
	{"Birthday cakes", 45, 5, 14},
}

// sales is a workbook as people keep one, with a title above the table, formulas, and a total below it.
func sales() ([]byte, error) {
	const sheet, weeks, firstRow = "Sales", 13, 4
	book := excelize.NewFile()
	failures := []error{book.SetSheetName("Sheet1", sheet)}
	style := func(bold bool, format string) int {
		id, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: bold, Family: "Calibri", Size: 11}, CustomNumFmt: &format})
		failures = append(failures, err)
		return id
	}
	heading, day, money, total := style(true, "General"), style(false, "yyyy-mm-dd"), style(false, `"$"#,##0.00`), style(true, `"$"#,##0.00`)
	headings := func(names ...string) (row []any) {
		for _, name := range names {
			row = append(row, excelize.Cell{StyleID: heading, Value: name})
		}
		return row
	}

	rows := [][]any{headings("Corner Bakery: sales in the first quarter"), nil, headings("Week ending", "Product", "Quantity", "Price", "Amount")}
	random, sum := rand.New(rand.NewPCG(1, 0)), 0.0
	for week := range weeks {
		for _, product := range products {
			sold, row := product.least+random.IntN(product.most-product.least), len(rows)+1
			amount := float64(sold) * product.price
			sum += amount
			rows = append(rows, []any{
				excelize.Cell{StyleID: day, Value: time.Date(2026, time.January, 3+7*week, 0, 0, 0, 0, time.UTC)},
				product.name, sold, excelize.Cell{StyleID: money, Value: product.price},
				excelize.Cell{StyleID: money, Formula: fmt.Sprintf("C%d*D%[1]d", row), Value: amount},
			})
		}
	}
	rows = append(rows, append(headings("Total"), nil, nil, nil,
		excelize.Cell{StyleID: total, Formula: fmt.Sprintf("SUM(E%d:E%d)", firstRow, len(rows)), Value: sum}))

	// Only the stream writer stores a formula together with its number.
	stream, err := book.NewStreamWriter(sheet)
	if err != nil {
		return nil, err
	}
	failures = append(failures, stream.SetColWidth(1, 5, 15))
	for i, row := range rows {
		failures = append(failures, stream.SetRow(fmt.Sprint("A", i+1), row))
	}
	failures = append(failures, stream.Flush())
	file, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return file.Bytes(), errors.Join(failures...)
}
