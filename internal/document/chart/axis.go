package chart

import (
	"math"
	"strconv"
	"strings"
)

// axis maps numbers to positions between from and to.
type axis struct {
	low, high, step float64
	from, to        float64
	// plain leaves out the commas, as years need.
	plain bool
}

// extent gives the least and the greatest of all values but the gaps.
func extent(series ...[]float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, values := range series {
		for _, value := range values {
			if !math.IsNaN(value) {
				low, high = min(low, value), max(high, value)
			}
		}
	}
	if low > high {
		return 0, 0
	}
	return low, high
}

// newAxis spans some values in about so many round steps. Whole values get whole steps.
func newAxis(steps float64, withZero bool, series ...[]float64) axis {
	low, high := extent(series...)
	if withZero {
		low, high = min(low, 0), max(high, 0)
	}
	// Closer values than these have no positions between them.
	if high-low <= max(math.Abs(high)*1e-12, 1e-300) {
		low, high = min(low, 0), max(high, 0)
		if high-low <= 1e-300 {
			high = 1
		}
	}
	rough := (high - low) / steps
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	step := 10 * power
	for _, multiple := range []float64{5, 2, 1} {
		if multiple*power >= rough {
			step = multiple * power
		}
	}
	if areWhole(series...) {
		step = max(step, 1)
	}
	return axis{low: math.Floor(low/step) * step, high: math.Ceil(high/step) * step, step: step}
}

func areWhole(series ...[]float64) bool {
	for _, values := range series {
		for _, value := range values {
			if !math.IsNaN(value) && value != math.Trunc(value) {
				return false
			}
		}
	}
	return true
}

func (a axis) at(value float64) float64 { return a.from + (value-a.low)/(a.high-a.low)*(a.to-a.from) }

func (a axis) ticks() (values []float64, labels []string) {
	decimals := max(0, -int(math.Floor(math.Log10(a.step)+1e-9)))
	for i := range int(math.Round((a.high-a.low)/a.step)) + 1 {
		value := (math.Round(a.low/a.step) + float64(i)) * a.step
		label := spell(value, decimals)
		if a.plain {
			label = strings.ReplaceAll(label, ",", "")
		}
		values, labels = append(values, value), append(labels, label)
	}
	return values, labels
}

// across gives an axis whose labels fit side by side in so much room.
func across(room float64, withZero bool, series ...[]float64) (fitted axis) {
	for steps := 8.0; steps >= 1; steps-- {
		fitted = newAxis(steps, withZero, series...)
		if _, labels := fitted.ticks(); float64(len(labels))*(widest(labels, labelSize)+margin) <= room {
			break
		}
	}
	return fitted
}

// spell groups a number's digits in threes.
func spell(value float64, decimals int) string {
	if math.Abs(value) >= 1e15 || decimals > 12 {
		return strconv.FormatFloat(value, 'g', 14, 64)
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'f', decimals, 64), ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	if value < 0 {
		whole = "-" + whole
	}
	return strings.TrimSuffix(whole+"."+fraction, ".")
}

// spellAll gives a series' values with as many decimals as any of them has, but no more than two, or three digits of a small one.
func spellAll(values []float64) (labels []string) {
	decimals := 0
	for _, value := range values {
		if !math.IsNaN(value) && value != 0 {
			_, fraction, _ := strings.Cut(strconv.FormatFloat(value, 'f', -1, 64), ".")
			decimals = max(decimals, min(len(fraction), max(2, 2-int(math.Floor(math.Log10(math.Abs(value)))))))
		}
	}
	if low, high := extent(values); decimals == 1 && max(-low, high) >= 1000 {
		decimals = 2 // mostly money, which looks wrong with one
	}
	for _, value := range values {
		if labels = append(labels, ""); !math.IsNaN(value) {
			labels[len(labels)-1] = spell(value, decimals)
		}
	}
	return labels
}
