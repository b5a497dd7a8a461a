package table

import (
	"math"
	"slices"
	"strings"

	"alcove/internal/sheet/cell"
)

// figures are what a summary could say about each column of a run of rows.
type figures struct {
	columns []figure
	rows    int
}

type figure struct {
	sum, least, greatest float64
	count                int
}

func newFigures(width int) *figures { return &figures{columns: make([]figure, width)} }

// amount reads a cell as a number wherever a summary could add it up: also a duration, and a number among words.
func (c *Column) amount(raw cell.Cell) Value {
	v := c.value(raw)
	switch {
	case v.Type == Time:
		seconds, _ := ReadSeconds(v.Text)
		return Value{Type: Decimal, Number: seconds}
	case v.Type == Text && (c.Order == ByNumber || c.isNumber()):
		if number, ok, _ := ReadNumber(v.Text, numberReadings[c.reading]); ok {
			return Value{Type: Decimal, Number: number}
		}
	}
	return v
}

func (f *figures) add(values []Value) {
	f.rows++
	for i, v := range values {
		if c := &f.columns[i]; v.isNumber() {
			if c.count++; c.count == 1 {
				c.least, c.greatest = v.Number, v.Number
			}
			c.sum, c.least, c.greatest = c.sum+v.Number, min(c.least, v.Number), max(c.greatest, v.Number)
		}
	}
}

// without takes one row out of the sums.
func (f *figures) without(values []Value) *figures {
	rest := &figures{columns: slices.Clone(f.columns), rows: f.rows - 1}
	for i, v := range values {
		rest.columns[i].sum -= v.Number
	}
	return rest
}

// explain tells whether a row's numbers are what its label says of these rows. A total may also hold averages.
func (f *figures) explain(values []Value, l label) bool {
	numbers, matches, zero := 0, 0, false
	for i, v := range values {
		switch c := f.columns[i]; {
		case !v.isNumber():
		case v.Number == 0: // says little, since an empty column also sums to it
			zero = zero || math.Abs(c.sum) < 0.005
		default:
			if numbers++; c.gives(v.Number, l.says, f.rows) {
				matches++
			}
		}
	}
	if !l.partial {
		return matches > 0 || zero && numbers == 0 && f.rows > 0
	}
	return matches > 0 && 2*matches >= numbers && (f.rows > 1 || l.says == sum)
}

func (c figure) gives(number float64, says summary, rows int) bool {
	switch says {
	case average:
		_, decimals, _ := strings.Cut(FormatNumber(number), ".")
		return c.count > 1 && math.Abs(number-c.sum/float64(c.count)) <= max(0.501*math.Pow10(-len(decimals)), math.Abs(number)*1e-11)
	case statistic:
		return c.count > 1 && (c.least <= number && number <= c.greatest || number == float64(c.count))
	}
	// The values may have been rounded to cents after they were added.
	size := math.Abs(number)
	return math.Abs(number-c.sum) <= max(size*1e-11, min(0.01*math.Sqrt(float64(rows)), size*1e-3))
}

// isOutgrownBy tells whether a row has a number that is larger than any other of its column, and nearer to their sum.
func (f *figures) isOutgrownBy(values []Value) bool {
	for i, v := range values {
		c, size := f.columns[i], math.Abs(v.Number)
		if largest := max(c.greatest, -c.least); v.isNumber() && c.count > 1 && size > largest && math.Abs(v.Number-c.sum) < size-largest {
			return true
		}
	}
	return false
}
