package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"alcove/internal/document/documenttest"
)

var (
	rawValues   = excelize.Options{RawCellValue: true}
	decimal     = regexp.MustCompile(`^-?\d+(?:\.\d+)?(?:[eE][-+]\d+)?$`)
	formulaCell = regexp.MustCompile(`<c r="(\w+)"( s="\d+")?[^>]*>(<f>[^<]*</f>)(?:<v>[^<]*</v>)?</c>`)
	dateFormat  = regexp.MustCompile(`(?i)yy|dd|mmm`)
)

// sheetText is a sheet as CSV.
type sheetText struct{ name, rows string }

func writeBook(sheets []sheetText) (string, error) {
	book := excelize.NewFile()
	defer book.Close()
	err := book.SetSheetName("Sheet1", sheets[0].name)
	for _, sheet := range sheets {
		_, problem := book.NewSheet(sheet.name)
		err = errors.Join(err, problem, fillSheet(book, sheet.name, 1, sheet.rows))
	}
	packed, problem := book.WriteToBuffer()
	if err = errors.Join(err, problem); err != nil {
		return "", err
	}
	// Excel saves the value of each formula, and excelize does not.
	parts, err := unzip(packed.String())
	for i, sheet := range sheets {
		part := fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)
		parts[part] = formulaCell.ReplaceAllStringFunc(parts[part], func(markup string) string {
			found := formulaCell.FindStringSubmatch(markup)
			value, problem := book.CalcCellValue(sheet.name, found[1], rawValues)
			if err = errors.Join(err, problem); !decimal.MatchString(value) {
				found[2] += ` t="str"`
			}
			return fmt.Sprintf(`<c r="%s"%s>%s<v>%s</v></c>`, found[1], found[2], found[3], html.EscapeString(value))
		})
	}
	return string(documenttest.Zip(parts)), err
}

func fillSheet(book *excelize.File, sheet string, firstRow int, content string) error {
	reader := csv.NewReader(strings.NewReader(content))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	for i, row := range rows {
		for column, text := range row {
			if text != "" {
				err = errors.Join(err, typeInto(book, sheet, address(column, firstRow-1+i), text))
			}
		}
	}
	return err
}

// address counts from zero.
func address(column, row int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, row+1) // a bad one is refused where it is used
	return name
}

// typeInto stores what a spreadsheet would if text were typed.
func typeInto(book *excelize.File, sheet, at, text string) error {
	if formula, isFormula := strings.CutPrefix(text, "="); isFormula {
		return book.SetCellFormula(sheet, at, formula)
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && decimal.MatchString(text) {
		return book.SetCellValue(sheet, at, number)
	}
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		return book.SetCellValue(sheet, at, date)
	}
	return book.SetCellValue(sheet, at, strings.TrimPrefix(text, "'"))
}

type cell struct {
	value, formula string
	isText         bool
}

// grid is a sheet's cells. No row ends in an empty cell, and the last row is not empty.
type grid struct {
	name string
	rows [][]cell
}

func readBook(content string) (sheets []grid, err error) {
	book, err := excelize.OpenReader(strings.NewReader(content))
	if err != nil {
		return nil, err
	}
	defer book.Close()
	for _, name := range book.GetSheetList() {
		rows, problem := book.GetRows(name, rawValues)
		sheet := grid{name: name}
		for r, values := range rows {
			var row []cell
			for c, value := range values {
				row = append(row, readCell(book, name, address(c, r), value))
			}
			sheet.rows = append(sheet.rows, row)
		}
		sheets, err = append(sheets, sheet), errors.Join(err, problem)
	}
	return sheets, err
}

// readCell ignores errors, because GetRows has read the same cell.
func readCell(book *excelize.File, sheet, at, value string) cell {
	formula, _ := book.GetCellFormula(sheet, at)
	if formula != "" {
		if computed, err := book.CalcCellValue(sheet, at, rawValues); err == nil {
			value = computed
		}
	}
	kind, _ := book.GetCellType(sheet, at)
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || kind == excelize.CellTypeSharedString || kind == excelize.CellTypeInlineString {
		return cell{value, formula, value != ""}
	}
	id, _ := book.GetCellStyle(sheet, at)
	if style, err := book.GetStyle(id); err == nil && isDate(style) {
		date, _ := excelize.ExcelDateToTime(number, false)
		return cell{value: strings.TrimSuffix(date.Format(time.DateTime), " 00:00:00"), formula: formula}
	}
	return cell{value: strconv.FormatFloat(number, 'g', 14, 64), formula: formula}
}

func isDate(style *excelize.Style) bool {
	if style.CustomNumFmt != nil {
		return dateFormat.MatchString(*style.CustomNumFmt)
	}
	return slices.Contains([]int{14, 15, 16, 17, 22}, style.NumFmt)
}

func rowText(row []cell) string {
	values := make([]string, len(row))
	for i, one := range row {
		if values[i] = one.value; strings.ContainsAny(one.value, ",\"\n") {
			values[i] = `"` + strings.ReplaceAll(one.value, `"`, `""`) + `"`
		}
	}
	return strings.TrimRight(strings.Join(values, ","), ",")
}

func bookText(sheets []grid) string {
	var text strings.Builder
	for _, sheet := range sheets {
		for _, row := range sheet.rows {
			text.WriteString(rowText(row) + "\n")
		}
	}
	return text.String()
}
