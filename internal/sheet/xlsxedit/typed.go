package xlsxedit

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/recalc"
	sheettable "alcove/internal/sheet/table"
)

const (
	// Excel keeps so many digits of a number, and so many UTF-16 units of a text.
	maxDigits, maxText = 15, 32767

	dateCode     = `yyyy\-mm\-dd`
	dateTimeCode = dateCode + `\ hh:mm:ss`
)

// A setting is what is known of the cell that a text is typed into.
type setting struct {
	style
	// usual is the value that it has, or that above it if its row is new.
	usual recalc.Value
	// borrowed is set if its style is that of the row above, which may hold another kind of value.
	borrowed bool
	// comma is what the commas in the call's other numbers are.
	comma commaUse
}

func (s setting) expectsNumber() bool { return s.usual.Kind == recalc.Number || !s.isGeneral }

// interpret gives the value that a typed text stands for, and the number format that it needs if the cell's will not do.
func (w *workbook) interpret(typed string, in setting) (value recalc.Value, code string, err error) {
	if err := checkLength(typed); err != nil {
		return value, "", err
	}
	bare := strings.TrimSpace(typed)
	quoted, isQuoted := strings.CutPrefix(typed, "'")
	first, _ := utf8.DecodeRuneInString(quoted)
	switch {
	case bare == "":
		return value, "", nil
	case isQuoted && quoted != "" && (!unicode.IsLetter(first) || isBool(quoted)): // 't Hooft keeps his
		return textValue(quoted), "", nil
	case in.isText || isCodeLike(bare, in.usual):
		return textValue(typed), "", nil
	case isBool(bare):
		return boolValue(strings.EqualFold(bare, "true")), "", nil
	case in.isTime:
		if bare, err = asISO(bare, in.order); err != nil {
			return value, "", err
		}
	}
	if serial, code, ok := w.serialOf(bare); ok {
		if showsDay := strings.Contains(w.spelledIn(in.style, someDay), "-"); in.isTime && showsDay == strings.Contains(bare, "-") {
			code = ""
		}
		return numberValue(serial), code, nil
	}
	if number, err := strconv.ParseUint(bare, 10, 49); err == nil && w.spelledIn(in.style, float64(number)) == bare && bare[0] == '0' {
		return numberValue(float64(number)), "", nil // the format supplies its zeros
	}
	return interpretAmount(typed, in)
}

func checkLength(text string) error {
	if len(text) > maxText && len(utf16.Encode([]rune(text))) > maxText {
		return fmt.Errorf("a cell holds at most %d characters", maxText)
	}
	return nil
}

func (w *workbook) spelledIn(s style, number float64) string {
	return s.Number(number, w.date1904).Text
}

func isBool(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

// isCodeLike keeps 10115 a text in the place of 01067, so that lookups go on finding it.
func isCodeLike(typed string, usual recalc.Value) bool {
	return len(usual.Text) > 1 && usual.Text[0] == '0' && len(typed) == len(usual.Text) && isDigits(typed+usual.Text)
}

var (
	localDate  = regexp.MustCompile(`^(\d{1,4})([./-])\s?(\d{1,2})[./-]\s?(\d{1,4})( \d.*)?$`)
	namedMonth = regexp.MustCompile(`\pL{3}`)
	duration   = regexp.MustCompile(`^(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d{1,3})?))?$`)
)

// asISO respells a date that can be read in one way only, given the order in which its cell shows one. It leaves what is no date as it is.
func asISO(typed string, order byte) (string, error) {
	parts := localDate.FindStringSubmatch(typed)
	if parts == nil {
		_, isMonth := sheettable.ReadMonth(typed)
		if iso, ok, _ := sheettable.ReadDate(typed); ok && !isMonth && namedMonth.MatchString(typed) {
			return iso, nil
		}
		return typed, nil
	}
	day, _ := strconv.Atoi(parts[1])
	month, _ := strconv.Atoi(parts[3])
	year, _ := strconv.Atoi(parts[4])
	switch {
	case len(parts[1]) == 4:
		day, year = year, day
	case len(parts[4]) < 4 || order == 0 && parts[2] != "." && day <= 12 && month <= 12 && day != month:
		return "", fmt.Errorf("%.30s can be read as more than one date. Write it as YYYY-MM-DD", typed)
	case month > 12, day <= 12 && order == 'm' && parts[2] != ".":
		day, month = month, day
	}
	iso := fmt.Sprintf("%04d-%02d-%02d", year, month, day)
	if _, err := time.Parse(time.DateOnly, iso); err != nil {
		return "", fmt.Errorf("there is no day %.30s. Write a date as YYYY-MM-DD", typed)
	}
	return iso + parts[5], nil
}

// serialOf reads an ISO date, a time of day or a duration, and gives a number format that shows it.
func (w *workbook) serialOf(text string) (serial float64, code string, ok bool) {
	if len(text) < len("0:00") || text[0]-'0' > 9 || !strings.ContainsAny(text, "-:") {
		return 0, "", false
	}
	if parts := duration.FindStringSubmatch(text); parts != nil {
		for _, part := range parts[1:] {
			number, _ := strconv.ParseFloat(cmp.Or(part, "0"), 64)
			serial = serial*60 + number
		}
		if serial, code = serial/(24*60*60), "hh:mm"; serial >= 1 {
			code = "[h]:mm"
		}
		if parts[3] != "" {
			code += ":ss"
		}
		return serial, code, true
	}
	const days1904 = 1462
	code = dateCode
	for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02 15:04"} {
		if moment, err := time.Parse(layout, strings.Replace(text, "T", " ", 1)); err == nil && moment.Year() >= 1900 {
			if serial = cell.Serial(moment); w.date1904 {
				serial -= days1904
			}
			return serial, code, serial >= 0
		}
		code = dateTimeCode
	}
	return 0, "", false
}

