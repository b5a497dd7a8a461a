package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// bindSheets replaces the files called BOOK.xlsx/SHEET, which hold CSV, with real workbooks. Sheets keep the order of names.
func (f files) bindSheets(names []string) error {
	books := map[string]*excelize.File{}
	for _, name := range names {
		stem, sheet, isSheet := strings.Cut(name, ".xlsx/")
		if !isSheet {
			continue
		}
		var err error
		if books[stem] == nil {
			books[stem] = excelize.NewFile()
			err = books[stem].SetSheetName("Sheet1", sheet)
		} else {
			_, err = books[stem].NewSheet(sheet)
		}
		if err = errors.Join(err, fillSheet(books[stem], sheet, f[name])); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		delete(f, name)
	}
	for stem, book := range books {
		packed, err := book.WriteToBuffer()
		if err = errors.Join(err, book.Close()); err != nil {
			return err
		}
		f[stem+".xlsx"] = packed.String()
	}
	return nil
}

func fillSheet(book *excelize.File, sheet, content string) error {
	rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	for i, row := range rows {
		values := make([]any, len(row))
		for column, text := range row {
			values[column] = typed(text)
		}
		err = errors.Join(err, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &values))
	}
	return err
}

// typed makes numbers and dates what a spreadsheet would store.
func typed(text string) any {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number
	}
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		return date
	}
	return text
}
