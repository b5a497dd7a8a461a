package recalc

import (
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"alcove/internal/sheet/cell"
)

// scalarFunctions are those that excelize computes otherwise than Excel: it rounds binary noise as if it were a digit,
// leaves the spaces inside a text, and knows no workbook's way of counting days.
func scalarFunctions() map[string]function {
	rounding := func(round func(float64) float64) function {
		return function{"nn", func(_ site, args []operand) operand {
			const maxDigits = 15
			digits := math.Trunc(optional(args, 1, 0))
			if math.Abs(digits) > maxDigits {
				return one(unknown)
			}
			scale := math.Pow(10, math.Abs(digits))
			if digits < 0 {
				return one(number(round(significant(args[0].Number/scale)) * scale))
			}
			return one(number(round(significant(args[0].Number*scale)) / scale))
		}}
	}
	clock := func(round func(float64) float64) function {
		return function{"v", func(s site, _ []operand) operand {
			s.usesClock = true
			return one(number(round(cell.Serial(time.Now()) - s.dayOffset())))
		}}
	}
	return map[string]function{
		"ROUND": rounding(math.Round), "ROUNDDOWN": rounding(math.Trunc), "TRUNC": rounding(math.Trunc), "INT": rounding(math.Floor),
		"ROUNDUP": rounding(func(n float64) float64 { return math.Copysign(math.Ceil(math.Abs(n)), n) }),
		"TODAY":   clock(math.Floor), "NOW": clock(significant),
		"VALUE":       {"n", func(_ site, args []operand) operand { return args[0] }},
		"HYPERLINK":   {"tv", func(_ site, args []operand) operand { return args[len(args)-1] }},
		"CONCATENATE": {"|t", func(s site, args []operand) operand { return one(s.join("", false, args)) }},
		"CONCAT":      {"|r", func(s site, args []operand) operand { return one(s.join("", false, args)) }},
		"TEXTJOIN":    {"tc|r", func(s site, args []operand) operand { return one(s.join(args[0].Text, args[1].Number != 0, args[2:])) }},
		"SEARCH":      {"ttn", search},
		"TRIM": {"t", func(_ site, args []operand) operand {
			return one(text(strings.Join(strings.FieldsFunc(args[0].Text, func(r rune) bool { return r == ' ' }), " ")))
		}},
	}
}

func (s site) join(separator string, skipsEmpty bool, args []operand) Value {
	var parts []string
	var failure Value
	for _, arg := range args {
		if len(arg.areas) > 0 && separator != "" && !skipsEmpty && s.used(arg.areas[0]) != arg.areas[0] {
			return unknown
		}
		s.each(arg, func(v Value, _ Address) {
			if v = asText(v); v.failed() && !failure.failed() {
				failure = v
			} else if (v.Text != "" || !skipsEmpty && separator != "") && len(parts) <= maxText {
				parts = append(parts, v.Text)
			}
		})
	}
	size := len(separator) * len(parts)
	for _, part := range parts {
		size += len(part)
	}
	switch {
	case failure.failed():
		return failure
	case size > maxText:
		return unknown
	}
	return text(strings.Join(parts, separator))
}

func search(s site, args []operand) operand {
	const cost = 100 // of making a pattern
	s.spend(cost + len(args[0].Text)*len(args[1].Text))
	start, within := optional(args, 2, 1), []rune(args[1].Text)
	if start < 1 || start > float64(len(within)+1) {
		return one(wrongValue)
	}
	rest := string(within[int(start)-1:])
	found := wildcards("", args[0].Text, "").FindStringIndex(rest)
	if found == nil {
		return one(wrongValue)
	}
	return one(number(int(start) + utf8.RuneCountInString(rest[:found[0]])))
}
