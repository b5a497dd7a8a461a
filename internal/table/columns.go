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
	header         []cell.Cell
	width          int
	hints          Hints
	commaSeparated bool
}

func (t typing) columns(ctx context.Context, rows []row, skip map[int]label) ([]Column, error) {
	profiles := make([]profile, t.width)
	err := eachRow(ctx, rows, func(r row, cells []cell.Cell) error {
		if skip[r.line] != notTotal {
			return nil
		}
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
	var numbers, dates evidence // of the whole sheet
	for i := range columns {
		c, p := &columns[i], &profiles[columns[i].index]
		c.Type = typeOf(c.Name, p)
		for reading := range 2 {
			switch c.Type {
			case Decimal:
				numbers.only[reading] += p.numbers.only[reading]
			case Date:
				dates.only[reading] += p.dates.only[reading]
			}
		}
	}
	for i := range columns {
		c, p := &columns[i], &profiles[columns[i].index]
		switch c.Type {
		case Decimal:
			t.readNumbers(c, p, numbers)
		case Date:
			t.readDates(c, p, dates)
		case Boolean:
			c.noteNulls(p, logical, "TRUE or FALSE")
		default:
			c.noteText(p)
		}
	}
	return columns, nil
}

// name gives a column for each one that has a name or a value.
func (t typing) name(profiles []profile) (columns []Column) {
	var names []string
	for i := range profiles {
		name := tidyName(cellAt(t.header, i).Text)
		if name == "" && profiles[i].others(blank).count+profiles[i].cells[missing].count == 0 {
			continue
		}
		column := Column{index: i}
		if name == "" {
			name = "column_" + strconv.Itoa(len(names)+1)
		}
		if len(t.header) > 0 && i >= len(t.header) {
			values := profiles[i].others(blank)
			values.note(&column.Notes, "Some rows run past the header, so check that their cells are in the right columns")
		}
		names, columns = append(names, name), append(columns, column)
	}
	for i, name := range distinct(names) {
		columns[i].Name = name
	}
	return columns
}

func typeOf(name string, p *profile) Type {
	if name = strings.ToLower(name); name == "version" || strings.HasSuffix(name, "_version") || strings.HasSuffix(name, " version") {
		if p.fractions[0] || p.cells[dated].count > 0 { // 1.10 is not 1.1, and 1.2.10 is no day
			return Text
		}
	}
	return [classes]Type{word: Text, numeric: Decimal, dated: Date, logical: Boolean}[p.class()]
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

func (t typing) readNumbers(c *Column, p *profile, sheet evidence) {
	var ok bool
	if c.reading, ok = choose(p.numbers, sheet, slices.Index(numberReadings[:], t.hints.Decimal), t.commaSeparated); !ok {
		c.doubt(p.numbers, "decimal", numberReadings)
	} else if !p.fractions[c.reading] {
		c.Type = Integer
	}
	c.noteNulls(p, numeric, "a number")
	if p.dayNumbers == p.cells[numeric].count && namesDates(c.Name) {
		c.Notes = append(c.Notes, fmt.Sprintf("%s holds numbers. If they are a spreadsheet's day numbers, date('1899-12-30', %[1]s || ' days') gives the dates.", Quote(c.Name)))
	}
	if p.percents.count > 0 {
		c.Notes = append(c.Notes, Quote(c.Name)+" holds percentages as fractions: 12% is 0.12.")
	}
	if len(p.currencies) > 1 {
		c.Notes = append(c.Notes, fmt.Sprintf("%s mixes currencies (%s), which are not converted.", Quote(c.Name), strings.Join(p.currencies, ", ")))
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
	var ok bool
	if c.reading, ok = choose(p.dates, sheet, slices.Index(dateReadings[:], t.hints.Dates), !p.undotted); !ok {
		c.doubt(p.dates, "dates", dateReadings)
	}
	c.Timed = p.timed
	c.noteNulls(p, dated, "a date")
	if p.dates.only[0] > 0 && p.dates.only[1] > 0 {
		c.Notes = append(c.Notes, Quote(c.Name)+" has some dates with the day first and some with the month first.")
	}
	if p.shortYears.count > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("%s has two-digit years, read as %d to %d.", Quote(c.Name), lastShortYear-99, lastShortYear))
	}
}

func (c *Column) doubt(e evidence, hint string, readings [2]string) {
	c.Doubt = fmt.Sprintf(`Column %s is ambiguous: %s is %s with %s: %q, or %s with %[4]s: %[7]q. Ask the user which is meant, then pass that argument.`,
		Quote(c.Name), e.ambiguous.examples[0], e.readings[0], hint, readings[0], e.readings[1], readings[1])
}

func (c *Column) noteNulls(p *profile, own class, what string) {
	strays := p.others(own)
	strays.note(&c.Notes, "Not "+what+", so NULL in "+Quote(c.Name))
	p.cells[missing].note(&c.Notes, "No value, so NULL in "+Quote(c.Name))
}

func (c *Column) noteText(p *profile) {
	c.Unicode = p.unicode
	p.errors.note(&c.Notes, "An error, so NULL in "+Quote(c.Name))
	if others := p.others(numeric); p.codes.count == 0 && 4*p.cells[numeric].count >= others.count {
		others.note(&c.Notes, Quote(c.Name)+" is text, and arithmetic on it would misread what is not a number")
	}
	if p.others(numeric).count == 0 && p.codes.count < p.cells[numeric].count {
		p.codes.note(&c.Notes, Quote(c.Name)+" is text, so CAST it to compare or sort it as numbers, because it holds codes")
	}
	if others := p.others(dated); 4*p.cells[dated].count >= others.count {
		others.note(&c.Notes, Quote(c.Name)+" is text, with its dates as they are written, because of")
	}
	if p.twins != nil {
		c.Notes = append(c.Notes, fmt.Sprintf("In %s, %s and %s count as the same; add COLLATE BINARY to tell them apart.",
			Quote(c.Name), shown(p.twins[0]), shown(p.twins[1])))
	}
	if p.slips != nil {
		c.Notes = append(c.Notes, fmt.Sprintf("In %s, %s and %s count as different.", Quote(c.Name), shown(p.slips[0]), shown(p.slips[1])))
	}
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
			if text := c.value(cells).String(); text != "" && !slices.Contains(c.Samples, text) {
				c.Samples = append(c.Samples, text)
			}
		}
	}
}
