package ods

import (
	"regexp"
	"strings"
)

var (
	formulaWord = regexp.MustCompile(`"[^"]*"|\[(?:'[^']*'|[^\]])*\]|;`)
	// A corner is perhaps a sheet, then a point, and then a cell.
	corner = regexp.MustCompile(`\$?((?:'[^']*'|[^'.:])*)\.([^:]*)`)
)

// asInExcel respells of:=SUM([$Plan.B2:.B3];1) as SUM(Plan!B2:B3,1), so that formulas read alike in both kinds of file.
func asInExcel(formula string) string {
	_, formula, _ = strings.Cut(formula, "=")
	return formulaWord.ReplaceAllStringFunc(formula, func(word string) string {
		switch word[0] {
		case ';':
			return ","
		case '"':
			return word
		}
		return corner.ReplaceAllStringFunc(word[1:len(word)-1], func(one string) string {
			parts := corner.FindStringSubmatch(one)
			return strings.TrimPrefix(parts[1]+"!"+parts[2], "!")
		})
	})
}
