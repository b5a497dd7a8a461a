package table

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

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
	errors         tally
	numbers, dates evidence
	fractions      [2]bool // in each reading

	codes, percents, shortYears tally
	mixedCodes                  int // words such as A103
	undotted, unicode, timed    bool
	dayNumbers                  int // numbers that a spreadsheet would show as days of 1954 to 2064
	currencies                  []string

	spellings map[string]string
	twins     []string // two texts that differ only in case
	slips     []string // two that differ only in punctuation or spacing
}

func (p *profile) add(c cell.Cell, line, column int) {
	v := parse(c)
	p.cells[v.class].addCell(line, column, c.Text)
	p.unicode = p.unicode || strings.ContainsFunc(c.Text, func(r rune) bool { return r > unicode.MaxASCII })
	switch v.class {
	case numeric:
		p.addNumber(v.number, c.Text, line, column)
	case dated:
		p.addDate(v.date, c.Text, line, column)
	case word:
		p.addWord(c.Text)
	case missing:
		if isError(c) {
			p.errors.addCell(line, column, c.Text)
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
	if n.values[0] >= 20000 && n.values[0] <= 60000 {
		p.dayNumbers++
	}
	if n.code {
		p.codes.addCell(line, column, text)
	}
	if n.percent {
		p.percents.addCell(line, column, text)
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
	p.timed = p.timed || max(len(d.values[0]), len(d.values[1])) > len(time.DateOnly)
	if d.shortYear {
		p.shortYears.addCell(line, column, text)
	}
}

func (p *profile) addWord(text string) {
	if firstDigit(text) >= 0 && !strings.ContainsAny(text, " <>~≈*") {
		p.mixedCodes++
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
	case fold(known) == fold(text):
		p.twins = []string{known, text}
	default:
		p.slips = []string{known, text}
	}
}

// class decides what the column holds: its commonest kind of value, unless the rest is too much to be strays.
func (p *profile) class() class {
	var count [classes]int
	for class := range count {
		count[class] = p.cells[class].count
	}
	most := commonest(count)
	strays := p.others(most).count
	if count[most] <= strays || strays > 3 && 2*strays > count[most] {
		return word
	}
	whole := !p.fractions[0] && len(p.currencies) == 0
	if most == numeric && whole && (p.codes.count > 0 || p.mixedCodes > 1 && 20*p.mixedCodes > count[most]) {
		return word
	}
	return most
}

// others are the values that are not of the class.
func (p *profile) others(own class) (others tally) {
	for class := word; class < classes; class++ {
		if class != own {
			others.merge(p.cells[class])
		}
	}
	return others
}
