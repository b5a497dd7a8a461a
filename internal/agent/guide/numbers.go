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

// digitsOf is the same for 1,10 and 1.1, for 09 and 9, and for 15 seconds and 15000 milliseconds.
func digitsOf(number string) string {
	return strings.Trim(withoutMarks.Replace(number), "0")
}

// ungrounded gives the numbers of a text that are not in its sources.
func ungrounded(text, sources string) []string {
	known := append(xslices.Map(slices.Concat(numberPattern.FindAllString(sources, -1), digitRun.FindAllString(sources, -1)), digitsOf), "")
	isKnown := func(number string) bool { return slices.Contains(known, digitsOf(number)) }
	var unknown []string
	for _, number := range numberPattern.FindAllString(text, -1) {
		if runs := xslices.Filter(digitRun.FindAllString(number, -1), func(run string) bool { return !isKnown(run) }); !isKnown(number) && len(runs) > 0 {
			unknown = append(unknown, number)
		}
	}
	return unknown
}

func valuesIn(text string) []float64 {
	return xslices.Map(numberPattern.FindAllString(text, -1), func(number string) float64 {
		fraction := append(decimals.FindStringSubmatch(number), "", "")[1]
		value, _ := strconv.ParseFloat(withoutMarks.Replace(number), 64) // only digits are left
		return value / math.Pow10(len(fraction))
	})
}

// workedOut gives, as text, what a request's numbers can make of a line's: a sum, a product, a percentage or an hour after noon.
func workedOut(line, request string) (results string) {
	for _, given := range valuesIn(request) {
		var all []float64
		if given < 12 {
			all = append(all, given+12)
		}
		for _, old := range valuesIn(line) {
			all = append(all, old+given, old-given, old*given, old*(1+given/100), old*(1-given/100))
		}
		for _, value := range all {
			results += strconv.FormatFloat(value, 'f', 2, 64) + " "
		}
	}
	return results
}
