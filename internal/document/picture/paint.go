package picture

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"

	"golang.org/x/image/vector"

	"alcove/internal/document/documentapi"
)

// canvas fills outlines that are given in a drawing's units.
type canvas struct {
	*image.RGBA
	outline vector.Rasterizer
	scale   float64
}

// paint is the twin of static/host/ocr/paint.js.
func paint(ctx context.Context, drawing documentapi.Drawing, fontCache string) ([]byte, error) {
	c := &canvas{RGBA: image.NewRGBA(image.Rect(0, 0, int(drawing.Width*drawing.Scale), int(drawing.Height*drawing.Scale))), scale: drawing.Scale}
	draw.Draw(c.RGBA, c.Rect, image.White, image.Point{}, draw.Src)
	c.outline.Reset(c.Rect.Dx(), c.Rect.Dy())
	for i, shape := range drawing.Shapes {
		for _, path := range shape.Paths {
			if shape.Stroke > 0 {
				c.stroke(path, shape.Stroke/2)
			} else {
				c.polygon(path...)
			}
		}
		// Each fill passes over the whole picture, so the lines of a grid share one.
		if next := drawing.Shapes[min(i+1, len(drawing.Shapes)-1)]; i+1 == len(drawing.Shapes) || next.Colour != shape.Colour || next.Stroke != shape.Stroke {
			c.fill(shape.Colour)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	if err := c.write(drawing.Labels, fontCache); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err := png.Encode(&out, c.RGBA)
	return out.Bytes(), err
}

func (c *canvas) polygon(points ...float64) {
	c.outline.MoveTo(float32(points[0]*c.scale), float32(points[1]*c.scale))
	for i := 2; i < len(points); i += 2 {
		c.outline.LineTo(float32(points[i]*c.scale), float32(points[i+1]*c.scale))
	}
	c.outline.ClosePath()
}

// stroke outlines each piece of a line with round ends. All turn the same way, so that they add up where they overlap.
func (c *canvas) stroke(path []float64, radius float64) {
	const steps = 8
	for i := 2; i < len(path); i += 2 {
		heading := math.Atan2(path[i+1]-path[i-1], path[i]-path[i-2])
		var points []float64
		for half, end := range [][]float64{path[i:], path[i-2:]} {
			for step := range steps + 1 {
				sin, cos := math.Sincos(heading + math.Pi*(float64(half)+float64(step)/steps-0.5))
				points = append(points, end[0]+radius*cos, end[1]+radius*sin)
			}
		}
		c.polygon(points...)
	}
}

func (c *canvas) fill(colour string) {
	ink := color.RGBA{A: math.MaxUint8}
	_, _ = fmt.Sscanf(colour, "#%02x%02x%02x", &ink.R, &ink.G, &ink.B) // anything else is black
	c.outline.Draw(c.RGBA, c.Rect, image.NewUniform(ink), image.Point{})
	c.outline.Reset(c.Rect.Dx(), c.Rect.Dy())
}
