package table

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"alcove/internal/sheet/cell"
)

// label is how strongly a row's words say that it is a total.
type label uint8

const (
	notTotal      label = iota
	mentionsTotal       // "Total North", but also "Total Energies"
	saysTotal
)

var totalWords = []string{
	"total", "totals", "subtotal", "sum", "summe", "gesamt", "gesamtsumme", "gesamtergebnis", "zwischensumme", "insgesamt",
	"totale", "totaal", "totaux", "totalt", "somme", "suma", "summa", "razem", "итого", "合計", "合计", "总计",
}

// totalLabel looks at the first two values of a row.
func totalLabel(cells []cell.Cell) label {
	seen := 0
	for _, c := range cells {
		if c.Text == "" {
			continue
		}
		if label := labelOf(c.Text); label != notTotal {
			return label
		}
		if seen++; seen == 2 {
			break
		}
	}
	return notTotal
}

func labelOf(text string) label {
	text = strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	if text == "" || len(text) > 60 {
		return notTotal
	}
	is := func(text string) bool {
		return slices.ContainsFunc(totalWords, func(word string) bool { return len(word) == len(text) && strings.EqualFold(word, text) })
	}
	first, last := strings.IndexAny(text, " -"), strings.LastIndexAny(text, " -")
	switch {
	case is(text) || strings.EqualFold(text[last+1:], "total"):
		return saysTotal
	case first >= 0 && (is(text[:first]) || is(text[last+1:])):
		return mentionsTotal
	}
	return notTotal
}

// suspects finds the rows that may be totals, by line: those that say so, and a last row of nothing but numbers.
func (t *Table) suspects(ctx context.Context) (map[int]label, error) {
	found := map[int]label{}
	err := eachRow(ctx, t.rows, func(r row, cells []cell.Cell) error {
		if label := totalLabel(cells); label != notTotal {
			found[r.line] = label
		}
		return nil
	})
	if n := len(t.rows); n > 2 {
		last := t.rows[n-1].unpack(nil)
		start := func(cells []cell.Cell) int {
			return slices.IndexFunc(cells, func(c cell.Cell) bool { return c.Text != "" })
		}
		if start(last) > start(t.rows[0].unpack(nil)) && !slices.ContainsFunc(last, func(c cell.Cell) bool { return c.Text != "" && parse(c).class != numeric }) {
			found[t.rows[n-1].line] = mentionsTotal
		}
	}
	return found, err
}

// sums adds up each column of a run of rows.
type sums struct {
	columns []float64
	rows    int
}

// explains tells whether a row's numbers are these sums. A row that says it is a total may also hold averages.
func (s *sums) explains(values []Value, label label) bool {
	numbers, matches, zero := 0, 0, false
	for i, v := range values {
		switch {
		case v.Type != Integer && v.Type != Decimal:
		case v.Number == 0: // says little, since an empty column also sums to it
			zero = zero || math.Abs(s.columns[i]) < 0.005
		default:
			numbers++
			if math.Abs(v.Number-s.columns[i]) <= slack(v, s.rows) {
				matches++
			}
		}
	}
	if label == saysTotal {
		return matches > 0 || zero && numbers == 0 && s.rows > 0
	}
	return matches > 0 && 2*matches > numbers && (s.rows > 1 || slices.Contains(values, Value{}))
}

// slack allows for a total of values that were rounded to cents after they were added.
func slack(total Value, rows int) float64 {
	size := math.Abs(total.Number)
	if total.Type == Integer {
		return 0
	}
	return max(size*1e-11, min(0.01*math.Sqrt(float64(rows)), size*1e-3))
}

// dropTotals leaves out the suspects that are the sum of all rows above, or of those since the last total.
// It tells whether any suspect stays.
func (t *Table) dropTotals(ctx context.Context, suspects map[int]label) (bool, error) {
	columns := slices.Clone(t.Columns)
	for i := range columns {
		columns[i].Doubt = "" // a sum shows in either reading
	}
	values := make([]Value, len(columns))
	all, section := &sums{columns: make([]float64, len(columns))}, &sums{columns: make([]float64, len(columns))}
	var dropped, kept tally
	body := t.rows[:0]
	err := eachRow(ctx, t.rows, func(r row, cells []cell.Cell) error {
		for i := range columns {
			values[i] = columns[i].value(cells)
		}
		label := suspects[r.line]
		if label != notTotal && (all.explains(values, label) || section.explains(values, label)) {
			dropped.addRow(r)
			clear(section.columns)
			section.rows = 0
			return nil
		}
		if label == saysTotal || label == mentionsTotal && r.line == t.rows[len(t.rows)-1].line && totalLabel(cells) != notTotal {
			kept.addRow(r)
		}
		for i, v := range values {
			all.columns[i] += v.Number
			section.columns[i] += v.Number
		}
		all.rows, section.rows, body = all.rows+1, section.rows+1, append(body, r)
		return nil
	})
	t.rows = body
	dropped.note(&t.Notes, "Left out as the total of the rows above")
	kept.note(&t.Notes, "Named like a total but not the sum of the rows above, so kept; exclude it with WHERE if it is one")
	return dropped.count < len(suspects), err
}

// settle types the columns. Possible totals have no say in that until they prove to be ordinary rows.
func (t *Table) settle(ctx context.Context, typing typing) error {
	suspects, err := t.suspects(ctx)
	if err != nil {
		return err
	}
	if t.Columns, err = typing.columns(ctx, t.rows, suspects); err != nil {
		return err
	}
	if len(suspects) > 0 {
		stayed, err := t.dropTotals(ctx, suspects)
		if err == nil && stayed {
			t.Columns, err = typing.columns(ctx, t.rows, nil)
		}
		if err != nil {
			return err
		}
	}
	t.sample()
	return nil
}
