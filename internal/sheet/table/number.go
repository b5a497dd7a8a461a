package table

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// numberReadings are the decimal marks, in the order of number.values.
var numberReadings = [2]string{".", ","}

// maxDigits is the longest whole number that a spreadsheet keeps exactly. A longer one is an id.
const maxDigits = 15

// number is a text read with each decimal mark.
type number struct {
	values   [2]float64
	valid    [2]bool
	code     bool // it has leading zeros or too many digits, is a telephone number, or is spelled like 1E5
	percent  bool
	side     side
	currency string
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func countDigits(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// firstDigit is several times as fast as strings.IndexAny on texts as short as cells.
func firstDigit(text string) int {
	for i := range len(text) {
		if isDigit(text[i]) {
			return i
		}
	}
	return -1
}

// parsePlain reads the commonest numbers, 1200 and 12.5, in one pass. It leaves 007 and 1.200, which say more.
func parsePlain(text string) (n number, ok bool) {
	whole := countDigits(text)
	decimals := len(text) - whole - 1
	if whole == 0 || len(text) > maxDigits || whole > 1 && text[0] == '0' ||
		whole < len(text) && (text[whole] != '.' || decimals == 0 || decimals == 3 || countDigits(text[whole+1:]) != decimals) {
		return n, false
	}
	if value := float64(smallNumber(text[:whole])); whole == len(text) {
		return number{values: [2]float64{value, value}, valid: [2]bool{true, true}}, true
	}
	// Both are whole numbers that a float holds exactly, so their quotient is rounded as ParseFloat would round it.
	scale := math.Pow10(decimals)
	n.values[0], n.valid[0] = (float64(smallNumber(text[:whole]))*scale+float64(smallNumber(text[whole+1:])))/scale, true
	return n, true
}

func parseNumber(text string) (number, bool) {
	if n, ok := parsePlain(text); ok {
		return n, true
	}
	return parseSpelled(text)
}

func parseSpelled(text string) (n number, ok bool) {
	start := firstDigit(text)
	if start < 0 || len(text) > 64 {
		return n, false
	}
	end := len(text)
	for !isDigit(text[end-1]) {
		end--
	}
	if start > 0 && (text[start-1] == '.' || text[start-1] == ',') {
		if previous, _ := utf8.DecodeLastRuneInString(text[:start-1]); !unicode.IsLetter(previous) {
			start--
		}
	}
	body := text[start:end]
	before, after := text[:start], text[end:]
	// Most words end here. Only an amount with cents can begin with other letters than a currency's.
	if (text[0]|0x20)-'a' < 26 && currencyAt(before) == "" && !strings.ContainsAny(body, ".,") {
		return n, false
	}
	n.side, before, after = cutSide(before, body, after)
	negative, ok := n.readSigns(before, after)
	if !ok || negative && n.side == credit {
		return n, false
	}
	whole := countDigits(body) == len(body)
	n.code = len(body) > 1 && body[0] == '0' && !strings.ContainsAny(body, ".,eE") && n.currency == "" && !n.percent ||
		whole && len(body) > maxDigits || text[0] == '+' && len(body) > 9 && !strings.ContainsAny(body, ".,") ||
		!whole && strings.ContainsAny(body, "eE") && !strings.ContainsAny(body, ".,+-")
	for reading := range n.values {
		if whole && reading > 0 {
			n.values[1], n.valid[1] = n.values[0], n.valid[0]
			break
		}
		n.values[reading], n.valid[reading] = readDigits(body, numberReadings[reading][0], n.percent)
		if negative || n.side == debit {
			n.values[reading] = 0 - n.values[reading] // never a negative zero
		}
	}
	return n, n.valid[0] || n.valid[1]
}

// readSigns reads what stands before and after the digits: a minus or brackets, a currency, a percent sign.
func (n *number) readSigns(before, after string) (negative, ok bool) {
	if before == "" && after == "" {
		return false, true
	}
	if strings.Contains(before, "(") && strings.Contains(after, ")") {
		before, after, negative = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1), true
	}
	for _, noCents := range []string{".-", ",-", ".–", ",–"} {
		after = strings.TrimPrefix(after, noCents)
	}
	signed := negative
	for rest := before + " " + after; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.IsSpace(r):
		case !signed && (r == '-' || r == '−' || r == '–' || r == '▲' || r == '△'):
			signed, negative = true, true
		case !signed && r == '+' && len(rest) > len(after):
			signed = true
		case r == '%' && !n.percent:
			n.percent = true
		default:
			written := currencyAt(rest)
			if written == "" || n.currency != "" && !sameCurrency(n.currency, written) {
				return false, false
			}
			if size = len(written); size >= len(n.currency) { // of "$5 USD", the code says more
				n.currency = written
			}
		}
		rest = rest[size:]
	}
	return negative, true
}

// readDigits reads an unsigned number with the given decimal mark.
func readDigits(body string, mark byte, percent bool) (float64, bool) {
	exponent := 0
	if at := strings.IndexAny(body, "eE"); at >= 0 {
		var err error
		if exponent, err = strconv.Atoi(body[at+1:]); err != nil || exponent > 400 || exponent < -400 {
			return 0, false
		}
		body = body[:at]
	}
	whole, fraction := body, ""
	if at := strings.IndexByte(body, mark); at >= 0 {
		whole, fraction = body[:at], body[at+1:]
	}
	if countDigits(fraction) != len(fraction) {
		return 0, false
	}
	if countDigits(whole) != len(whole) {
		if whole = ungroup(whole); whole == "" {
			return 0, false
		}
	}
	if percent {
		exponent -= 2
	}
	if fraction != "" {
		whole += "." + fraction
	}
	if exponent != 0 {
		whole += "e" + strconv.Itoa(exponent)
	}
	value, err := strconv.ParseFloat(whole, 64)
	return value, err == nil
}

// ungroup removes thousands separators, or gives nothing if the groups are not those of a number.
func ungroup(text string) string {
	lead := countDigits(text)
	separator, _ := utf8.DecodeRuneInString(text[lead:])
	if lead < 1 || lead > 3 || text[0] == '0' || !strings.ContainsRune(".,'’ \u00a0\u202f\u2009", separator) {
		return ""
	}
	groups := strings.Split(text, string(separator))
	for i, group := range groups[1:] {
		indian := len(group) == 2 && separator == ',' && i < len(groups)-2 // 12,34,567
		if countDigits(group) != len(group) || len(group) != 3 && !indian {
			return ""
		}
	}
	return strings.Join(groups, "")
}
