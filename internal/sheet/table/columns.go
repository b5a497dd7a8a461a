package table

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/sheet/cell"
)

const maxSamples = 3

// typing is what, beside their values, decides the names and types of columns.
type typing struct {
	reading
	header []cell.Cell
}

func (t typing) columns(ctx context.Context, rows []row) ([]Column, error) {
	profiles := make([]profile, t.width)
	err := eachRow(ctx, rows, func(r row, cells []cell.Cell) error {
		for i, c := range cells {
			if c.Text != "" {
				profiles[i].add(c, r.line, i)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	columns := t.name(profiles)
	for i := range columns {
		c := &columns[i]
		seen := profiles[c.index]
		c.seen = &seen
		c.Type, c.Order = typeOf(c.Name, c.seen)
	}
	numbers, dates := sheetEvidence(columns)
	for i := range columns {
		c := &columns[i]
		t.read(c, len(rows), numbers, dates)
		if err := c.keepApart(ctx, rows, c.seen); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// typeOf gives Decimal for all numbers.
func typeOf(name string, p *profile) (Type, Order) {
	if holdsVersions(name, p) {
		return Text, ByVersion
	}
	return [classes]Type{word: Text, numeric: Decimal, dated: Date, timed: Time, logical: Boolean}[p.class()], CaseBlind
}

// sheetEvidence adds up what the columns say of the decimal mark, and of the order of day and month.
func sheetEvidence(columns []Column) (numbers, dates evidence) {
	for _, c := range columns {
		for reading := range 2 {
			switch {
			case c.seen == nil:
			case c.isNumber():
				numbers.only[reading] += c.seen.numbers.only[reading]
			case c.Type == Date:
				dates.only[reading] += c.seen.dates.only[reading]
			}
		}
	}
	return numbers, dates
}

// read works out how the cells of a column are read as the type that it was given.
func (t typing) read(c *Column, rows int, numbers, dates evidence) {
	p := c.seen
	values := p.others().count
	c.Blanks, c.full, c.Unicode = values < rows, 10*values >= 9*rows && values > 0, p.unicode
	switch c.Type {
	case Decimal:
		t.readNumbers(c, p, numbers)
	case Date:
		t.readDates(c, p, dates)
	case Time:
		c.readTimes(p)
	case Boolean:
		c.noteOdd(p, p.others(logical), "TRUE or FALSE")
	default:
		t.readText(c, p, numbers)
	}
}

// name gives a column for each one that has a name or a value.
func (t typing) name(profiles []profile) (columns []Column) {
	var names []string
	for i := range profiles {
		name := tidyName(cellAt(t.header, i).Text)
		if name == "" && profiles[i].others().count+profiles[i].cells[missing].count == 0 {
			continue
		}
		column := Column{index: i}
		if name == "" {
			name = "column_" + strconv.Itoa(len(names)+1)
		}
		if len(t.header) > 0 && i >= len(t.header) {
			values := profiles[i].others()
			values.note(&column.Notes, "The header has no name for "+name)
		}
		names, columns = append(names, name), append(columns, column)
	}
	for i, name := range distinct(names) {
		columns[i].Name = name
	}
	return columns
}

// holdsVersions needs the name, since nothing in 1.9 and 1.10 tells releases from prices.
func holdsVersions(name string, p *profile) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == ' ' || r == '_' })
	named := len(words) > 0 && (words[len(words)-1] == "version" || words[len(words)-1] == "release" && p.cells[dated].count == 0)
	return named && (p.fractions[0] || p.cells[dated].count > 0 || p.mixedCodes > 0) // 1.2.10 is no day
}

// choose settles ambiguous values: by the rest of their column, by the hint, by the other columns, by custom.
// A column written both ways is settled only by the hint.
func choose(own, sheet evidence, hint int, customary bool) (reading int, ok bool) {
	if reading, ok := own.settled(); ok || own.ambiguous.count == 0 {
		return reading, true
	}
	if hint >= 0 {
		return hint, true
	}
	if own.only[0] > 0 {
		return 0, false
	}
	if reading, ok := sheet.settled(); ok {
		return reading, true
	}
	return 0, customary
}

// readMark settles a column's decimal mark, and tells whether it could.
func (t typing) readMark(c *Column, p *profile, sheet evidence) (ok bool) {
	if c.reading, ok = choose(p.numbers, sheet, slices.Index(numberReadings[:], t.hints.Decimal), t.separator == ','); ok {
		c.Decimal = numberReadings[c.reading]
	}
	return ok
}

func (t typing) readNumbers(c *Column, p *profile, sheet evidence) {
	if !t.readMark(c, p, sheet) {
		c.doubt(p.numbers, "decimal", numberReadings)
	} else if !p.fractions[c.reading] {
		c.Type = Integer
	}
	c.Greatest, c.Percents = p.greatest, p.percents.count == p.cells[numeric].count
	c.noteOdd(p, p.others(numeric), "a number")
	if c.reading == 1 && p.numbers.ambiguous.count > 0 && c.Doubt == "" {
		c.Notes = append(c.Notes, fmt.Sprintf("%s has decimal commas: %s counts as %s.", Quote(c.Name), p.numbers.ambiguous.examples[0], p.numbers.readings[1]))
	}
	if p.dayNumbers > 0 && p.dayNumbers == p.cells[numeric].count && namesDates(c.Name) {
		c.Notes = append(c.Notes, fmt.Sprintf("%s holds numbers. If they are a spreadsheet's day numbers, date('1899-12-30', %[1]s || ' days') gives the dates.", Quote(c.Name)))
	}
	if p.percents.count > 0 {
		c.Notes = append(c.Notes, Quote(c.Name)+" holds percentages as fractions: 12% is 0.12.")
	}
	c.readSides(p)
	if c.refuseMixtures(p); c.NoSums != "" {
		c.Type, c.Order = Text, ByNumber
	}
}

// readSides gives debit and credit marks their signs. A card's statement marks only the credits, which go against the rest.
func (c *Column) readSides(p *profile) {
	switch credits, debits := p.sides[credit] > 0, p.sides[debit] > 0; {
	case credits && !debits && p.sides[unmarked] > 0 && !p.negatives:
		c.creditsSubtract = true
		c.Notes = append(c.Notes, "In "+Quote(c.Name)+", amounts marked as credits count as negative, against those without a mark.")
	case credits || debits:
		c.Notes = append(c.Notes, "In "+Quote(c.Name)+", credits count as positive and debits as negative.")
	}
}

// refuseMixtures finds amounts that are each clear, but have no common measure.
func (c *Column) refuseMixtures(p *profile) {
	name := Quote(c.Name)
	switch {
	case mixesCurrencies(p.currencies):
		c.NoSums = fmt.Sprintf("%s mixes currencies (%s), which cannot be added or compared. For each apart: select currency(%[1]s), sum(as_number(%[1]s)) ... group by 1",
			name, strings.Join(p.currencies[:min(len(p.currencies), 6)], ", "))
	case p.sides[credit] > 0 && p.sides[debit] > 0 && p.sides[unmarked] > 0:
		c.NoSums = fmt.Sprintf("%s has credits, debits and amounts with neither mark, whose sign is unknown. as_number(%[1]s) takes those as they are written.", name)
	case p.percents.count > 0 && p.percents.count < p.cells[numeric].count && p.greatestWithoutPercent > 1:
		c.NoSums = fmt.Sprintf("%s mixes percentages, such as %s, with numbers above 1, which may or may not be percentages. as_number(%[1]s) takes 12%% as 0.12 and 12 as 12.",
			name, p.percents.examples[0])
	}
}

func namesDates(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"date", "datum", "fecha", "day"}, func(word string) bool {
		return strings.HasPrefix(name, word) || strings.HasSuffix(name, word)
	})
}

func (t typing) readDates(c *Column, p *profile, sheet evidence) {
	if !p.undotted {
		sheet = evidence{} // a column with slashes says nothing about one with dots
	}
	order, century, _ := t.hints.dates()
	last, unclear, ok := lastYear(&p.shortYears, t.year, century)
	if c.lastYear = last; !ok {
		c.Doubt = fmt.Sprintf(`Column %s has two-digit years whose century is unclear: %02d is %d with dates: %q, or %d with dates: %q. Ask the user which is meant, then pass that argument.`,
			Quote(c.Name), unclear%100, unclear-100, strings.TrimSpace(t.hints.Dates+" "+past), unclear, strings.TrimSpace(t.hints.Dates+" "+future))
	} else if p.shortYears != [100]bool{} {
		c.Notes = append(c.Notes, fmt.Sprintf("%s has two-digit years, read as %d to %d.", Quote(c.Name), last-99, last))
	}
	if c.reading, ok = choose(p.dates, sheet, order, !p.undotted); !ok {
		c.doubt(p.dates, "dates", dateReadings)
	}
	c.Timed, c.Zoned, c.Compact = p.timed, p.zoned, p.compactDates > 0 && p.compactDates == p.cells[numeric].count
	if c.Compact {
		c.noteOdd(p, p.others(dated, numeric), "a date")
	} else {
		c.noteOdd(p, p.others(dated), "a date")
	}
	if p.dates.only[0] > 0 && p.dates.only[1] > 0 {
		c.Notes = append(c.Notes, Quote(c.Name)+" has some dates with the day first and some with the month first.")
	}
}

// readTimes keeps 59:30 as text beside 1:02:10, where it may be hours or minutes.
func (c *Column) readTimes(p *profile) {
	odd := p.others(timed)
	if c.Short = p.shortSpans.count == p.cells[timed].count; !c.Short {
		odd.merge(p.shortSpans)
	}
	c.noteOdd(p, odd, "a time of certain length")
}

func (c *Column) doubt(e evidence, hint string, readings [2]string) {
	c.Doubt = fmt.Sprintf(`Column %s is ambiguous: %s is %s with %s: %q, or %s with %[4]s: %[7]q. Ask the user which is meant, then pass that argument.`,
		Quote(c.Name), e.ambiguous.examples[0], e.readings[0], hint, readings[0], e.readings[1], readings[1])
}

func (c *Column) noteOdd(p *profile, odd tally, what string) {
	c.Odd, c.oddCells = odd.count+p.cells[missing].count > 0, odd.examples
	odd.note(&c.Notes, "Not "+what+", and kept as text in "+Quote(c.Name))
	p.cells[missing].note(&c.Notes, "Counted as no value in "+Quote(c.Name))
}

func (t typing) readText(c *Column, p *profile, sheet evidence) {
	c.oddCells = p.others(numeric).examples
	if p.cells[numeric].count == 0 && t.hints.Decimal != "" {
		c.Decimal = t.hints.Decimal
	} else if p.cells[numeric].count > 0 {
		t.readMark(c, p, sheet)
		c.refuseMixtures(p)
	}
	c.orderText(p)
	if p.slips != nil {
		c.Notes = append(c.Notes, fmt.Sprintf("In %s, %s and %s count as different.", Quote(c.Name), shown(p.slips[0]), shown(p.slips[1])))
	}
}

func (c *Column) orderText(p *profile) {
	switch words, numbers, others := p.cells[word].count, p.cells[numeric].count, p.others(numeric).count; {
	case c.Order != CaseBlind:
	case numbers > 0 && 4*numbers >= others:
		c.Order, c.Odd = ByNumber, others+p.cells[missing].count > 0
	case words == 0:
	case p.months == others:
		c.Order = ByMonth
	case p.versions == words:
		c.Order = ByVersion
	case 2*p.measures > words: // their units may differ, so no one of them is the greatest
		c.Order, c.Odd = ByNumber, true
	}
}

// keepApart makes sure that the column's way of comparing does not take two different things for one.
func (c *Column) keepApart(ctx context.Context, rows []row, p *profile) (err error) {
	var twins bool
	switch {
	case c.Type == Text:
		if twins, err = hasCodeTwins(ctx, rows, c, p); twins {
			c.Order = Exact
			c.Notes = append(c.Notes, Quote(c.Name)+" holds codes that differ only in case, so case counts in it.")
		} else if p.twins != nil {
			c.Notes = append(c.Notes, fmt.Sprintf("In %s, %s and %s count as the same; add COLLATE BINARY to tell them apart.",
				Quote(c.Name), shown(p.twins[0]), shown(p.twins[1])))
		}
	case c.isNumber() && c.reading == 0 && c.Doubt == "" && p.sides[credit] == 0:
		if twins, err = hasNumberTwins(ctx, rows, c, p); twins {
			c.Type, c.Order, c.Amounts = Text, ByNumber, true
		}
	}
	return err
}

func (t *Table) sample() {
	var cells []cell.Cell
	for _, r := range t.rows[:min(len(t.rows), sampleDepth)] {
		cells = r.unpack(cells)
		for i := range t.Columns {
			c := &t.Columns[i]
			if len(c.Samples) == maxSamples {
				continue
			}
			if text := c.value(cellAt(cells, c.index)).String(); text != "" && !slices.Contains(c.Samples, text) {
				c.Samples = append(c.Samples, text)
			}
		}
	}
}
