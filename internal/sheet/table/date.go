package table

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// dateReadings are the orders of day and month, in the order of date.values.
var dateReadings = [2]string{"dmy", "mdy"}

// date is a text read day first and month first, as ISO text. A reading that gives no date is empty.
type date struct {
	values    [2]string
	dotted    bool // 01.02.2024, which by custom has the day first
	shortYear bool // its year has two digits, and is given in the 2000s until the column settles the century
}

// monthNames are in English, German, French, Spanish, Italian, Dutch and Portuguese.
var monthNames = [12]string{
	" january januar jänner janvier enero gennaio januari janeiro",
	" february februar février febrero febbraio februari fevereiro",
	" march märz mrz mars marzo maart mrt março",
	" april avril abril aprile",
	" may mai mayo maggio mei maio",
	" june juni juin junio giugno junho",
	" july juli juillet julio luglio julho",
	" august août agosto augustus",
	" september septembre septiembre settembre setembro",
	" october oktober octobre octubre ottobre outubro",
	" november novembre noviembre novembro",
	" december dezember décembre diciembre dicembre dezembro",
}

// dateFiller are the words that a date may hold and that add nothing.
const dateFiller = " st nd rd th of at de er mon monday tue tues tuesday wed wednesday thu thur thurs thursday fri friday" +
	" sat saturday sun sunday montag dienstag mittwoch donnerstag freitag samstag sonntag "

func parseDate(text string) (d date, ok bool) {
	if len(text) < 6 || len(text) > 64 || !mayBeDate(text) {
		return d, false
	}
	day, clock, ok := splitClock(text)
	if !ok {
		return d, false
	}
	yearFirst := strings.ContainsAny(day, "年년")
	if yearFirst {
		day = yearFirstMarks.Replace(day)
	}
	if digits := strings.TrimSpace(day); isCompactDate(digits) {
		day = digits[:4] + "-" + digits[4:6] + "-" + digits[6:]
	}
	var room [3]string
	parts, month, ok := dateParts(day, room[:0])
	switch {
	case !ok:
		return d, false
	case month != "" && len(parts) == 2:
		if len(parts[0]) == 4 {
			parts[0], parts[1] = parts[1], parts[0]
		}
		iso := isoDate(parts[1], month, parts[0], clock)
		d.values, d.shortYear = [2]string{iso, iso}, len(parts[1]) == 2
	case month != "" || len(parts) != 3 || !evenlySeparated(day) || yearFirst && len(parts[0]) != 4:
		return d, false
	case len(parts[0]) == 4:
		iso := isoDate(parts[0], parts[1], parts[2], clock)
		d.values = [2]string{iso, iso}
	default:
		d.values = [2]string{isoDate(parts[2], parts[1], parts[0], clock), isoDate(parts[2], parts[0], parts[1], clock)}
		d.dotted, d.shortYear = strings.Contains(day, "."), len(parts[2]) == 2
	}
	return d, d.values != [2]string{}
}

// mayBeDate spares most words a closer look: a date has two numbers, or is one of eight digits.
func mayBeDate(text string) bool {
	start := firstDigit(text)
	if start < 0 {
		return false
	}
	size := countDigits(text[start:])
	return size == 8 || firstDigit(text[start+size:]) >= 0
}

// yearFirstMarks follow the year, the month and the day in Chinese, Japanese and Korean.
var yearFirstMarks = strings.NewReplacer("年", "-", "月", "-", "日", " ", "号", " ", "년", "-", "월", "-", "일", " ")

// isCompactDate knows 20260105. Alone it is also a number, so only a whole column of them counts as dates.
func isCompactDate(text string) bool {
	return len(text) == 8 && (text[:2] == "19" || text[:2] == "20") && countDigits(text) == 8 && isoDate(text[:4], text[4:6], text[6:], "") != ""
}

func evenlySeparated(day string) bool {
	return strings.Count(day, "-") == 2 || strings.Count(day, "/") == 2 || strings.Count(day, ".") >= 2
}

// dateParts gives the runs of digits and the number of the month, if it is named.
func dateParts(text string, parts []string) (numbers []string, month string, ok bool) {
	for {
		if text = strings.TrimLeft(text, " \u00a0,./-"); text == "" {
			return parts, month, true
		}
		size := countDigits(text)
		if size > 0 {
			parts, text = append(parts, text[:size]), text[size:]
			continue
		}
		if size = strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }); size < 0 {
			size = len(text)
		}
		word := strings.ToLower(text[:size])
		if !isFiller[word] {
			if month != "" {
				return nil, "", false
			}
			if month = monthsByStart[word]; month == "" {
				return nil, "", false
			}
		}
		text = text[size:]
	}
}

