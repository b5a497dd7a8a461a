package xlsx

import (
	"regexp"
	"slices"
	"strings"
)

// takesRanges are the computable functions whose arguments may be ranges. Anywhere else excelize takes a range for
// its first cell, where Excel works through all of them.
//
//nolint:misspell // AVERAGEIFS is a function
var takesRanges = strings.Fields(`AND AVERAGE AVERAGEA AVERAGEIF AVERAGEIFS CONCAT COUNT COUNTA COUNTBLANK COUNTIF COUNTIFS
	HLOOKUP INDEX LARGE MATCH MAX MAXIFS MEDIAN MIN MINIFS NPV OR PRODUCT RANK SMALL STDEV STDEV.P STDEV.S SUM SUMIF SUMIFS
	SUMPRODUCT TEXTJOIN VAR VLOOKUP XLOOKUP`)

// firstArgument holds what goes around the first argument of a function that excelize would get wrong: it takes only
// 1 for true, and rounds binary noise up or down as if it were a digit.
var firstArgument = map[string][2]string{
	"IF": {"AND(", ")"}, "ROUNDUP": {"0.99999999999999*ROUND(", ",10)"}, "ROUNDDOWN": {"ROUND(", ",10)"}, "TRUNC": {"ROUND(", ",10)"},
}

var (
	piecePattern     = regexp.MustCompile(`"[^"]*"|[\w.]*\(|Sheet\d+![A-Z]+\d+(:[A-Z]+\d+)?|\S`)
	lonePattern      = regexp.MustCompile(`^Sheet\d+![A-Z]+\d+$`)
	criteriaFunction = regexp.MustCompile(`.IFS?$`)
	// loneCondition is a cell as a condition, which AND would pass over if it is blank.
	loneCondition = regexp.MustCompile(`(\bIF\(\s*Sheet\d+![A-Z]+\d+)\s*,`)
	// blankTest is a comparison with "", which in excelize a blank cell fails.
	blankTest = regexp.MustCompile(`(Sheet\d+![A-Z]+\d+)\s*(=|<>)\s*""(\s*(?:[,)]|$))`)
)

// forExcelize respells a translated formula so that excelize gives Excel's result, or reports that it cannot.
func forExcelize(text string) (string, bool) {
	type call struct{ name, closing string }
	text = blankTest.ReplaceAllString(text, "LEN($1)${2}0$3")
	text = loneCondition.ReplaceAllString(text, "$1+0,")
	var out strings.Builder
	open, copied, previous := []call{{}}, 0, ""
	for _, at := range piecePattern.FindAllStringSubmatchIndex(text, -1) {
		piece, inner := text[at[0]:at[1]], &open[len(open)-1]
		out.WriteString(text[copied:at[0]])
		if piece == "," || piece == ")" {
			out.WriteString(inner.closing)
			inner.closing = ""
		}
		out.WriteString(piece)
		switch isRange := at[2] >= 0; {
		case strings.HasSuffix(piece, "("):
			name := strings.TrimPrefix(strings.TrimSuffix(piece, "("), "_XLFN.")
			open = append(open, call{name, firstArgument[name][1]})
			out.WriteString(firstArgument[name][0])
		case piece == ")" && len(open) > 1:
			open = open[:len(open)-1]
		case piece == `""` && criteriaFunction.MatchString(inner.name):
			return "", false // excelize matches no blank cell with it
		case isRange:
			next := strings.TrimSpace(text[at[1]:]) + " "
			isArgument := (previous == "," || strings.HasSuffix(previous, "(")) && (next[0] == ',' || next[0] == ')')
			if !isArgument || !slices.Contains(takesRanges, inner.name) {
				return "", false
			}
		}
		copied, previous = at[1], piece
	}
	return out.String(), true
}

// subtle matches what excelize may compute otherwise than Excel: comparisons, text, and all but the simplest functions.
var subtle = regexp.MustCompile(`[=<>&"]|[\w.]+\(`)

// isPlain reports whether a formula is arithmetic, whose computed value outranks a stored one that differs.
func isPlain(text string) bool {
	return !slices.ContainsFunc(subtle.FindAllString(text, -1), func(piece string) bool {
		return !slices.Contains([]string{"SUM(", "AVERAGE(", "MIN(", "MAX(", "COUNT(", "ABS(", "ROUND(", "TODAY(", "NOW("}, piece)
	})
}
