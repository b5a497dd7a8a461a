package table

import (
	"math"
	"slices"
	"strings"
	"time"

	"alcove/internal/sheet/cell"
)

// maxSpellings bounds the texts remembered for each column, each as written and in its loose form, to find near twins.
const maxSpellings = 1000

// evidence is what a column's values say about two ways of reading them.
type evidence struct {
	only      [2]int // values that make sense in just one reading
	ambiguous tally  // values that make different sense in each
	readings  [2]string
}

func (e *evidence) add(valid [2]bool) {
	if valid[0] != valid[1] {
		e.only[pick(0, valid[0])]++
	}
}

// settled gives the one reading that the values point to.
func (e *evidence) settled() (reading int, ok bool) {
	return pick(0, e.only[0] > 0), (e.only[0] > 0) != (e.only[1] > 0)
}

// profile is all that one pass learns about a column.
type profile struct {
	cells          [classes]tally
	numbers, dates evidence
	fractions      [2]bool // in each reading

	greatest, greatestWithoutPercent float64

	codes, percents               tally
	sides                         [3]int // amounts other than 0, by their mark
	negatives                     bool
	decimals                      int // of the latest plain number that had any
	trailingZeros, unevenDecimals bool
	compactDates                  int
	dayNumbers                    int // numbers that a spreadsheet would show as days of 1954 to 2064
	currencies                    []string

	shortYears                      [100]bool
	undotted, unicode, timed, zoned bool
	shortSpans                      tally

	months, versions, measures     int // words such as Jan 2026, 1.10.2 and 5 kg
	mixedCodes                     int // words such as A103
	scrambled, scrambledWithDigits int // words such as aB3x

	spellings map[string]string
	twins     []string // two texts that differ only in case
	slips     []string // two that differ only in punctuation or spacing
}

func (p *profile) add(c cell.Cell, line, column int) {
	v := parse(c)
	p.cells[v.class].addCell(line, column, c.Text)
	p.unicode = p.unicode || !IsASCII(c.Text)
	switch v.class {
	case numeric:
		p.addNumber(v.number, c.Text, line, column)
	case dated:
		p.addDate(v.date, c.Text, line, column)
	case word:
		p.addWord(c.Text)
	case timed:
		if v.span.short {
			p.shortSpans.addCell(line, column, c.Text)
		}
	}
}

func (p *profile) addNumber(n number, text string, line, column int) {
	p.numbers.add(n.valid)
	if n.valid[0] && n.valid[1] && n.values[0] != n.values[1] {
		if p.numbers.ambiguous.addCell(line, column, text); p.numbers.ambiguous.count == 1 {
			p.numbers.readings = [2]string{FormatNumber(n.values[0]), FormatNumber(n.values[1])}
		}
	}
	for reading, valid := range n.valid {
		value := n.values[pick(reading, valid)]
		p.fractions[reading] = p.fractions[reading] || value != math.Trunc(value) || math.Abs(value) >= 1e15 && !n.code
	}
	value := n.values[pick(0, n.valid[0])]
	p.greatest, p.negatives = max(p.greatest, value), p.negatives || value < 0 && n.side == unmarked
	if value != 0 {
		p.sides[n.side]++
	}
	if decimals := plainDecimals(text); decimals > 0 {
		p.trailingZeros, p.unevenDecimals = p.trailingZeros || text[len(text)-1] == '0', p.unevenDecimals || p.decimals > 0 && p.decimals != decimals
		p.decimals = decimals
	}
	if isCompactDate(text) {
		p.compactDates++
	}
	if n.values[0] >= 20000 && n.values[0] <= 60000 {
		p.dayNumbers++
	}
	if n.code {
		p.codes.addCell(line, column, text)
	}
	if n.percent {
		p.percents.addCell(line, column, text)
	} else {
		p.greatestWithoutPercent = max(p.greatestWithoutPercent, math.Abs(value))
	}
	if n.currency != "" && !slices.Contains(p.currencies, n.currency) {
		p.currencies = append(p.currencies, n.currency)
	}
}

func (p *profile) addDate(d date, text string, line, column int) {
	p.dates.add([2]bool{d.values[0] != "", d.values[1] != ""})
	if d.values[0] != "" && d.values[1] != "" && d.values[0] != d.values[1] {
		if p.dates.ambiguous.addCell(line, column, text); p.dates.ambiguous.count == 1 {
			p.dates.readings = d.values
		}
		p.undotted = p.undotted || !d.dotted
	}
	iso := d.values[pick(0, d.values[0] != "")]
	if len(iso) > len(time.DateOnly) {
		p.timed, p.zoned = true, p.zoned || strings.ContainsAny(iso[len(time.DateOnly):], "+-")
	}
	if d.shortYear {
		p.shortYears[smallNumber(iso[2:4])] = true
	}
}

func (p *profile) addWord(text string) {
	if firstDigit(text) >= 0 && !strings.ContainsAny(text, " <>~≈*") {
		p.mixedCodes++
	}
	if p.months == p.cells[word].count-1 { // one other word settles it, and asking is slow
		if _, ok := ReadMonth(text); ok {
			p.months++
		}
	}
	if strings.Count(text, ".") > 1 && strings.Trim(strings.TrimPrefix(text, "v"), "0123456789.") == "" {
		p.versions++
	} else if _, ok := LeadingNumber(text, "."); ok {
		p.measures++
	}
	if isScrambled(text) {
		if p.scrambled++; firstDigit(text) >= 0 {
			p.scrambledWithDigits++
		}
	}
	if p.twins != nil && p.slips != nil || len(p.spellings) >= maxSpellings {
		return
	}
	if p.spellings == nil {
		p.spellings = map[string]string{}
	}
	if p.spellings[text] == text {
		return
	}
	key := loose(text)
	switch known, ok := p.spellings[key]; {
	case !ok:
		p.spellings[key], p.spellings[text] = text, text
	case known == text:
	case Fold(known) == Fold(text):
		p.twins = []string{known, text}
	default:
		p.slips = []string{known, text}
	}
}

// class decides what the column holds: its commonest kind of value, if the other values are fewer.
func (p *profile) class() class {
	var count [classes]int
	for class := range count {
		count[class] = p.cells[class].count
	}
	if p.compactDates == count[numeric] {
		count[dated], count[numeric] = count[dated]+count[numeric], 0
	}
	most := commonest(count)
	if count[most] <= count[word]+count[numeric]+count[dated]+count[timed]+count[logical]-count[most] {
		return word
	}
	whole := !p.fractions[0] && len(p.currencies) == 0
	if most == numeric && whole && (p.codes.count > 0 || p.mixedCodes > 1 && 20*p.mixedCodes > count[most]) {
		return word
	}
	return most
}

// others are the values and errors that are not of the classes.
func (p *profile) others(own ...class) (others tally) {
	for class := failed; class < classes; class++ {
		if !slices.Contains(own, class) {
			others.merge(p.cells[class])
		}
	}
	return others
}
