package recalc

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"alcove/internal/sheet/cell"
)

// Kind is the type of a value, in the order in which Excel sorts them.
type Kind uint8

// Unknown is whatever could not be computed, or not with certainty. All that is made from it is Unknown too.
const (
	Blank Kind = iota
	Number
	Text
	Bool
	Error
	Unknown
)

// Value has 1 or 0 as the Number of a Bool.
type Value struct {
	Kind   Kind
	Number float64
	Text   string
}

var (
	unknown    = Value{Kind: Unknown}
	byZero     = Value{Kind: Error, Text: "#DIV/0!"}
	wrongValue = Value{Kind: Error, Text: "#VALUE!"}
	wrongRef   = Value{Kind: Error, Text: "#REF!"}
	notFound   = Value{Kind: Error, Text: "#N/A"}
)

func number[T int | float64](n T) Value {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return Value{Kind: Error, Text: "#NUM!"}
	}
	if n == 0 { // never a negative zero
		return Value{Kind: Number}
	}
	return Value{Kind: Number, Number: float64(n)}
}

// maxText is the most characters that a cell holds.
const maxText = 32767

func text(s string) Value {
	if len(s) > maxText {
		return unknown
	}
	return Value{Kind: Text, Text: s}
}

func truth(b bool) Value {
	if b {
		return Value{Kind: Bool, Number: 1}
	}
	return Value{Kind: Bool}
}

func (v Value) failed() bool { return v.Kind >= Error }

func plainNumber(s string) (float64, bool) {
	if s = strings.TrimSpace(s); s == "" || strings.Trim(s, "0123456789.+-eE") != "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(s, 64)
	return n, err == nil
}

// days1904 is how much smaller a date's number is in a workbook that counts from 1904.
const days1904 = 1462

// asNumber leaves Unknown a text whose reading depends on the language of Excel.
func (e *engine) asNumber(v Value) Value {
	if v.Kind != Text {
		v.Kind = max(v.Kind, Number)
		if v.Kind == Bool {
			v.Kind = Number
		}
		return v
	}
	if n, ok := plainNumber(v.Text); ok {
		return number(n)
	}
	if !strings.ContainsAny(v.Text, "0123456789") {
		return wrongValue
	}
	if day, err := time.Parse(time.DateOnly, v.Text); err == nil && day.Year() >= 1904 {
		return number(cell.Serial(day) - e.dayOffset())
	}
	return unknown
}

func (e *engine) dayOffset() float64 {
	if e.Date1904 {
		return days1904
	}
	return 0
}

func asText(v Value) Value {
	switch size := math.Abs(v.Number); {
	case v.failed():
		return v
	case v.Kind == Bool:
		return text(cell.Boolean(v.Number != 0).Text)
	case v.Kind != Number:
		return text(v.Text)
	case size >= 1e15 || size != 0 && size < 1e-9:
		return unknown
	}
	return text(strconv.FormatFloat(significant(v.Number), 'f', -1, 64))
}

func asBool(v Value) Value {
	switch {
	case v.failed():
		return v
	case v.Kind != Text:
		return truth(v.Number != 0)
	case strings.EqualFold(v.Text, "true") || strings.EqualFold(v.Text, "false"):
		return truth(strings.EqualFold(v.Text, "true"))
	}
	return wrongValue
}

// significant keeps the fifteen digits that Excel looks at.
func significant(n float64) float64 {
	if n == math.Trunc(n) {
		return n
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
	return rounded
}

// compare orders two values that have not failed. It is not sure of the order of texts that languages sort differently.
func compare(a, b Value) (order int, sure bool) {
	switch {
	case a.Kind == Blank:
		a.Kind = b.Kind
	case b.Kind == Blank:
		b.Kind = a.Kind
	}
	switch {
	case a.Kind != b.Kind:
		return cmp.Compare(a.Kind, b.Kind), true
	case a.Kind != Text && math.Abs(a.Number-b.Number) > 1e-14*math.Abs(a.Number):
		return cmp.Compare(a.Number, b.Number), true
	case a.Kind != Text:
		return cmp.Compare(significant(a.Number), significant(b.Number)), true
	}
	x, y := strings.ToLower(a.Text), strings.ToLower(b.Text)
	return strings.Compare(x, y), x == y || strings.Trim(x+y, " 0123456789abcdefghijklmnopqrstuvwxyz") == ""
}

func compareWith(operator string, a, b Value) Value {
	order, sure := compare(a, b)
	switch {
	case operator == "=" || operator == "<>":
		return truth((order == 0) == (operator == "="))
	case !sure:
		return unknown
	case order == 0:
		return truth(strings.HasSuffix(operator, "="))
	}
	return truth((order < 0) == (operator[0] == '<'))
}

// firstFailure gives the first value that is an error or Unknown.
func firstFailure(values ...Value) (Value, bool) {
	for _, v := range values {
		if v.failed() {
			return v, true
		}
	}
	return Value{}, false
}

func (e *engine) operate(operator string, a, b Value) Value {
	switch operator[0] {
	case '&':
		a, b = asText(a), asText(b)
	case '+', '-', '*', '/', '^':
		a, b = e.asNumber(a), e.asNumber(b)
	}
	if failure, failed := firstFailure(a, b); failed {
		return failure
	}
	x, y := a.Number, b.Number
	switch operator {
	case "&":
		return text(a.Text + b.Text)
	case "+":
		return number(add(x, y))
	case "-":
		return number(add(x, -y))
	case "*":
		return number(x * y)
	case "/":
		if y == 0 {
			return byZero
		}
		return number(x / y)
	case "^":
		if x == 0 && y <= 0 {
			return unknown
		}
		return number(math.Pow(x, y))
	}
	return compareWith(operator, a, b)
}

// add gives 0 where all that is left of two numbers is their binary noise, as Excel does.
func add(x, y float64) float64 {
	if sum := x + y; math.Abs(sum) > 1e-15*math.Abs(x) || sum == math.Trunc(sum) {
		return sum
	}
	return 0
}
