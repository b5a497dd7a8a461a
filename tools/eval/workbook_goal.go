package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// bookGoal is what a workbook must become.
type bookGoal struct {
	edited, solved string // with the changed cells, and with the new rows too
	// cells are the changed ones by SHEET!B2, with a pattern if more than the reference's value is right.
	cells map[string]*regexp.Regexp
	rows  []newRow
}

type newRow struct {
	sheet   string
	pattern *regexp.Regexp
}

var errNoWorkbook = errors.New("this is not a workbook of the project")

func editBook(content *string, edit func(*excelize.File) error) error {
	book, err := excelize.OpenReader(strings.NewReader(*content))
	if err != nil {
		return err
	}
	defer book.Close()
	if err := edit(book); err != nil {
		return err
	}
	packed, err := book.WriteToBuffer()
	*content = packed.String()
	return err
}

func (g *goal) setCell(args []string) (err error) {
	b := g.book
	if b == nil {
		return errNoWorkbook
	}
	sheet, at, _ := strings.Cut(args[0], "!")
	sheet = strings.Trim(sheet, "'")
	var pattern *regexp.Regexp
	if len(args) > 2 {
		pattern, err = wholly(args[2])
	}
	if b.cells == nil {
		b.cells = map[string]*regexp.Regexp{}
	}
	b.cells[sheet+"!"+at] = pattern
	set := func(book *excelize.File) error { return typeInto(book, sheet, at, args[1]) }
	return errors.Join(err, editBook(&b.edited, set), editBook(&b.solved, set))
}

func (g *goal) addRow(args []string) error {
	if g.book == nil {
		return errNoWorkbook
	}
	return editBook(&g.book.solved, func(book *excelize.File) error {
		sheet := args[0]
		old, err := book.GetRows(sheet)
		err = errors.Join(err, fillSheet(book, sheet, len(old)+1, args[1]))
		rows, problem := book.GetRows(sheet, rawValues)
		if err = errors.Join(err, problem); err != nil || len(rows) != len(old)+1 {
			return errors.Join(err, errors.New("cannot add this as one row"))
		}
		var row []cell
		for column, value := range rows[len(old)] {
			row = append(row, readCell(book, sheet, address(column, len(old)), value))
		}
		pattern, err := wholly(cmp.Or(optional(args, 2), regexp.QuoteMeta(rowText(row))))
		g.book.rows = append(g.book.rows, newRow{sheet, pattern})
		return err
	})
}

func (b *bookGoal) fault(content string) string {
	wanted, err := readBook(b.edited)
	got, problem := readBook(content)
	if err = errors.Join(err, problem); err != nil {
		return "cannot be read: " + err.Error()
	}
	if !slices.EqualFunc(wanted, got, func(a, b grid) bool { return a.name == b.name }) {
		return "has other sheets than before"
	}
	for i, sheet := range wanted {
		added := slices.DeleteFunc(slices.Clone(b.rows), func(row newRow) bool { return row.sheet != sheet.name })
		if fault := b.sheetFault(sheet, got[i].rows, added); fault != "" {
			return fault
		}
	}
	return ""
}

// sheetFault takes the new rows out in every possible way, and compares the rest.
func (b *bookGoal) sheetFault(wanted grid, got [][]cell, added []newRow) string {
	if len(added) == 0 {
		return b.cellFault(wanted, got)
	}
	fault := fmt.Sprintf("lacks a row %s in %s", added[0].pattern, wanted.name)
	for r := 1; r < len(got) && fault != ""; r++ {
		if !added[0].pattern.MatchString(rowText(got[r])) {
			continue
		}
		// It was inserted, or it filled an empty row.
		for _, rest := range [][][]cell{slices.Concat(got[:r], got[r+1:]), slices.Concat(got[:r], [][]cell{nil}, got[r+1:])} {
			if fault != "" {
				fault = b.sheetFault(wanted, rest, added[1:])
			}
		}
	}
	return fault
}

func (b *bookGoal) cellFault(wanted grid, got [][]cell) string {
	for r := range max(len(wanted.rows), len(got)) {
		wantedRow, gotRow := optional(wanted.rows, r), optional(got, r)
		for c := range max(len(wantedRow), len(gotRow)) {
			at, want, have := wanted.name+"!"+address(c, r), optional(wantedRow, c), optional(gotRow, c)
			if !b.accepts(at, want, have) {
				return fmt.Sprintf("has %s in %s, not %s", have, at, want)
			}
		}
	}
	return ""
}

func (b *bookGoal) accepts(at string, want, have cell) bool {
	switch pattern, changed := b.cells[at]; {
	case pattern != nil:
		return pattern.MatchString(have.value)
	case changed:
		return have.value == want.value && have.isText == want.isText
	case want.formula != "":
		return have.formula == want.formula || have.formula != "" && b.rows != nil
	}
	return have == want
}

func (c cell) String() string {
	switch {
	case c.formula != "":
		return "=" + c.formula
	case c.isText, c.value == "":
		return fmt.Sprintf("%q", c.value)
	}
	return c.value
}
