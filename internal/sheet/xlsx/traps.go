package xlsx

import (
	"regexp"
	"strconv"
	"strings"

	"alcove/internal/sheet/cell"
)

// A trap is a value with which excelize compares otherwise than Excel. No respelling helps, so such a formula is not computed.
type trap uint8

const (
	digitText trap = 1 << iota // "007", which excelize takes for a number where Excel does not, and the other way round
	fraction                   // after arithmetic, Excel ignores its last binary digits
)

var (
	quotedPattern = regexp.MustCompile(`"[^"]*"`)
	comparing     = regexp.MustCompile(`[=<>]|\wIFS?\(`)
	equating      = regexp.MustCompile(`[^<>]=|<>`)
	// A sign after a comma, a bracket or a comparison is no arithmetic.
	calculating = regexp.MustCompile(`[\w)]\s*[-+*/]\s*[^0\s]|[\w)]\s*[-+*/]\s*0\.|SUM|AVERAGE`)
	// excelize takes only the first cell of a range in NPV, and binary noise for a digit where a step is a fraction.
	periodsInRange  = regexp.MustCompile(`\bNPV\(.*:`)
	stepping        = regexp.MustCompile(`\b(CEILING|FLOOR)[\w.]*\(.*,\s*(\d*\.\d|\D)`)
	fractionLiteral = regexp.MustCompile(`\.\d|/`)
)

func trapOf(value cell.Cell) trap {
	switch _, err := strconv.ParseFloat(value.Text, 64); {
	case err != nil:
	case value.Kind == cell.Text:
		return digitText
	case strings.Contains(value.Text, "."):
		return fraction
	}
	return 0
}

func (c *calculator) isTrapped(j *job) bool {
	var found trap
	bare := quotedPattern.ReplaceAllStringFunc(j.text, func(quoted string) string {
		if !criteriaCall.MatchString(j.text) { // there "5" and 5 are the same to both
			found |= trapOf(cell.Cell{Kind: cell.Text, Text: quoted[1 : len(quoted)-1]})
		}
		return `""`
	})
	if periodsInRange.MatchString(bare) {
		return true
	}
	stepped := stepping.MatchString(bare)
	if !comparing.MatchString(bare) && !stepped {
		return false
	}
	if fractionLiteral.MatchString(bare) {
		found |= fraction
	}
	for _, read := range j.reads {
		for at := read.first; at.row <= read.last.row; at.row++ {
			for at.column = read.first.column; at.column <= read.last.column; at.column++ {
				found |= c.traps[at]
			}
		}
	}
	condition, _, _ := strings.Cut(bare, ",")
	equatesSums := equating.MatchString(condition) && calculating.MatchString(condition) && !strings.Contains(condition, "ROUND(")
	return found&digitText != 0 || found&fraction != 0 && (equatesSums || stepped)
}

var criteriaCall = regexp.MustCompile(`\w+IFS?\(`)
