package recalc

import (
	"math"
	"slices"
)

// cashFlowFunctions are here because excelize's NPV takes only the first cell of a range, and its rates have eight digits.
func cashFlowFunctions() map[string]function {
	const daysAYear = 365
	periodic := func(s site, args []operand, first float64) (flows []flow, failure Value) {
		for _, arg := range args {
			for _, v := range s.valuesFor(arg, anyRange, false) {
				if v.failed() {
					return nil, v
				}
				flows = append(flows, flow{v.Number, first + float64(len(flows))})
			}
		}
		return flows, failure
	}
	dated := func(s site, amounts, days operand) (flows []flow, failure Value) {
		sums, serials, ok := s.pairs(amounts, days)
		if !ok || slices.Min(serials) < serials[0] {
			return nil, unknown
		}
		for i, sum := range sums {
			flows = append(flows, flow{sum, (math.Trunc(serials[i]) - math.Trunc(serials[0])) / daysAYear})
		}
		return flows, failure
	}
	worth := func(rate float64, flows []flow, failure Value) operand {
		if failure.failed() {
			return one(failure)
		}
		return one(number(presentValue(flows, rate)))
	}
	return map[string]function{
		"NPV": {"n|r", func(s site, args []operand) operand {
			flows, failure := periodic(s, args[1:], 1)
			return worth(args[0].Number, flows, failure)
		}},
		"XNPV": {"nrr", func(s site, args []operand) operand {
			flows, failure := dated(s, args[1], args[2])
			return worth(args[0].Number, flows, failure)
		}},
		"IRR":  {"rn", func(s site, args []operand) operand { return one(s.rateOf(periodic(s, args[:1], 0))) }},
		"XIRR": {"rrn", func(s site, args []operand) operand { return one(s.rateOf(dated(s, args[0], args[1]))) }},
	}
}

type flow struct{ amount, period float64 }

func presentValue(flows []flow, rate float64) (sum float64) {
	for _, f := range flows {
		sum += f.amount / math.Pow(1+rate, f.period)
	}
	return sum
}

// rateOf gives the rate at which some flows are worth nothing. There is only one if their sign changes once.
func (s site) rateOf(flows []flow, failure Value) Value {
	const steps = 80
	if failure.failed() {
		return failure
	}
	flows = slices.DeleteFunc(flows, func(f flow) bool { return f.amount == 0 })
	turns := 0
	for i := 1; i < len(flows); i++ {
		if flows[i].amount*flows[i-1].amount < 0 || flows[i].period < flows[i-1].period {
			turns++
		}
	}
	low, high := -0.9, 100.0
	if s.spend(steps * len(flows)); turns != 1 || s.spent() || !(presentValue(flows, low)*presentValue(flows, high) < 0) {
		return unknown
	}
	s.isRough = true
	rises := presentValue(flows, high) > 0
	for range steps {
		if middle := (low + high) / 2; presentValue(flows, middle) > 0 == rises {
			high = middle
		} else {
			low = middle
		}
	}
	return number(low)
}

// pairs gives the values of two operands of one size, if all are numbers.
func (s site) pairs(a, b operand) (first, second []float64, ok bool) {
	numbers := true
	left, ok := s.together([]operand{a, b}, func(row, column int) {
		x, y := s.item(a, row, column), s.item(b, row, column)
		first, second, numbers = append(first, x.Number), append(second, y.Number), numbers && x.Kind == Number && y.Kind == Number
	})
	return first, second, ok && numbers && left == 0
}