var isFiller, monthsByStart = dateWords()

// dateWords knows a month by three bytes of its name, or more. The earlier of two months wins.
func dateWords() (filler map[string]bool, months map[string]string) {
	filler, months = map[string]bool{}, map[string]string{}
	for word := range strings.FieldsSeq(dateFiller) {
		filler[word] = true
	}
	for i, names := range slices.Backward(monthNames[:]) {
		for name := range strings.FieldsSeq(names) {
			for end := 3; end <= len(name); end++ {
				months[name[:end]] = strconv.Itoa(i + 1)
			}
		}
	}
	return filler, months
}

// isoDate takes runs of digits, and gives nothing unless they are a real day.
func isoDate(year, month, day, clock string) string {
	if len(year) != 2 && len(year) != 4 || len(month) > 2 || len(day) > 2 {
		return ""
	}
	y, m, d := smallNumber(year), smallNumber(month), smallNumber(day)
	if len(year) == 2 {
		y += 2000
	}
	when := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	if y < 1000 || int(when.Month()) != m || when.Day() != d {
		return ""
	}
	return strconv.Itoa(y) + "-" + twoDigits(m) + "-" + twoDigits(d) + clock
}

func smallNumber(digits string) (n int) {
	for i := range len(digits) {
		n = n*10 + int(digits[i]-'0')
	}
	return n
}

func twoDigits(n int) string { return string([]byte{byte('0' + n/10), byte('0' + n%10)}) }

// splitClock parts a date from its time of day, which it spells as the ending of an ISO date. Midnight is no ending,
// as in a workbook.
func splitClock(text string) (day, clock string, ok bool) {
	throughHour, _, found := strings.Cut(text, ":")
	if !found {
		return text, "", true
	}
	day = strings.TrimRight(throughHour, "0123456789")
	clock, ok = parseClock(text[len(day):])
	if clock == "00:00:00" {
		return strings.TrimSuffix(day, "T"), "", ok
	}
	return strings.TrimSuffix(day, "T"), " " + clock, ok
}

// parseClock spells a time of day as hh:mm:ss, keeping a fraction of a second and an offset from UTC.
func parseClock(text string) (string, bool) {
	var parts [3]int
	for i := range parts {
		size := countDigits(text)
		if size != 2 && (i > 0 || size != 1) {
			return "", false
		}
		parts[i], text = smallNumber(text[:size]), text[size:]
		if i == 2 || i == 1 && !strings.HasPrefix(text, ":") {
			break
		}
		var found bool
		if text, found = strings.CutPrefix(text, ":"); !found {
			return "", false
		}
	}
	fraction := ""
	if strings.HasPrefix(text, ".") {
		size := 1 + countDigits(text[1:])
		fraction, text = strings.TrimSuffix(strings.TrimRight(text[:size], "0"), "."), text[size:]
	}
	hour, offset, ok := readClockEnding(parts[0], text)
	if !ok || hour > 23 || parts[1] > 59 || parts[2] > 59 {
		return "", false
	}
	return twoDigits(hour) + ":" + twoDigits(parts[1]) + ":" + twoDigits(parts[2]) + fraction + offset, true
}

// readClockEnding reads what may follow a time: AM or PM, and then an offset from UTC.
func readClockEnding(hour int, ending string) (_ int, offset string, ok bool) {
	ending = strings.ToLower(strings.TrimFunc(ending, isPadding))
	for i, half := range []string{"am", "pm", "a.m.", "p.m."} {
		if rest, found := strings.CutPrefix(ending, half); found {
			if hour > 12 {
				return 0, "", false
			}
			hour, ending = hour%12+12*(i%2), strings.TrimFunc(rest, isPadding)
			break
		}
	}
	if ending = strings.TrimPrefix(strings.TrimPrefix(ending, "utc"), "gmt"); ending == "" || ending == "z" || ending == "uhr" {
		return hour, "", true
	}
	digits := strings.Replace(ending[1:], ":", "", 1)
	if len(digits)%2 == 1 {
		digits = "0" + digits
	}
	if len(digits) == 2 {
		digits += "00"
	}
	if ending[0] != '+' && ending[0] != '-' || len(digits) != 4 || countDigits(digits) != 4 {
		return 0, "", false
	}
	if digits == "0000" {
		return hour, "", true
	}
	return hour, ending[:1] + digits[:2] + ":" + digits[2:], true
}
