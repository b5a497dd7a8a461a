package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// currencies gives each code the signs and words that stand for it. Several codes share a sign.
var currencies = map[string][]string{
	"USD": {"$", "US$"}, "CAD": {"$", "C$", "CA$"}, "AUD": {"$", "A$", "AU$"}, "NZD": {"$", "NZ$"}, "HKD": {"$", "HK$"},
	"SGD": {"$", "S$"}, "TWD": {"$", "NT$", "元"}, "MXN": {"$", "MX$"}, "ARS": {"$"}, "CLP": {"$"}, "COP": {"$"}, "BRL": {"R$"},
	"EUR": {"€", "Euro", "euro", "Euros", "euros"}, "GBP": {"£"}, "CHF": {"Fr", "SFr"}, "SEK": {"kr"}, "NOK": {"kr"}, "DKK": {"kr"}, "ISK": {"kr"},
	"PLN": {"zł"}, "CZK": {"Kč"}, "HUF": {"Ft"}, "RON": {"lei"}, "BGN": {"лв"}, "RUB": {"₽", "руб"}, "UAH": {"₴", "грн"}, "TRY": {"₺", "TL"},
	"JPY": {"¥", "￥", "円"}, "CNY": {"¥", "￥", "元", "RMB"}, "KRW": {"₩", "￦", "원"}, "INR": {"₹", "Rs"}, "PKR": {"Rs"}, "THB": {"฿"},
	"VND": {"₫", "đ"}, "IDR": {"Rp"}, "MYR": {"RM"}, "PHP": {"₱"}, "ILS": {"₪"}, "AED": nil, "SAR": nil, "EGP": nil,
	"NGN": {"₦"}, "KES": {"KSh"}, "ZAR": nil,
}

// currencyCodes gives, for each way to write a currency, the codes that it may mean.
var currencyCodes = func() map[string][]string {
	codes := map[string][]string{}
	for code, signs := range currencies {
		for _, written := range append([]string{code, strings.ToLower(code)}, signs...) {
			codes[written] = append(codes[written], code)
		}
	}
	return codes
}()

// currencyAt gives the currency that a text starts with, as it is written.
func currencyAt(text string) string {
	if r, size := utf8.DecodeRuneInString(text); unicode.Is(unicode.Sc, r) {
		return text[:size]
	}
	rest := strings.TrimPrefix(strings.TrimLeftFunc(text, unicode.IsLetter), "$")
	if currencyCodes[text[:len(text)-len(rest)]] == nil {
		return ""
	}
	return text[:len(text)-len(strings.TrimPrefix(rest, "."))]
}

func sameCurrency(a, b string) bool {
	others := currencyCodes[strings.TrimSuffix(b, ".")]
	return a == b || slices.ContainsFunc(currencyCodes[strings.TrimSuffix(a, ".")], func(code string) bool { return slices.Contains(others, code) })
}

func mixesCurrencies(written []string) bool {
	return slices.ContainsFunc(written, func(a string) bool {
		return slices.ContainsFunc(written, func(b string) bool { return !sameCurrency(a, b) })
	})
}

// side is the mark that a statement puts beside an amount in place of a sign.
type side uint8

const (
	unmarked side = iota
	credit
	debit
)

var sides = map[string]side{"CR": credit, "CREDIT": credit, "DR": debit, "DB": debit, "DEBIT": debit}

// cutSide takes a debit or credit mark from before or after an amount's digits.
func cutSide(before, digits, after string) (_ side, restBefore, restAfter string) {
	if before == "" && after == "" {
		return unmarked, "", ""
	}
	last := strings.TrimRight(after, ".)")
	rest := strings.TrimRightFunc(last, unicode.IsLetter)
	word := last[len(rest):]
	cents := len(digits) > 3 && strings.ContainsAny(digits[len(digits)-3:len(digits)-2], ".,")
	switch {
	case word == "dB":
	case sides[strings.ToUpper(word)] != unmarked:
		return sides[strings.ToUpper(word)], before, strings.TrimSuffix(rest, "(")
	case cents && (word == "H" || word == "C"): // Haben; credit
		return credit, before, rest
	case cents && (word == "S" || word == "D"): // Soll; debit
		return debit, before, rest
	}
	// Without cents, CR2032 and DR 4 are codes.
	rest = strings.TrimLeftFunc(before, unicode.IsLetter)
	if mark := sides[strings.ToUpper(before[:len(before)-len(rest)])]; mark != unmarked && cents {
		return mark, strings.TrimPrefix(rest, "."), after
	}
	return unmarked, before, after
}
