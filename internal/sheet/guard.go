package sheet

import (
	"regexp"
	"strings"
)

const (
	operator = `[-+*/^&=<>]`
	operand  = `[-+(\s]*(\d+\.?\d*(e[-+]?\d+)?%?|"[^"]*"|[$\pL_][$\pL\d_.:]*)[)\s]*`
)

var (
	// reachesOut matches a call of a function, a link to another program, and a reference to another sheet or file.
	reachesOut = regexp.MustCompile(`(` + operator + `|[(,;@])\s*[\pL_][\pL\d_.]*\s*\(|\||![\pL\d$'_]|\[.*\]\S|://`)
	// calculation matches text that is a formula from end to end.
	calculation = regexp.MustCompile(`(?i)^` + operand + `(` + operator + `+` + operand + `)+$|^[-+\s]*\$?[a-z]{1,3}\$?\d+$`)
	// dialled matches a number with an exponent, and digits that are grouped as in a telephone number.
	dialled = regexp.MustCompile(`^[-+][\d\s().]+([-/][\d\s().]+)*([eE][-+]?\d+)?$`)
)

// runsAsFormula reports whether a spreadsheet would compute something from a text. Much that starts with a sign is
// only an amount, a telephone number or an item of a list, and must stay as it is.
func runsAsFormula(text string) bool {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	switch {
	case len(text) < 2:
		return false
	case text[0] == '=':
		return true
	case text[0] != '@' && text[0] != '+' && text[0] != '-', strings.Trim(text[1:], "0123456789.,") == "":
		return false
	}
	return reachesOut.MatchString(text) || calculation.MatchString(text) && !dialled.MatchString(text)
}
