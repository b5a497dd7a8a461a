// Package chart lays a chart out for a file. The chat has its own drawing, which answers the pointer; a file must say
// all without one, and be the same from the page and from the command.
package chart

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"alcove/internal/document/documentapi"
)

// At this width the labels have 9 points when the chart spans a page, and the scale then gives 290 pixels to the inch.
const (
	width, scale = 720.0, 2.5
	margin       = 16.0
	plotHeight   = 290.0

	titleSize, labelSize, noteSize = 18.0, 14.0, 11.5
	leading                        = 1.25

	ink, muted, ruled = "#1c2128", "#59636e", "#dfe3e8"
)

// hues are those of static/css/figures.css.
var hues = [][3]float64{
	{0x12, 0x89, 0x7b}, {0xd0, 0x6f, 0x12}, {0x34, 0x68, 0xc9}, {0xc2, 0x3f, 0x6b},
	{0x7d, 0x52, 0xc4}, {0x74, 0x8c, 0x16}, {0x8a, 0x5a, 0x3c}, {0x66, 0x70, 0x7c},
}

// colour goes through the hues again in lighter and darker shades.
func colour(index int) string {
	shades := []float64{0, 0.5, -0.45, 0.75, -0.2, 0.25, -0.65}
	shade, spelled := shades[index/len(hues)%len(shades)], "#"
	for _, part := range hues[index%len(hues)] {
		spelled += fmt.Sprintf("%02x", int(part+max(shade, 0)*(255-part)+min(shade, 0)*part))
	}
	return spelled
}

// layout is a chart on its way to a drawing, whose Height is how far down it has come.
type layout struct {
	documentapi.Chart
	drawing documentapi.Drawing
	labels  []string
	// xs are the first column as numbers, and series the others. NaN is a gap.
	xs     []float64
	series [][]float64
}

// Lay gives a chart's drawing.
func Lay(_ context.Context, chart documentapi.Chart) (documentapi.Drawing, error) {
	l := &layout{Chart: chart, drawing: documentapi.Drawing{Width: width, Height: margin, Scale: scale}}
	if err := l.readRows(); err != nil {
		return documentapi.Drawing{}, err
	}
	l.paragraph(chart.Title, documentapi.Label{Size: titleSize, Colour: ink, Bold: true})
	l.drawing.Height += margin / 2
	if len(l.series) > 1 {
		l.legend()
	}
	switch {
	case chart.Kind == "pie":
		if err := l.pie(); err != nil {
			return documentapi.Drawing{}, err
		}
	case chart.Kind == "bar" && l.isWordy():
		l.sidewaysBars()
	default:
		l.upright()
	}
	l.drawing.Height += margin / 2
	l.paragraph(l.Note, documentapi.Label{Size: noteSize, Colour: muted})
	l.drawing.Height = math.Ceil(l.drawing.Height + margin)
	return l.drawing, nil
}

func (l *layout) readRows() error {
	var rows [][]json.RawMessage
	if err := json.Unmarshal(l.Rows, &rows); err != nil || len(rows) == 0 || len(l.Columns) < 2 {
		return errors.Join(errors.New("a chart needs rows of labels and numbers"), err)
	}
	columns := make([][]float64, len(l.Columns))
	for i, row := range rows {
		for at, value := range row {
			number, err := strconv.ParseFloat(string(value), 64)
			if err != nil {
				number = math.NaN()
			}
			if math.Abs(number) > 1e300 {
				return fmt.Errorf("row %d has a number that is too large to draw. Leave it out", i+1)
			}
			columns[at] = append(columns[at], number)
		}
		label := "(empty)"
		if l.Undated > 0 {
			label = "(no date)"
		}
		if json.Unmarshal(row[0], &label) != nil {
			label = string(row[0]) // a number
		}
		l.labels = append(l.labels, label)
	}
	l.xs, l.series = columns[0], columns[1:]
	return nil
}

// legend names the series, in as many lines as that takes.
func (l *layout) legend() {
	x, y := margin, l.drawing.Height+labelSize
	for i, name := range l.Columns[1:] {
		name = wrap(name, labelSize, width-4*margin, 1)[0]
		needed := swatchRoom + widthOf(name, labelSize)
		if x > margin && x+needed > width-margin {
			x, y = margin, y+labelSize*1.4
		}
		l.key(i, name, x, y)
		x += needed + margin
	}
	l.drawing.Height = y + margin
}

const swatchRoom = 18.0

// key is one entry of a legend.
func (l *layout) key(index int, name string, x, y float64) {
	l.add(colour(index), 0, box(x, y-11, x+12, y+1))
	l.write(documentapi.Label{Text: name, X: x + swatchRoom, Y: y, Size: labelSize, Colour: ink})
}

func (l *layout) add(colour string, stroke float64, paths ...[]float64) {
	for _, path := range paths {
		for i := range path {
			path[i] = rounded(path[i])
		}
	}
	if len(paths) > 0 {
		l.drawing.Shapes = append(l.drawing.Shapes, documentapi.Shape{Colour: colour, Stroke: stroke, Paths: paths})
	}
}

func rounded(position float64) float64 { return math.Round(position*100) / 100 }

func box(left, top, right, bottom float64) []float64 {
	left, right, top, bottom = min(left, right), max(left, right), min(top, bottom), max(top, bottom)
	return []float64{left, top, right, top, right, bottom, left, bottom}
}

// dot is a line so short that only its round ends show.
func dot(x, y float64) []float64 { return []float64{x, y, x + 0.02, y} }
