package recalc

import (
	"math"
	"strings"
)

// A tally is what the totals need to know of some values.
type tally struct {
	sum, lost, least, most float64 // lost is what rounding has taken from the sum
	numbers, filled        int
	failure                Value // the first error, or Unknown if any value is
	lastRow                int
}

func (t *tally) add(v Value) {
	if v.Kind != Blank {
		t.filled++
	}
	if v.Kind == Unknown || v.Kind == Error && !t.failure.failed() {
		t.failure = v
	}
	if v.Kind == Number {
		t.merge(tally{sum: v.Number, least: v.Number, most: v.Number, numbers: 1})
	}
}

func (t *tally) merge(other tally) {
	if other.failure.Kind == Unknown || !t.failure.failed() {
		t.failure = other.failure
	}
	if t.filled += other.filled; other.numbers == 0 {
		return
	}
	if t.numbers == 0 {
		t.least, t.most = other.least, other.most
	}
	sum := t.sum + other.sum
	if math.Abs(t.sum) >= math.Abs(other.sum) {
		t.lost += t.sum - sum + other.sum + other.lost
	} else {
		t.lost += other.sum - sum + t.sum + other.lost
	}
	t.sum, t.numbers, t.least, t.most = sum, t.numbers+other.numbers, min(t.least, other.least), max(t.most, other.most)
}

func (t *tally) result(name string) Value {
	switch {
	case t.failure.Kind == Unknown:
		return unknown
	case name == "COUNT":
		return number(t.numbers)
	case name == "COUNTA":
		return number(t.filled)
	case t.failure.failed():
		return t.failure
	case name == "MIN":
		return number(t.least)
	case name == "MAX":
		return number(t.most)
	}
	sum := t.sum + t.lost
	if sum != math.Trunc(sum) && math.Abs(sum) < 1e-15*max(t.most, -t.least) {
		sum = 0 // an account that balances
	}
	switch {
	case name == "SUM":
		return number(sum)
	case t.numbers == 0:
		return byZero
	}
	return number(sum / float64(t.numbers))
}

func totalFunctions() map[string]function {
	all := map[string]function{
		"SUMPRODUCT": {"|r", site.sumProduct},
		"SUBTOTAL":   {"n|r", site.subtotal},
		"AVERAGEA":   {"|r", site.averageOfAll},
		"COUNTIF":    {"rv", site.countIfs},
		"COUNTIFS":   {"|rv", site.countIfs},
		"COUNTBLANK": {"r", func(s site, args []operand) operand { return s.countIfs(append(args, one(text("")))) }},
	}
	for name := range strings.FieldsSeq("SUM AVERAGE MIN MAX COUNT COUNTA") {
		all[name] = function{"|r", func(s site, args []operand) operand { return one(s.total(name, args)) }}
	}
	for name := range strings.FieldsSeq("SUM AVERAGE MIN MAX") {
		all[name+"IFS"] = function{"r|rv", func(s site, args []operand) operand { return one(s.totalIfs(name, args[0], args[1:])) }}
	}
	for name := range strings.FieldsSeq("SUM AVERAGE") {
		all[name+"IF"] = function{"rvr", func(s site, args []operand) operand {
			return one(s.totalIfs(name, s.shaped(append(args, args[0])[2], args[0]), args[:2]))
		}}
	}
	return all
}

func (s site) total(name string, args []operand) Value {
	var all tally
	for _, arg := range args {
		for _, area := range arg.areas {
			all.merge(s.tallyOf(area))
		}
		for _, v := range arg.matrix {
			all.add(v)
		}
		if arg.isValue() {
			all.add(s.asNumber(arg.Value))
		}
	}
	return all.result(name)
}

// averageOfAll counts a text in a range as 0, and a condition as 1 or 0.
func (s site) averageOfAll(args []operand) operand {
	var all tally
	for _, arg := range args {
		s.each(arg, func(v Value, _ Address) {
			if arg.isValue() {
				v = s.asNumber(v)
			} else if v.Kind == Text || v.Kind == Bool {
				v = number(v.Number)
			}
			all.add(v)
		})
	}
	return one(all.result("AVERAGE"))
}

// tallyOf goes on from an earlier range with the same start, so that a column of running totals reads each cell once.
func (s site) tallyOf(area Area) tally {
	const shortRange = 16
	area = s.used(area)
	start, rest, unsure := area, area, s.unsure
	start.LastRow = 0
	t, known := s.tallies[start]
	if known && t.lastRow <= area.LastRow {
		rest.FirstRow = t.lastRow + 1
	} else {
		t = tally{}
	}
	s.each(referenceTo(rest), func(v Value, _ Address) { t.add(v) })
	if t.lastRow = area.LastRow; s.unsure == unsure && area.LastRow-area.FirstRow > shortRange {
		s.tallies[start] = t
	}
	return t
}

func (s site) subtotal(args []operand) operand {
	const skipsHidden = 100
	code := int(args[0].Number)
	name := map[int]string{1: "AVERAGE", 2: "COUNT", 3: "COUNTA", 4: "MAX", 5: "MIN", 9: "SUM"}[code%skipsHidden]
	var all tally
	for _, arg := range args[1:] {
		if arg.areas == nil || name == "" {
			return one(unknown)
		}
		s.each(arg, func(v Value, at Address) {
			hidden, byFilter := s.Hidden(at.Sheet, at.Row)
			if n := s.nodes[at]; !byFilter && (!hidden || code < skipsHidden) && (n == nil || !strings.Contains(strings.ToUpper(n.Text), "SUBTOTAL(")) {
				all.add(v)
			}
		})
	}
	return one(all.result(name))
}

// together visits the places of operands of one size, as far as any has cells. It gives the number of the places left.
func (s site) together(operands []operand, visit func(row, column int)) (left int, ok bool) {
	height, width := operands[0].size()
	rows, columns := 0, 0
	for _, o := range operands {
		if h, w := o.size(); h != height || w != width {
			return 0, false
		}
		h, w := s.filled(o)
		rows, columns = max(rows, h), max(columns, w)
	}
	for i := 0; i < rows*columns && !s.spent(); i++ {
		s.spend(1)
		visit(i/columns, i%columns)
	}
	return height*width - rows*columns, !s.spent()
}

func (s site) sumProduct(args []operand) operand {
	var all tally
	_, ok := s.together(args, func(row, column int) {
		product := 1.0
		for _, arg := range args {
			v := s.item(arg, row, column)
			if v.failed() {
				all.add(v)
			}
			if product *= v.Number; v.Kind != Number {
				product = 0
			}
		}
		all.add(number(product))
	})
	if !ok {
		return one(unknown)
	}
	return one(all.result("SUM"))
}
