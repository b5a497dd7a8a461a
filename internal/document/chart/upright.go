package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	lineWidth, dotWidth = 2.0, 5.5
	mostMarkedPoints    = 60
	valueSize           = 12.0
	// toMiddle moves a baseline so that a label's middle is level with a point.
	toMiddle = 0.35
)

// upright draws bars, lines or points over an axis along the bottom.
func (l *layout) upright() {
	if len(l.series) == 1 {
		l.paragraph(l.Columns[1], quiet("", 0, 0, 0))
	}
	values := newAxis(7, l.Kind == "bar", l.series...)
	values.to = l.drawing.Height + margin + 4
	values.from = values.to + plotHeight
	ticks, labels := values.ticks()
	left, right := margin+widest(labels, labelSize)+8, width-margin
	for i, tick := range ticks {
		l.rule(tick, left, values.at(tick), right, values.at(tick))
		l.write(quiet(labels[i], left-8, values.at(tick)+toMiddle*labelSize, 1))
	}
	l.drawing.Height = values.from + 6
	if l.Kind == "bar" {
		l.drawing.Height += valueSize * min(max(-values.low/values.step, 0), 1) // for the value below a bar
	}
	var xs []float64
	if l.Kind == "scatter" || l.Kind == "line" && l.Undated == 0 && !slices.ContainsFunc(l.xs, math.IsNaN) {
		xs = l.numberAxis(left, right, values)
	} else {
		xs = l.labelAxis(left, right)
	}
	l.write(quiet(wrap(l.Columns[0], labelSize, right-left, 1)[0], (left+right)/2, l.drawing.Height+4+labelSize, 0.5))
	l.drawing.Height += 4 + labelSize*leading
	for index := range l.series {
		if l.Kind == "bar" {
			l.bars(index, xs, (right-left)/float64(len(xs)), values, false)
		} else {
			l.points(index, xs, values)
		}
	}
}

// rule draws the grid's line for a value.
func (l *layout) rule(value float64, ends ...float64) {
	if value == 0 {
		l.add(muted, 1, ends)
	} else {
		l.add(ruled, 1, ends)
	}
}

// numberAxis gives each row's position.
func (l *layout) numberAxis(left, right float64, values axis) (xs []float64) {
	along := across(right-left, false, l.xs)
	along.plain = areWhole(l.xs) && along.high < 10_000
	ticks, labels := along.ticks()
	along.from, along.to = max(left, widthOf(labels[0], labelSize)/2), right-widthOf(labels[len(labels)-1], labelSize)/2
	for i, tick := range ticks {
		l.rule(tick, along.at(tick), values.from, along.at(tick), values.to)
		l.write(quiet(labels[i], along.at(tick), l.drawing.Height+labelSize, 0.5))
	}
	l.drawing.Height += labelSize * leading
	for _, x := range l.xs {
		xs = append(xs, along.at(x))
	}
	return xs
}

// labelAxis gives each row's position. It thins the labels out from the end if that is where the undated rows are.
func (l *layout) labelAxis(left, right float64) (xs []float64) {
	const widestWord, mostLines, gap = 120.0, 3, 8.0
	band, needed := (right-left)/float64(len(l.labels)), 0.0
	for _, label := range l.labels {
		needed = max(needed, widest(strings.Fields(label), labelSize), widthOf(label, labelSize)/(mostLines-1))
	}
	every, lineCount := int(math.Ceil((min(needed, widestWord)+gap)/band)), 1
	for i, label := range l.labels {
		x := left + (float64(i)+0.5)*band
		if xs = append(xs, x); l.Undated > 0 && (len(l.labels)-1-i)%every != 0 || l.Undated == 0 && i%every != 0 {
			continue
		}
		lines := wrap(label, labelSize, float64(every)*band-gap, mostLines)
		if half := widest(lines, labelSize) / 2; x+half > width && i < len(l.labels)-l.Undated {
			continue
		} else if every > 1 {
			l.add(muted, 1, []float64{x, l.drawing.Height - 6, x, l.drawing.Height - 1})
			x = min(max(x, half), width-half)
		}
		l.writeLines(lines, quiet("", x, l.drawing.Height+labelSize, 0.5))
		lineCount = max(lineCount, len(lines))
	}
	if every > 1 && !l.isOrdered() {
		l.Note += fmt.Sprintf(" There is room for one label in %d.", every)
	}
	l.drawing.Height += float64(lineCount) * labelSize * leading
	return xs
}

// points draws a series of a line or a scatter chart. A gap breaks a line, and no line leads to an undated row.
func (l *layout) points(index int, xs []float64, values axis) {
	series, dated := l.series[index], len(xs)-l.Undated
	joined := func(i int) bool { return l.Kind == "line" && 0 <= i && i < dated && !math.IsNaN(series[i]) }
	var lines, dots [][]float64
	for i, value := range series {
		if math.IsNaN(value) || math.IsNaN(xs[i]) {
			continue
		}
		x, y := xs[i], values.at(value)
		onLine := joined(i) && (joined(i-1) || joined(i+1))
		if onLine && !joined(i-1) {
			lines = append(lines, nil)
		}
		if onLine {
			lines[len(lines)-1] = append(lines[len(lines)-1], x, y)
		}
		if !onLine || len(series) <= mostMarkedPoints {
			dots = append(dots, dot(x, y))
		}
	}
	l.add(colour(index), lineWidth, lines...)
	l.add(colour(index), dotWidth, dots...)
}
