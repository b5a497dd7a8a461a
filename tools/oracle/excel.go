package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

type place struct {
	sheet       string
	row, column int
}

func (p place) address() string {
	address, _ := excelize.CoordinatesToCellName(p.column, p.row)
	return address
}

// A cell is what LibreOffice sees in one, once it has recalculated the workbook.
type cell struct{ kind, value, formula string }

// volatile finds the formulas whose results differ between two openings.
var volatile = regexp.MustCompile(`\b(NOW|TODAY|RAND|RANDBETWEEN|CELL|INFO)\(`)

// excelTrials changes numbers that are no formulas, and appends and inserts a row.
func excelTrials(original string, places int, random *rand.Rand) (trials []*trial, err error) {
	before, err := readCells(original)
	if err != nil || len(before) == 0 {
		return nil, cmp.Or(err, errors.New("it has no cells"))
	}
	all := slices.SortedFunc(maps.Keys(before), func(a, b place) int {
		return cmp.Or(cmp.Compare(a.sheet, b.sheet), a.row-b.row, a.column-b.column)
	})
	add := func(at place, values string, want ...cell) {
		args := map[string]any{"sheet": at.sheet, "at": at.address(), "values": values}
		trials = append(trials, &trial{original: original, tool: "cells", args: args, judge: func(result string) error {
			expected := maps.Clone(before)
			for i, one := range want {
				expected[place{at.sheet, at.row, at.column + i}] = one
			}
			return judgeCells(result, expected, before)
		}})
	}
	numbers := slices.DeleteFunc(slices.Clone(all), func(at place) bool { return before[at].kind != "float" || before[at].formula != "" })
	for _, at := range some(numbers, places, random) {
		value := strconv.Itoa(1000 + random.IntN(9000))
		add(at, value, cell{kind: "float", value: value})
	}
	last := all[len(all)-1]
	add(place{last.sheet, last.row + 2, 1}, "00721\tR&D <x>\t=6*7", cell{"string", "00721", ""}, cell{"string", "R&D <x>", ""}, cell{"float", "42", "of:=6*7"})
	for _, at := range some(numbers, 1, random) {
		args := map[string]any{"sheet": at.sheet, "at": at.address(), "insert": 1}
		trials = append(trials, &trial{original: original, tool: "cells", args: args, judge: func(result string) error { return judgeInsertion(result, at, before) }})
	}
	return trials, nil
}

// judgeInsertion wants an empty row to change no value, which holds only if every reference has followed.
func judgeInsertion(result string, above place, before map[place]cell) error {
	after, err := readCells(result)
	if err != nil {
		return err
	}
	for at, want := range before {
		if at.sheet == above.sheet && at.row >= above.row {
			at.row++
		}
		if got := after[at]; (got.formula == "") != (want.formula == "") || got.value != want.value && !volatile.MatchString(want.formula) {
			return fmt.Errorf("%s!%s is %v, not %v", at.sheet, at.address(), got, want)
		}
	}
	return nil
}

// judgeCells wants the expected values and formulas. Where a formula's result has moved, the file must store the new one or none.
func judgeCells(result string, expected, before map[place]cell) error {
	after, err := readCells(result)
	if err != nil {
		return err
	}
	book, err := excelize.OpenFile(result, excelize.Options{RawCellValue: true})
	if err != nil {
		return err
	}
	defer func() { _ = book.Close() }()
	for at := range expected {
		if _, kept := after[at]; !kept {
			after[at] = cell{} // so that it is compared too
		}
	}
	for at, got := range after {
		want := expected[at]
		if got.formula != want.formula || got.formula == "" && got != want {
			return fmt.Errorf("%s!%s is %v, not %v", at.sheet, at.address(), got, want)
		}
		if got.formula == "" || got == before[at] || volatile.MatchString(got.formula) {
			continue
		}
		stored, err := book.GetCellValue(at.sheet, at.address())
		if err != nil || stored != "" && !got.matches(stored) {
			return errors.Join(err, fmt.Errorf("%s!%s stores %s, but %s gives %s", at.sheet, at.address(), stored, got.formula, got.value))
		}
	}
	return nil
}

func (c cell) matches(stored string) bool {
	got, errGot := strconv.ParseFloat(stored, 64)
	want, errWant := strconv.ParseFloat(c.value, 64)
	switch {
	case c.kind == "date" || c.kind == "time": // a workbook stores these as numbers
		return errGot == nil
	case errGot == nil && errWant == nil:
		return math.Abs(got-want) <= 1e-9*max(math.Abs(want), 1)
	}
	return stored == c.value
}

func readCells(file string) (map[place]cell, error) {
	root, err := readTree(file)
	if err != nil {
		return nil, err
	}
	cells := map[place]cell{}
	root.each("table", func(sheet *node) {
		row := 1
		sheet.each("table-row", func(line *node) {
			rows := repeats(line, "number-rows-repeated")
			readRow(line, func(column int, one cell) {
				for i := range rows {
					cells[place{sheet.attr("name"), row + i, column}] = one
				}
			})
			row += rows
		})
	})
	return cells, nil
}

func readRow(line *node, visit func(column int, one cell)) {
	column := 1
	for _, n := range line.children {
		if !strings.HasSuffix(n.tag.Name.Local, "table-cell") {
			continue
		}
		value := cmp.Or(n.attr("value"), n.attr("date-value"), n.attr("time-value"), map[string]string{"true": "1", "false": "0"}[n.attr("boolean-value")],
			strings.TrimSuffix(textOf(n), "\n"))
		one := cell{strings.NewReplacer("currency", "float").Replace(n.attr("value-type")), value, n.attr("formula")}
		columns := repeats(n, "number-columns-repeated")
		for i := 0; i < columns && one.kind != ""; i++ {
			visit(column+i, one)
		}
		column += columns
	}
}

func repeats(n *node, attribute string) int {
	count, _ := strconv.Atoi(n.attr(attribute))
	return max(count, 1)
}
