package table

import (
	"math"
	"strconv"
	"strings"

	"alcove/internal/sheet/cell"
)

// class is what a cell looks like on its own.
type class uint8

const (
	blank class = iota
	missing
	word
	numeric
	dated
	logical
	classes
)

// parsed is a cell with the readings of its class.
type parsed struct {
	class  class
	number number
	date   date
	truth  float64
}

func parse(c cell.Cell) parsed {
	switch {
	case c.Text == "":
		return parsed{}
	case isError(c):
		return parsed{class: missing}
	case c.Kind == cell.Date:
		return parsed{class: dated, date: date{values: [2]string{c.Text, c.Text}}}
	}
	c.Text = strings.Map(narrow, c.Text)
	if n, ok := parseNumber(c.Text); ok {
		if c.Kind == cell.Number { // a workbook's number has a point, and shows nothing of how its texts are written
			n.values[1], n.valid[1] = n.values[0], n.valid[0]
		}
		return parsed{class: numeric, number: n}
	}
	if d, ok := parseDate(c.Text); ok {
		return parsed{class: dated, date: d}
	}
	if len(c.Text) <= len("verdadero") {
		switch strings.ToLower(c.Text) {
		case "true", "wahr", "vrai", "verdadero":
			return parsed{class: logical, truth: 1}
		case "false", "falsch", "faux", "falso":
			return parsed{class: logical}
		case "na", "n/a", "n.a.", "n.a", "nan", "null", "none", "nil", "-", "--", "---", "–", "—", ".", "..", "?", `\n`, "k.a.", "$ -", "$-":
			return parsed{class: missing}
		}
	}
	return parsed{class: word}
}

// isError knows a workbook's error cells, also once they are exported as text.
func isError(c cell.Cell) bool {
	switch c.Text {
	case "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV", "#WERT!":
		return true
	}
	return c.Kind == cell.Error
}

// value reads the column's cell of a row. A column in doubt gives its text as it is written.
func (c *Column) value(cells []cell.Cell) Value {
	raw := cellAt(cells, c.index)
	if raw.Text == "" || isError(raw) {
		return Value{}
	}
	if c.Type == Text || c.Doubt != "" {
		return Value{Type: Text, Text: raw.Text}
	}
	switch p := parse(raw); {
	case p.class == numeric && c.isNumber():
		return Value{Type: c.Type, Number: p.number.values[pick(c.reading, p.number.valid[c.reading])]}
	case p.class == dated && c.Type == Date:
		return Value{Type: Date, Text: p.date.values[pick(c.reading, p.date.values[c.reading] != "")]}
	case p.class == logical && c.Type == Boolean:
		return Value{Type: Boolean, Number: p.truth}
	}
	return Value{}
}

func (c *Column) isNumber() bool { return c.Type == Integer || c.Type == Decimal }

// pick gives the column's reading, or the other for a value that has only that one.
func pick(reading int, valid bool) int {
	if valid {
		return reading
	}
	return 1 - reading
}

// String spells the value as a query's result does. NULL is empty.
func (v Value) String() string {
	switch v.Type {
	case Integer, Decimal:
		return FormatNumber(v.Number)
	case Boolean:
		return cell.Boolean(v.Number != 0).Text
	}
	return v.Text
}

// FormatNumber rounds to 15 significant digits, which hides the noise of binary fractions.
func FormatNumber(value float64) string {
	text := strconv.FormatFloat(value, 'g', maxDigits, 64)
	rounded, err := strconv.ParseFloat(text, 64)
	switch size := math.Abs(rounded); {
	case size == 0:
		return "0"
	case err != nil || size < 1e-9 || size >= 1e21:
		return text
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
