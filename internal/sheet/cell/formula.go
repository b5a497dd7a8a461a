package cell

import (
	"context"
	"strconv"
	"strings"

	"alcove/internal/platform/lazyregexp"
)

// Formula is a cell's formula, or that of all the cells of an array.
type Formula struct {
	Range
	Array bool
	// Text has no equals sign. A shared formula's is spelled for the cell that lies so far above and to the left.
	Text        string
	Down, Right int
}

// String spells it as a formula bar does.
func (f Formula) String() string {
	if f.Array {
		return "{=" + f.Text + "}"
	}
	return "=" + ShiftFormula(f.Text, f.Down, f.Right)
}

// FormulaSource is a Source that can show its formulas.
type FormulaSource interface {
	// RowsAndFormulas is Rows, and also gives the formulas in the order of their rows.
	RowsAndFormulas(ctx context.Context, sheet int, visit func(row int, cells []Cell) error) (formulas []Formula, notes []string, err error)
}

var (
	// A word is a string, a quoted name, a table's columns, or else a run that may hold references.
	formulaWord = lazyregexp.New(`"[^"]*"|'[^']*'|\[(?:'.|[^\[\]]|\[(?:'.|[^\]])*\])*\]|[\pL\d_.$:\\]+[(!]?`)
	reference   = lazyregexp.New(`^(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)(\d{1,7}))?$`)
)

// ShiftFormula gives a formula as it is after being copied so far down and to the right.
func ShiftFormula(text string, down, right int) string {
	if down == 0 && right == 0 {
		return text
	}
	return formulaWord.ReplaceAllStringFunc(text, func(word string) string {
		if strings.ContainsAny(word[:1], `"'[`) || strings.HasSuffix(word, "!") {
			return word
		}
		corners := strings.Split(word, ":")
		for i, corner := range corners {
			// Letters or digits alone are a column or a row only in a range such as A:C.
			if parts := reference.FindStringSubmatch(corner); parts != nil && (parts[2] != "" && parts[4] != "" || len(corners) == 2) {
				corners[i] = shiftCorner(parts, down, right)
			}
		}
		return strings.Join(corners, ":")
	})
}

// shiftCorner goes round the sheet's edges, as Excel's shared formulas do. A name such as ZZZ1 is no reference.
func shiftCorner(parts []string, down, right int) string {
	fixedColumn, letters, fixedRow, digits := parts[1], parts[2], parts[3], parts[4]
	column, named := ColumnOf(letters)
	row, _ := strconv.Atoi(digits)
	if letters != "" && !named || digits != "" && (row < 1 || row > MaxRows) {
		return parts[0]
	}
	if letters != "" && fixedColumn == "" {
		letters = ColumnName((column + right + MaxColumns) % MaxColumns)
	}
	if digits != "" && fixedRow == "" {
		digits = strconv.Itoa((row-1+down+MaxRows)%MaxRows + 1)
	}
	return fixedColumn + letters + fixedRow + digits
}

// ColumnOf is the reverse of ColumnName, in either letter case.
func ColumnOf(letters string) (column int, ok bool) {
	for _, letter := range []byte(letters) {
		if letter = (letter | 0x20) - 'a'; letter >= 26 || column > MaxColumns {
			return 0, false
		}
		column = column*26 + int(letter) + 1
	}
	return column - 1, column >= 1 && column <= MaxColumns
}