const currencies = "$€£¥₹"

var (
	amount       = regexp.MustCompile(`^([-−]?)([` + currencies + `]?)[ \x{a0}]?(-?)([\d.,' \x{a0}\x{202f}]*\d)[ \x{a0}]?([%` + currencies + `]?)$`)
	inBrackets   = regexp.MustCompile(`^\((.+)\)$`)
	signed       = regexp.MustCompile(`^\+(\d{1,6}(?:[.,]\d+)*%?)$`) // a longer one is a telephone number
	plainDigits  = regexp.MustCompile(`^(0|[1-9]\d*|)(\.\d+)?$`)
	exponent     = regexp.MustCompile(`^-?\d(\.\d+)?[eE][-+]?\d+$`)
	eitherMark   = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)
	commaGroups  = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	decimalComma = regexp.MustCompile(`^(0|[1-9]\d*|[1-9]\d{0,2}(\.\d{3})+),\d+$`)
	otherGroups  = regexp.MustCompile(`^[1-9]\d{0,2}(([' \x{a0}\x{202f}]\d{3})+([.,]\d+)?|(\.\d{3}){2,})$`)
)

// interpretAmount reads a number, which may have a currency or a percent sign. All else is text.
func interpretAmount(typed string, in setting) (value recalc.Value, code string, err error) {
	bare := strings.TrimSpace(typed)
	if in.expectsNumber() && exponent.MatchString(bare) {
		if number, err := strconv.ParseFloat(bare, 64); err == nil {
			return numberValue(number), "", nil
		}
	}
	if in.expectsNumber() {
		bare = signed.ReplaceAllString(inBrackets.ReplaceAllString(bare, "-$1"), "$1")
	}
	parts := amount.FindStringSubmatch(bare)
	if parts == nil || parts[1] != "" && parts[3] != "" || parts[2] != "" && parts[5] != "" {
		return textValue(typed), "", nil
	}
	unit := parts[2] + parts[5]
	digits, err := plainNumber(in.settleComma(parts[4], unit), unit, in.expectsNumber() || unit != "")
	whole, fraction, _ := strings.Cut(digits, ".")
	if digits == "" || len(whole) > maxDigits {
		return textValue(typed), "", err
	}
	if code = strings.TrimSuffix("0."+strings.Repeat("0", min(len(fraction), maxDigits)), "."); unit == "%" {
		digits += "e-2"
	}
	number, _ := strconv.ParseFloat(digits, 64)
	if parts[1]+parts[3] != "" && number != 0 {
		number = -number
	}
	code, err = formatFor(number, code, parts[2], parts[5], in)
	return numberValue(number), code, err
}

// plainNumber gives digits with a decimal point and no groups, or "" if they are no number.
func plainNumber(digits, unit string, expected bool) (string, error) {
	without := func(marks string) string {
		return strings.Map(func(r rune) rune {
			if strings.ContainsRune(marks, r) {
				return -1
			}
			return r
		}, digits)
	}
	switch {
	case plainDigits.MatchString(digits):
		return digits, nil
	case eitherMark.MatchString(digits) && (unit == "" || unit == "%" || unit == "€"):
		return "", fmt.Errorf("%s can be read as two numbers. Write %s or %s, or '%[1]s for a text", digits, without(","), strings.Replace(digits, ",", ".", 1))
	case commaGroups.MatchString(digits):
		return without(","), nil
	case decimalComma.MatchString(digits) && (expected || strings.LastIndex(digits, ",") == len(digits)-len(",00")):
		return strings.Replace(without("."), ",", ".", 1), nil
	case !expected || !otherGroups.MatchString(digits):
		return "", nil
	case strings.Count(digits, ".") > 1:
		return without("."), nil
	}
	return strings.Replace(without("' \u00a0\u202f"), ",", ".", 1), nil
}

// formatFor gives the format in which a number means what was typed, or "" if the cell's own does.
func formatFor(number float64, digits, before, after string, in setting) (string, error) {
	unit := before + after
	shown := strings.ReplaceAll(in.code, "[$", "[") // [$€-407] is a euro
	isFree := in.isGeneral || in.isTime || in.isPercent()
	seemsNoShare := in.isPercent() && math.Abs(number) >= 2 && math.Abs(in.usual.Number) < 2
	switch {
	case unit == "" && in.borrowed && (in.isTime || seemsNoShare):
		return general, nil
	case unit == "" && seemsNoShare:
		return "", fmt.Errorf("the cell shows percentages, so %v can be read in two ways. Write %[1]v%% or %v%%", number, number*100)
	case unit == "%" && !in.isPercent():
		return digits + "%", nil
	case unit == "" || unit == "%":
	case isFree && before != "":
		return `"` + unit + `"#,##` + digits, nil
	case isFree:
		return "#,##" + digits + `\ "` + unit + `"`, nil
	case strings.ContainsAny(shown, currencies) && !strings.Contains(shown, unit):
		return "", fmt.Errorf("the cell shows another currency than %s. Convert the amount, and write it without a sign", unit)
	}
	return "", nil
}
