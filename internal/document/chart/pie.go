package chart

import (
	"errors"
	"math"
)

// pie draws the slices clockwise from the top, beside a list of them in the same order with their values and shares.
func (l *layout) pie() error {
	const radius, rowHeight, fewRows = 125.0, labelSize * 1.5, 12
	values, total := l.series[0], 0.0
	for _, value := range values {
		if value > 0 {
			total += value
		}
	}
	if total == 0 {
		return errors.New("a pie cannot show values that are all zero. Use kind bar")
	}
	spelled := spellAll(values)
	left, valuesAt := 3*margin+2*radius, width-margin-widthOf("  100.0%", labelSize)
	room := valuesAt - widest(spelled, labelSize) - left - swatchRoom - 8
	names, height, mostLines := make([][]string, len(values)), 0.0, 1
	if len(values) <= fewRows {
		mostLines = 2
	}
	for i, label := range l.labels {
		names[i] = wrap(label, labelSize, room, mostLines)
		height += rowHeight + float64(len(names[i])-1)*labelSize*leading
	}
	x, y := margin+radius, l.drawing.Height+margin/2+radius
	row, angle := l.drawing.Height+margin/2+max(radius-height/2, 0)+labelSize, 0.0
	var cuts [][]float64
	for i, value := range values {
		l.key(i, "", left, row)
		name := quiet("", left+swatchRoom, row, 0)
		name.Colour = ink
		l.writeLines(names[i], name)
		l.write(quiet(spelled[i], valuesAt, row, 1))
		if value > 0 {
			l.write(quiet(spell(100*value/total, 1)+"%", width-margin, row, 1))
			slice, sweep := []float64{x, y}, 2*math.Pi*value/total
			for step, steps := 0.0, math.Ceil(sweep*30); step <= steps && steps > 0; step++ {
				sin, cos := math.Sincos(angle + sweep*step/steps)
				slice = append(slice, x+radius*sin, y-radius*cos)
			}
			l.add(colour(i), 0, slice)
			if angle += sweep; value < total {
				cuts = append(cuts, []float64{x, y, slice[len(slice)-2], slice[len(slice)-1]})
			}
		}
		row += rowHeight + float64(len(names[i])-1)*labelSize*leading
	}
	l.add("#ffffff", 1, cuts...)
	l.drawing.Height += margin + max(2*radius, height)
	return nil
}
