// Package shown applies number formats, to give a value as a spreadsheet program shows it.
//
// Dates and fractions are excelize's, which knows the months of two hundred languages. Digits are laid out here, since
// excelize passes over a format's conditions and its section for zero, and rounds 1.005 down.
package shown

import (
	"math"
	"strconv"
	"strings"
	"sync"

	"alcove/internal/sheet/cell"
)

var parsed sync.Map // from cell.Code to format

// Text gives a cell as its format shows it, without the padding that lines a column up. The separators are those of
// English, since a file does not record its reader's. A format that cannot be applied leaves the value as it is.
func Text(c cell.Cell) string {
	if c.Code == 0 || c.Kind != cell.Number && c.Kind != cell.Date {
		return c.Text
	}
	known, ok := parsed.Load(c.Code)
	if !ok {
		known, _ = parsed.LoadOrStore(c.Code, parse(c.Code.String()))
	}
	f, _ := known.(format)
	if c.Kind == cell.Date {
		return f[0].date(c.Text)
	}
	value, err := strconv.ParseFloat(c.Text, 64)
	if err != nil {
		return c.Text
	}
	s, signed := f.sectionFor(value)
	var text string
	switch {
	case s == nil || s.isTime:
		return c.Text
	case s.isFraction:
		text = byExcelize(s.code, math.Abs(value))
	default:
		var zero bool
		text, zero = s.number(strings.TrimPrefix(c.Text, "-"))
		signed = signed && !zero
	}
	if text = tidy(text); signed && value < 0 && text != "" {
		return "-" + text
	}
	return text
}

func tidy(text string) string {
	if strings.Contains(text, "  ") {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' }), " ")
	}
	return strings.Trim(text, " ")
}
