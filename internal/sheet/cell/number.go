package cell

import (
	"math"
	"strconv"
	"strings"
)

// significant is how many digits of a fraction Excel keeps. The rest is binary noise.
const significant = 15

// Number spells a stored number: as a date or time if the format is one, and otherwise with all its digits.
func (f Format) Number(value float64, date1904 bool) Cell {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return Cell{Kind: Error, Text: "#NUM!"}
	}
	if f.isTime() {
		if text, ok := f.time(value, date1904); ok {
			return Cell{Date, f.code, text}
		}
	}
	return f.padded(spell(value))
}

// NumberText is Number for a number stored as text. It reports false if the text is not one.
func (f Format) NumberText(text string, date1904 bool) (Cell, bool) {
	if !f.isTime() && isSpelled(text) {
		return f.padded(text), true
	}
	// Zeros at the end stay if the file both stores and shows them, as it does for a saved 1.10.
	if f.decimals > 0 && f.decimals == Decimals(text) {
		return Cell{Number, f.code, text}, true
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return Cell{}, false
	}
	return f.Number(value, date1904), true
}

// Decimals counts the digits after the point of a plain decimal number that Excel can hold. It is 0 for other text.
func Decimals(text string) int {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	if !isSpelled(whole) || whole[0] == '-' || strings.Trim(fraction, "0123456789") != "" || len(whole)+len(fraction) > significant {
		return 0
	}
	return len(fraction)
}

func (f Format) padded(text string) Cell {
	if f.width > 1 {
		digits := strings.TrimPrefix(text, "-")
		if len(digits) < f.width && !strings.ContainsAny(digits, ".e") {
			text = text[:len(text)-len(digits)] + strings.Repeat("0", f.width-len(digits)) + digits
		}
	}
	return Cell{Number, f.code, text}
}

func spell(value float64) string {
	size := math.Abs(value)
	switch {
	case size == 0:
		return "0"
	case size >= 1e21 || size < 1e-15:
		return strconv.FormatFloat(value, 'g', significant, 64)
	case value == math.Trunc(value) || size >= 1e14:
		return strconv.FormatFloat(math.Round(value), 'f', -1, 64)
	}
	text := strconv.FormatFloat(value, 'g', significant, 64)
	if size >= 1e-4 {
		return text
	}
	rounded, _ := strconv.ParseFloat(text, 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// isSpelled tells whether text needs no change, as most numbers do not. An integer keeps any number of digits.
func isSpelled(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	point := -1
	for i := range len(digits) {
		if digits[i]-'0' > 9 {
			if digits[i] != '.' || point >= 0 {
				return false
			}
			point = i
		}
	}
	if point < 0 {
		return text == "0" || digits != "" && digits[0] != '0'
	}
	last := len(digits) - 1
	return point > 0 && point < last && last <= significant && digits[last] != '0' && (digits[0] != '0' || point == 1)
}
