package xlsxedit

import (
	"math"
	"strconv"
	"strings"
)

// A commaUse is what the comma of a number such as 1,234 may be. With neither flag or both, it is in doubt.
type commaUse uint8

const (
	commaForThousands commaUse = 1 << iota
	commaForDecimals
)

// commas learns from those of a block's numbers that can be read in one way only.
func (b block) commas() (use commaUse) {
	for _, values := range b.values {
		for _, typed := range values {
			if !strings.Contains(typed, ",") {
				continue
			}
			switch digits := strings.Trim(typed, " -%"+currencies); {
			case eitherMark.MatchString(digits):
			case commaGroups.MatchString(digits):
				use |= commaForThousands
			case decimalComma.MatchString(digits):
				use |= commaForDecimals
			}
		}
	}
	return use
}

// settleComma respells 1,234 if the call's other numbers, or else the cell's format and its usual value, leave one reading.
func (s setting) settleComma(digits, unit string) string {
	if !eitherMark.MatchString(digits) || unit != "" && unit != "€" || s.isPercent() {
		return digits
	}
	asFraction := strings.Replace(digits, ",", ".", 1)
	use := s.comma
	if use == 0 && !s.isTime {
		small, _ := strconv.ParseFloat(asFraction, 64)
		usual := math.Abs(s.usual.Number)
		_, decimals, _ := strings.Cut(strconv.FormatFloat(usual, 'g', maxDigits, 64), ".")
		hasThree := strings.Contains(s.code, ".000") || strings.Contains(s.code, ".###") || len(decimals) == 3
		// Halfway between the two readings, as sizes go.
		isLarge := usual > small*math.Sqrt(1000)
		switch {
		case hasThree && usual != 0 && !isLarge:
			use = commaForDecimals
		case !hasThree && (isLarge || strings.Contains(s.code, "#,#") && (usual == 0 || usual >= 100)):
			use = commaForThousands
		}
	}
	switch use {
	case commaForThousands:
		return strings.Replace(digits, ",", "", 1)
	case commaForDecimals:
		return asFraction
	}
	return digits
}
