package chart

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

const (
	// mostSideways bars make a picture as high as two pages.
	mostSideways = 100
	thickestBar  = 64.0
	// barShare is how much of a row's room its bars take together.
	barShare = 0.76
)

// isOrdered reports whether the labels are dates or numbers, of which a reader can tell those that are not shown.
func (l *layout) isOrdered() bool {
	return !slices.ContainsFunc(l.labels[:len(l.labels)-l.Undated], func(label string) bool { return strings.IndexFunc(label, unicode.IsDigit) != 0 })
}

// isWordy reports whether the bars' names have no room side by side.
func (l *layout) isWordy() bool {
	const room = width - 100
	isCrowded := float64(len(l.labels))*(widest(l.labels, labelSize)+8) > room
	isNumbered := l.isOrdered() && !slices.ContainsFunc(l.labels[:len(l.labels)-l.Undated], func(label string) bool { return len(label) > len("2006-01-02 15:04:05") })
	return isCrowded && !isNumbered && len(l.labels) <= mostSideways && len(l.labels)*len(l.series) <= 3*mostSideways
}

func (l *layout) sidewaysBars() {
	const widestLabel, fewRows = 250.0, 25
	labelRoom, mostLines := min(widest(l.labels, labelSize), widestLabel), 1
	if widest(l.labels, labelSize) > widestLabel && len(l.labels) <= fewRows {
		mostLines = 2
	}
	band := max(float64(mostLines)*labelSize*leading+2, float64(len(l.series))*9, min(plotHeight/float64(len(l.labels)), 40))
	left, top := margin+labelRoom+8, l.drawing.Height
	bottom := top + band*float64(len(l.labels))
	values := across(width-left-4*margin, true, l.series...)
	ticks, labels := values.ticks()
	// The ends leave room for a tick's label, and for the value beside the longest bar.
	spare := widest(labels, labelSize) / 2
	if len(l.series) == 1 {
		spare = max(spare, min(widest(spellAll(l.series[0]), valueSize)+4, 100))
	}
	if values.from, values.to = left, width-margin-spare; values.low < 0 {
		values.from += spare
	}
	for i, tick := range ticks {
		l.rule(tick, values.at(tick), top, values.at(tick), bottom)
		l.write(quiet(labels[i], values.at(tick), bottom+6+labelSize, 0.5))
	}
	var ys []float64
	for i, label := range l.labels {
		ys = append(ys, top+(float64(i)+0.5)*band)
		lines := wrap(label, labelSize, labelRoom, mostLines)
		l.writeLines(lines, quiet("", left-8, ys[i]+labelSize*(toMiddle-float64(len(lines)-1)*leading/2), 1))
	}
	for index := range l.series {
		l.bars(index, ys, band, values, true)
	}
	if l.drawing.Height = bottom + 10 + labelSize*leading; len(l.series) == 1 {
		l.write(quiet(wrap(l.Columns[1], labelSize, values.to-values.from, 1)[0], (values.from+values.to)/2, l.drawing.Height+labelSize, 0.5))
		l.drawing.Height += labelSize * leading
	}
}

// bars draws a series around the middles of its rows. A single series has its values at the bars' ends, if all fit.
func (l *layout) bars(index int, middles []float64, band float64, values axis, sideways bool) {
	count := float64(len(l.series))
	thickness, spelled := min(band*barShare/count, thickestBar), spellAll(l.series[index])
	labelled := count == 1 && (sideways && widest(spelled, valueSize) < 100 || widest(spelled, valueSize)+4 <= band)
	var boxes [][]float64
	for i, value := range l.series[index] {
		if math.IsNaN(value) {
			continue
		}
		// However many bars there are, each is wide enough to be seen.
		start, end := middles[i]+(float64(index)-count/2)*thickness, values.at(value)
		stop, label := start+max(thickness, 0.4), quiet(spelled[i], middles[i], end-5, 0.5)
		switch {
		case !sideways && value < 0:
			label.Y = end + valueSize + 2
		case sideways && value < 0:
			label.X, label.Y, label.Anchor = end-4, middles[i]+toMiddle*valueSize, 1
		case sideways:
			label.X, label.Y, label.Anchor = end+4, middles[i]+toMiddle*valueSize, 0
		}
		if label.Size, label.Colour = valueSize, ink; labelled {
			l.write(label)
		}
		if sideways {
			boxes = append(boxes, box(values.at(0), start, end, stop))
		} else {
			boxes = append(boxes, box(start, values.at(0), stop, end))
		}
	}
	l.add(colour(index), 0, boxes...)
}
