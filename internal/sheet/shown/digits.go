package shown

import (
	"slices"
	"strconv"
	"strings"
)

// A decimal is a number without its sign. Rounding its digits, and not a float, takes 1.005 to 1.01 as Excel does.
type decimal struct {
	digits string // without leading zeros
	point  int    // how many of them come before the point; it may be negative, or past their end
}

func decimalOf(text string) decimal {
	mantissa, exponent, scientific := strings.Cut(text, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	d := decimal{digits, len(digits) - len(fraction)}
	if scientific {
		power, _ := strconv.Atoi(exponent)
		d.point += power
	}
	return d
}

// rounded gives the digits before the point, which are none below 1, and exactly so many after it.
func (d decimal) rounded(places int) (whole, fraction string) {
	var kept []byte
	if count := d.point + places; count >= 0 && d.digits != "" {
		kept = append(kept, d.digits[:min(count, len(d.digits))]...)
		for len(kept) < count {
			kept = append(kept, '0')
		}
		if count < len(d.digits) && d.digits[count] >= '5' {
			kept = increment(kept)
		}
	}
	text := strings.Repeat("0", max(places-len(kept), 0)) + string(kept)
	return text[:len(text)-places], text[len(text)-places:]
}

func increment(digits []byte) []byte {
	for i := len(digits) - 1; i >= 0; i-- {
		if digits[i] < '9' {
			digits[i]++
			return digits
		}
		digits[i] = '0'
	}
	return slices.Insert(digits, 0, '1')
}

func cut(tokens []token, symbol byte) (before, from []token) {
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.symbol == symbol }); at >= 0 {
		return tokens[:at], tokens[at:]
	}
	return tokens, nil
}

func countDigits(tokens []token) (count int) {
	for _, t := range tokens {
		if t.isDigit() {
			count++
		}
	}
	return count
}

// number lays a value without its sign out, and reports whether its digits all came to zero.
func (s *section) number(value string) (text string, zero bool) {
	out := make([]byte, 0, 32)
	if !slices.ContainsFunc(s.tokens, token.isDigit) {
		for _, t := range s.tokens {
			if out = append(out, t.literal...); t.symbol == 'G' {
				out = append(out, value...)
			}
		}
		return string(out), false
	}
	mantissa, exponent := cut(s.tokens, 'E')
	before, after := cut(mantissa, '.')
	d, power, places := decimalOf(value), 0, countDigits(after)
	if d.point += s.shift; exponent != nil && d.digits != "" {
		power = d.normalise(max(countDigits(before), 1), places)
	}
	whole, fraction := d.rounded(places)
	out = appendFraction(appendWhole(out, before, whole, s.grouped), after, fraction)
	if exponent != nil {
		if out = append(out, exponent[0].literal[0]); power < 0 {
			out = append(out, '-')
		} else if exponent[0].literal[1] == '+' {
			out = append(out, '+')
		}
		out = appendWhole(out, exponent[1:], strconv.Itoa(max(power, -power)), false)
	}
	return string(out), whole == "" && strings.Trim(fraction, "0") == ""
}

// normalise moves the point so that at most step digits precede it, and gives the power of ten, a multiple of step.
func (d *decimal) normalise(step, places int) (power int) {
	power = d.point - 1 - ((d.point-1)%step+step)%step
	d.point -= power
	if whole, _ := d.rounded(places); len(whole) > step {
		d.point, power = d.point-step, power+step
	}
	return power
}

// appendWhole fills the places from the right. The first of them takes all the digits that are left over.
func appendWhole(out []byte, tokens []token, digits string, grouped bool) []byte {
	places, left := countDigits(tokens), len(digits)
	write := func(digit byte, following int) {
		if out = append(out, digit); grouped && following > 0 && following%3 == 0 {
			out = append(out, ',')
		}
	}
	for _, t := range tokens {
		if !t.isDigit() {
			out = append(out, t.literal...)
			continue
		}
		if places--; left <= places && t.symbol == '0' {
			write('0', places)
		}
		for ; left > places; left-- {
			write(digits[len(digits)-left], left-1)
		}
	}
	return append(out, digits[len(digits)-left:]...)
}

// appendFraction leaves out the zeros at the end that no 0 asks for.
func appendFraction(out []byte, tokens []token, digits string) []byte {
	for _, t := range tokens {
		if !t.isDigit() {
			out = append(out, t.literal...)
			continue
		}
		if t.symbol == '0' || strings.Trim(digits, "0") != "" {
			out = append(out, digits[0])
		}
		digits = digits[1:]
	}
	return out
}
