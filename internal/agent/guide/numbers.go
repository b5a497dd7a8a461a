package guide

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

var (
	digitRun = lazyregexp.New(`\d+`)
	// numberPattern takes 1,100.50 for one number, and so also the cells 1,100 of a row.
	numberPattern = lazyregexp.New(`\d+(?:[.,]\d+)*`)
	datePattern   = lazyregexp.New(`\b(?:\d{4}-\d\d-(\d\d)|(\d\d?)[./](\d\d?)[./]\d{4})\b`)
)

var withoutMarks = strings.NewReplacer(".", "", ",", "")

// readingsOf gives the values that a number can stand for. In 1.200 the mark may be a decimal one or not.
func readingsOf(number string) []float64 {
	whole, _ := strconv.ParseFloat(withoutMarks.Replace(number), 64) // only digits are left
	switch at := strings.LastIndexAny(number, ".,"); {
	case at < 0:
		return []float64{whole}
	case len(number)-at-1 == 3:
		return []float64{whole, whole / 1000}
	default:
		return []float64{whole / math.Pow10(len(number)-at-1)}
	}
}

// ungrounded gives the numbers of a text that are not in its sources. The parts of a date or a row may each be there.
func ungrounded(text, sources string) []string {
	known := map[float64]bool{0: true}
	for _, number := range slices.Concat(numberPattern.FindAllString(sources, -1), digitRun.FindAllString(sources, -1)) {
		for _, value := range readingsOf(number) {
			known[value] = true
		}
	}
	isNew := func(number string) bool {
		return !slices.ContainsFunc(readingsOf(number), func(value float64) bool { return known[value] })
	}
	return xslices.Filter(numberPattern.FindAllString(text, -1), func(number string) bool {
		return isNew(number) && slices.ContainsFunc(digitRun.FindAllString(number, -1), isNew)
	})
}

func valuesIn(text string) []float64 {
	return xslices.Map(numberPattern.FindAllString(text, -1), func(number string) float64 { return readingsOf(number)[0] })
}

// isWorkedOut reports whether a request's numbers can make a number of a line's: by a sum, a product or a percentage, as an hour
// after noon, or in a smaller unit.
func isWorkedOut(number, line, request string) bool {
	var results []float64
	for _, given := range valuesIn(request) {
		if results = append(results, given/100, given*24, given*60, given*1000); given < 12 {
			results = append(results, given+12)
		}
		for _, old := range valuesIn(line) {
			results = append(results, old+given, math.Abs(old-given), old*given, old*(1+given/100), old*(1-given/100))
		}
	}
	return slices.ContainsFunc(readingsOf(number), func(value float64) bool {
		return slices.ContainsFunc(results, func(result float64) bool { return math.Abs(result-value) < 0.006 })
	})
}

var amountCell = lazyregexp.New(`^[-+]?\p{Sc}? ?\d[\d.,]* ?[%\p{Sc}]?$`)

// sortOf tells a cell's amount from a date, from a phone's or an account's number, and from words.
func sortOf(value string) string {
	const longest = 8
	switch digits := len(strings.Join(digitRun.FindAllString(value, -1), "")); {
	case datePattern.MatchString(value):
		return "date"
	case digits > longest && 2*digits > len(value) && !decimals.MatchString(value):
		return "code"
	case amountCell.MatchString(value):
		return "amount"
	}
	return "words"
}

// changedBy adds a number to a cell's amount, takes it off, or multiplies by it. It keeps the cell's unit and decimal mark,
// and gives up where a mark can be read in two ways or a digit would be lost.
func changedBy(old, sign string, by float64) (sum string, known bool) {
	if old == "" {
		old = "0"
	}
	number := numberPattern.FindString(old)
	if sortOf(old) != "amount" || len(readingsOf(number)) > 1 || strings.Count(number, ".")+strings.Count(number, ",") > 1 ||
		sign != "*" && math.Round(by*100)/100 != by {
		return "", false
	}
	before, after, _ := strings.Cut(old, number)
	value := readingsOf(number)[0]
	if strings.HasPrefix(before, "-") {
		before, value = before[1:], -value
	}
	if value = map[string]float64{"+": value + by, "-": value - by, "*": value * by}[sign]; value < 0 {
		before = "-" + before
	}
	mark := strings.IndexAny(number, ".,")
	if mark < 0 {
		return before + strings.TrimSuffix(strconv.FormatFloat(math.Abs(value), 'f', 2, 64), ".00") + after, true
	}
	return before + strings.Replace(strconv.FormatFloat(math.Abs(value), 'f', max(len(number)-mark-1, 2), 64), ".", number[mark:mark+1], 1) + after, true
}
