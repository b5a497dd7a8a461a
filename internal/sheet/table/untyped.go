package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// These read a text that no typed column vouches for: one that a query has built, or a cell among words.

// ReadNumber gives the number that a text spells. The decimal mark may be empty; a text that needs one is then an error.
func ReadNumber(text, decimal string) (value float64, ok bool, err error) {
	n, ok := parseNumber(strings.Map(narrow, tidy(text)))
	if !ok {
		return 0, false, nil
	}
	reading := slices.Index(numberReadings[:], decimal)
	if reading < 0 && n.valid[0] && n.valid[1] && n.values[0] != n.values[1] {
		return 0, false, fmt.Errorf(`%s is ambiguous: %s with decimal: ".", or %s with decimal: ",". Ask the user which is meant, then pass that argument.`,
			shown(text), FormatNumber(n.values[0]), FormatNumber(n.values[1]))
	}
	reading = max(reading, 0)
	return n.values[pick(reading, n.valid[reading])], true, nil
}

// LeadingNumber gives the number before a unit or other words, as in 5 kg, or the whole text if that is a number.
func LeadingNumber(text, decimal string) (float64, bool) {
	if text == "" || !isDigit(text[0]) && firstDigit(text) > 4 {
		return 0, false
	}
	value, ok, _ := ReadNumber(text, decimal)
	if end := strings.IndexFunc(text, unicode.IsLetter); !ok && end > 0 && isDigit(text[0]) && (text[end-1] == ' ' || len(text)-end <= 3) {
		value, ok, _ = ReadNumber(text[:end], decimal)
	}
	return value, ok
}

// ReadMonth gives Jan 2026 or 2026-01 as 2026-01, and a month's name alone as 0000-01.
func ReadMonth(text string) (string, bool) {
	if len(text) > len("septiembre de 2026") {
		return "", false
	}
	var room [3]string
	parts, month, ok := dateParts(strings.TrimSuffix(yearFirstMarks.Replace(text), "-"), room[:0])
	if month == "" && len(parts) == 2 && len(parts[1]) <= 2 && !strings.ContainsAny(text, " .,") {
		parts, month = parts[:1], parts[1]
	}
	switch number := smallNumber(month); {
	case !ok || number < 1 || number > 12 || len(parts) > 1 || len(parts) == 1 && len(parts[0]) != 4:
		return "", false
	case len(parts) == 0:
		return "0000-" + twoDigits(number), true
	default:
		return parts[0] + "-" + twoDigits(number), true
	}
}

// ReadCurrency gives the currency of an amount: its code where the sign has only one, and otherwise the sign.
func ReadCurrency(text string) string {
	n, _ := parseNumber(strings.Map(narrow, text))
	if codes := currencyCodes[strings.TrimSuffix(n.currency, ".")]; len(codes) == 1 {
		return codes[0]
	}
	return n.currency
}

// ReadDate gives a date as ISO text, and a month as its first day. One that can be read two ways is an error.
func ReadDate(text string) (iso string, ok bool, err error) {
	if month, ok := ReadMonth(text); ok && month > "1000" {
		return month + "-01", true, nil
	}
	d, ok := parseDate(strings.Map(narrow, tidy(text)))
	if ok && (d.shortYear || d.values[0] != "" && d.values[1] != "" && d.values[0] != d.values[1] && !d.dotted) {
		return "", false, fmt.Errorf("%s can be read as more than one date. Write it as in 2024-01-31.", shown(text))
	}
	return d.values[pick(0, d.values[0] != "")], ok, nil
}

// ReadSeconds gives the length of a duration, or the time since midnight.
func ReadSeconds(text string) (float64, bool) {
	s, ok := parseSpan(text)
	return s.seconds, ok
}

// IsOdd tells whether a text of a column of times is one that it keeps as text. Those that it reads have three parts.
func (c *Column) IsOdd(text string) bool {
	s, ok := parseSpan(text)
	return !ok || s.short && !c.Short
}

// Place names a cell that holds the text, if the column noted one.
func (c *Column) Place(text string) string {
	for _, example := range c.oddCells {
		if strings.HasPrefix(example, shown(text)+" in ") {
			return example
		}
	}
	return shown(text)
}
