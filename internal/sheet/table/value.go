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
	blank   class = iota
	missing       // a mark such as N/A, which says that there is no value
	failed        // an error such as #REF!, in place of a value that is unknown
	word
	numeric
	dated
	timed
	logical
	classes
)

// parsed is a cell with the readings of its class.
type parsed struct {
	class  class
	number number
	date   date
	span   span
	truth  float64
}

func parse(c cell.Cell) parsed {
	switch {
	case c.Text == "":
		return parsed{}
	case isError(c):
		return parsed{class: failed}
	case c.Kind == cell.Date:
		if s, ok := parseSpan(c.Text); ok {
			return parsed{class: timed, span: span{seconds: s.seconds}}
		}
		return parsed{class: dated, date: date{values: [2]string{c.Text, c.Text}}}
	}
	c.Text = strings.Map(narrow, c.Text)
	if n, ok := parseNumber(c.Text); ok {
		if c.Kind == cell.Number { // a workbook's number has a point, and shows nothing of how its texts are written
			n.values[1], n.valid[1] = n.values[0], n.valid[0]
			n.code = n.code && !strings.ContainsAny(c.Text, "eE")
		}
		return parsed{class: numeric, number: n}
	}
	if d, ok := parseDate(c.Text); ok {
		return parsed{class: dated, date: d}
	}
	if s, ok := parseSpan(c.Text); ok {
		return parsed{class: timed, span: s}
	}
	if IsMissing(c.Text) {
		return parsed{class: missing}
	}
	if len(c.Text) <= len("verdadero") {
		switch strings.ToLower(c.Text) {
		case "true", "wahr", "vrai", "verdadero":
			return parsed{class: logical, truth: 1}
		case "false", "falsch", "faux", "falso":
			return parsed{class: logical}
		}
	}
	return parsed{class: word}
}

// IsMissing tells whether a text is one of the marks that stand for no value among numbers or dates.
func IsMissing(text string) bool {
	if len(text) > len("unknown") {
		return false
	}
	switch strings.ToLower(text) {
	case "", "na", "n/a", "n.a.", "n.a", "nan", "null", "none", "nil", "-", "--", "---", "–", "—", ".", "..", "?", `\n`, "k.a.", "$ -", "$-",
		"tbd", "tba", "tbc", "unknown":
		return true
	}
	return false
}

func classOf(c cell.Cell) class { return parse(c).class }

// isError knows a workbook's error cells, also once they are exported as text.
func isError(c cell.Cell) bool {
	switch c.Text {
	case "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV", "#WERT!":
		return true
	}
	return c.Kind == cell.Error
}

// Read gives the value that a text has in this column.
func (c *Column) Read(text string) Value { return c.value(cell.Cell{Kind: cell.Text, Text: text}) }

// value reads one of the column's cells. What does not fit the type, and all of a column in doubt, stays text.
func (c *Column) value(raw cell.Cell) Value {
	if raw.Text == "" {
		return Value{}
	}
	v := Value{Type: Text, Text: raw.Text}
	if c.Type == Text || c.Doubt != "" {
		return v
	}
	p := parse(raw)
	if c.Compact && isCompactDate(raw.Text) {
		p.class = dated
		p.date, _ = parseDate(raw.Text)
	}
	plain := false
	switch {
	case p.class == numeric && c.isNumber():
		reading := pick(c.reading, p.number.valid[c.reading])
		v, plain = Value{Type: c.Type, Number: p.number.values[reading]}, isPlain(raw.Text, reading == 0 || raw.Kind == cell.Number)
		if p.number.side == credit && c.creditsSubtract {
			v.Number = 0 - v.Number
		}
	case p.class == dated && c.Type == Date:
		v = Value{Type: Date, Text: p.date.values[pick(c.reading, p.date.values[c.reading] != "")]}
		if p.date.shortYear && smallNumber(v.Text[:4]) > c.lastYear {
			v.Text = "19" + v.Text[2:]
		}
	case p.class == timed && c.Type == Time && p.span.short == c.Short:
		v = Value{Type: Time, Text: clockText(p.span.seconds)}
	case p.class == logical && c.Type == Boolean:
		v, plain = Value{Type: Boolean, Number: p.truth}, raw.Text == cell.Boolean(p.truth != 0).Text
	}
	if !plain && v.Text != raw.Text {
		v.Written = raw.Text
	}
	return v
}

// isPlain tells, much faster than FormatNumber would, that a number is spelled as FormatNumber spells it.
func isPlain(text string, pointIsDecimal bool) bool {
	whole, fraction, pointed := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	if whole == "" || countDigits(whole) != len(whole) || len(whole) > 1 && whole[0] == '0' || len(whole)+len(fraction) > maxDigits {
		return false
	}
	if !pointed {
		return text != "-0"
	}
	return pointIsDecimal && fraction != "" && len(fraction) < 9 && countDigits(fraction) == len(fraction) && !strings.HasSuffix(fraction, "0")
}

func (c *Column) isNumber() bool { return c.Type == Integer || c.Type == Decimal }

func (v Value) isNumber() bool { return v.Type == Integer || v.Type == Decimal }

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
