package table

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"alcove/internal/sheet/cell"
)

// A column of a stack gets the type that it would have if all its cells stood in one file. How each cell is read, by
// its decimal mark or its order of day and month, remains a matter for its own file.

// agreeOnType gives the members the type of them all together, and gives their joint profile.
func agreeOnType(members []member) *profile {
	all := &profile{}
	for _, m := range members {
		if m.seen == nil { // one that All added
			return nil
		}
		all.merge(m.seen, m.reading)
	}
	joint, order := typeOf(members[0].Name, all)
	for _, m := range members {
		*m.Column = Column{Name: m.Name, Type: joint, Order: order, Amounts: m.Amounts, index: m.index, seen: m.seen, exact: m.Order == Exact}
	}
	return all
}

// merge adds what decides a column's type, its order and whether its amounts have a common measure.
func (p *profile) merge(other *profile, reading int) {
	for class := range p.cells {
		p.cells[class].count += other.cells[class].count
	}
	for side := range p.sides {
		p.sides[side] += other.sides[side]
	}
	for _, currency := range other.currencies {
		if !slices.Contains(p.currencies, currency) {
			p.currencies = append(p.currencies, currency)
		}
	}
	p.percents.merge(other.percents)
	p.codes.count += other.codes.count
	p.fractions[0] = p.fractions[0] || other.fractions[reading]
	p.greatestWithoutPercent = max(p.greatestWithoutPercent, other.greatestWithoutPercent)
	p.compactDates += other.compactDates
	p.months += other.months
	p.versions += other.versions
	p.measures += other.measures
	p.mixedCodes += other.mixedCodes
}

// readAgain follows agreeOnType. It needs no pass over the rows.
func (p stackPart) readAgain() {
	numbers, dates := sheetEvidence(p.Columns)
	for i := range p.Columns {
		c := &p.Columns[i]
		if c.seen == nil {
			continue
		}
		typing{reading: p.reading}.read(c, p.Rows, numbers, dates)
		if p.described {
			c.Blanks, c.Odd, c.Unicode = true, c.Odd || c.Type != Text, c.Type == Text
		}
	}
}

func joinColumns(members []member, all *profile) Column {
	if all == nil {
		return *members[0].Column
	}
	c := Column{Name: members[0].Name, Short: true, Compact: true}
	c.Type, c.Order = typeOf(c.Name, all)
	var notes sharedNotes
	for _, m := range members {
		c.include(m)
		notes.add(m.part.label(), m.Notes...)
	}
	c.Notes = notes.list(len(members))
	c.Short, c.Compact = c.Short && c.Type == Time, c.Compact && c.Type == Date
	c.agreeOnReading(members)
	switch c.Type {
	case Decimal:
		c.joinNumbers(members, all)
	case Text:
		c.refuseMixtures(all)
		if c.orderText(all); slices.ContainsFunc(members, func(m member) bool { return m.exact }) {
			c.Order = Exact
		}
		c.Odd = c.Odd && c.Order == ByNumber
	}
	for _, m := range members {
		if m.Doubt = c.Doubt; c.Type == Text {
			m.Type = c.Type
		}
	}
	return c
}

func (c *Column) include(m member) {
	c.Blanks, c.Unicode = c.Blanks || m.Blanks, c.Unicode || m.Unicode
	c.Odd = c.Odd || m.Odd && c.Type != Text
	c.Timed, c.Zoned, c.Greatest = c.Timed || m.Timed, c.Zoned || m.Zoned, max(c.Greatest, m.Greatest)
	if m.seen.others().count > 0 {
		c.Short, c.Compact = c.Short && m.Short, c.Compact && m.Compact
	}
	if m.Doubt != "" && c.Doubt == "" {
		c.Doubt = m.part.label() + ": " + m.Doubt
	}
	for _, example := range m.oddCells {
		c.oddCells = append(c.oddCells, example+" of "+m.part.label())
	}
}

// agreeOnReading takes the members' reading, or notes that they have more than one.
func (c *Column) agreeOnReading(members []member) {
	var first *Column
	for _, m := range members {
		e := m.seen.numbers
		if c.Type == Date {
			e = m.seen.dates
		}
		if e.only == [2]int{} && e.ambiguous.count == 0 && !m.seen.fractions[0] && m.seen.shortYears == [100]bool{} && m.seen.sides[credit] == 0 {
			continue // it reads the same either way
		}
		first = cmp.Or(first, m.Column)
		c.mixed = c.mixed || m.reading != first.reading || m.lastYear != first.lastYear || m.creditsSubtract != first.creditsSubtract || m.Decimal != first.Decimal
	}
	first = cmp.Or(first, members[0].Column)
	c.reading, c.Decimal, c.lastYear, c.creditsSubtract = first.reading, first.Decimal, first.lastYear, first.creditsSubtract
	if c.mixed && c.Type != Date {
		if c.reading, c.Decimal = 0, "."; slices.ContainsFunc(members, func(m member) bool { return m.Decimal == "" && m.seen.numbers.ambiguous.count > 0 }) {
			c.Decimal = ""
		}
	}
}

func (c *Column) joinNumbers(members []member, all *profile) {
	c.Percents = all.percents.count == all.cells[numeric].count
	if !slices.ContainsFunc(members, func(m member) bool { return m.seen.fractions[m.reading] }) {
		c.Type = Integer
	}
	// A file that marks only its credits has been read as a whole, whatever marks the others have.
	currencies := *all
	currencies.sides = [3]int{}
	c.refuseMixtures(&currencies)
	for _, m := range members {
		c.NoSums = cmp.Or(c.NoSums, m.NoSums)
		c.Amounts = c.Amounts || m.Amounts
	}
	if c.Amounts = c.Amounts && !c.mixed && c.NoSums == "" && c.Doubt == "" && all.sides[credit] == 0; c.Amounts || c.NoSums != "" {
		c.Type, c.Order = Text, ByNumber
	}
}

// adopt takes a member's value into a column whose members read their cells differently. A spelling that one of them
// would take for another value, such as 1.234 or 01/02/2024, means nothing without its file, and so is not kept.
func (c *Column) adopt(v Value, from *Column) Value {
	switch {
	case !c.mixed || c.Doubt != "":
	case c.Order == ByNumber && from.reading == 1:
		if n, ok := parseNumber(v.Text); ok && n.valid[1] && !n.code && (!n.valid[0] || n.values[0] != n.values[1]) {
			if !n.valid[0] {
				v.Written = v.Text
			}
			v.Text = swapMarks(v.Text)
		}
	case v.Written != "":
		p := parse(cell.Cell{Kind: cell.Text, Text: v.Written})
		twoNumbers := p.number.valid[0] && p.number.valid[1] && p.number.values[0] != p.number.values[1]
		twoDates := p.date.values[0] != "" && p.date.values[1] != "" && p.date.values[0] != p.date.values[1]
		if again := c.Read(v.Written); twoNumbers || twoDates || again.Number != v.Number || again.Text != v.Text {
			v.Written = ""
		}
	}
	return v
}

// swapMarks respells 1.200,50 € as 1,200.50 €.
func swapMarks(text string) string {
	start, end := firstDigit(text), strings.LastIndexFunc(text, unicode.IsDigit)
	return text[:start] + strings.NewReplacer(".", ",", ",", ".").Replace(text[start:end]) + text[end:]
}

// IsASCII tells a text that SQLite's own NOCASE compares rightly.
func IsASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}
