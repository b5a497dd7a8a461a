package recalc

import (
	"math"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/shown"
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
	// Programs differ over a negative step.
	multiple := func(round func(float64) float64) function {
		return function{"nnn", func(_ site, args []operand) operand {
			step := optional(args, 1, 1)
			if step <= 0 || optional(args, 2, 0) != 0 {
				return one(unknown)
			}
			return one(number(significant(round(significant(args[0].Number/step)) * step)))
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
		"CEILING": multiple(math.Ceil), "CEILING.MATH": multiple(math.Ceil),
		"FLOOR": multiple(math.Floor), "FLOOR.MATH": multiple(math.Floor),
		"TEXT": {"vt", formatted},
		"N": {"v", func(_ site, args []operand) operand {
			if args[0].failed() {
				return args[0]
			}
			return one(number(args[0].Number))
		}},
		"TODAY": clock(math.Floor), "NOW": clock(significant),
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

// formatted leaves Unknown a format that pads or repeats, or that may be in the letters of another language.
func formatted(s site, args []operand) operand {
	code := args[1].Text
	switch {
	case args[0].failed():
		return args[0]
	case args[0].Kind != Number || !plainFormat.MatchString(code) || strings.Contains(code, "  "):
		return one(unknown)
	}
	format := cell.ParseFormat(0, code)
	value := format.Number(args[0].Number, s.Date1904)
	if value.Kind != format.Number(firstSureDay, false).Kind || value.Kind == cell.Number && strings.ContainsAny(quotedText.ReplaceAllString(code, ""), "dmyhsDMYHS/") {
		return one(unknown)
	}
	return one(text(shown.Text(value)))
}

var (
	quotedText  = regexp.MustCompile(`"[^"]*"`)
	plainFormat = regexp.MustCompile(`^[$€£(+]*[0#dmyhsDMYHS]([-0#.,%$€£()+;:/ dmyhsDMYHS]|"[^"]*[^" ]")*$`)
)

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
