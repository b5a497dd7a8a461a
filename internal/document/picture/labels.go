package picture

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"slices"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/math/fixed"

	"alcove/internal/document/documentapi"
)

// shapedSize is the size at which all text is shaped, large enough that no advance is rounded.
const shapedSize = 1000

// typesetter has the device's fonts, and Go's own for a device that has none.
type typesetter struct {
	fonts     *fontscan.FontMap
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
	wrapper   shaping.LineWrapper
}

func (c *canvas) write(labels []documentapi.Label, fontCache string) error {
	setter := typesetter{fonts: fontscan.NewFontMap(log.New(io.Discard, "", 0))}
	_ = setter.fonts.UseSystemFonts(fontCache) // a character that is then missing is named
	if err := errors.Join(setter.fonts.AddFont(bytes.NewReader(goregular.TTF), "regular", "Go"), setter.fonts.AddFont(bytes.NewReader(gobold.TTF), "bold", "Go")); err != nil {
		return err
	}
	slices.SortStableFunc(labels, func(a, b documentapi.Label) int { return cmp.Compare(a.Colour, b.Colour) })
	for i, label := range labels {
		if err := c.label(label, setter.shape(label)); err != nil {
			return err
		}
		if i+1 == len(labels) || labels[i+1].Colour != label.Colour {
			c.fill(label.Colour)
		}
	}
	return nil
}

// shape gives a label's runs from left to right.
func (t *typesetter) shape(label documentapi.Label) shaping.Line {
	query, text := fontscan.Query{Families: []string{"Arial", "Helvetica", "Liberation Sans", "Go", fontscan.SansSerif}}, []rune(label.Text)
	if label.Bold {
		query.Aspect.Weight = font.WeightBold
	}
	t.fonts.SetQuery(query)
	whole := shaping.Input{Text: text, RunEnd: len(text), Size: fixed.I(shapedSize)}
	if label.RightToLeft {
		whole.Direction = di.DirectionRTL
	}
	var runs []shaping.Output
	for _, run := range t.segmenter.Split(whole, t.fonts) {
		runs = append(runs, t.shaper.Shape(run))
	}
	lines, _ := t.wrapper.WrapParagraphF(shaping.WrapConfig{Direction: whole.Direction}, math.MaxInt32, text, shaping.NewSliceIterator(runs))
	line := slices.Concat(lines...)
	slices.SortStableFunc(line, func(a, b shaping.Output) int { return cmp.Compare(a.VisualIndex, b.VisualIndex) })
	return line
}

func (c *canvas) label(label documentapi.Label, line shaping.Line) error {
	size := float32(label.Size * c.scale)
	pixels := func(length fixed.Int26_6) float32 { return float32(length) / float32(fixed.I(shapedSize)) * size }
	x, y := float32(label.X*c.scale), float32(label.Y*c.scale)
	for _, run := range line {
		x -= float32(label.Anchor) * pixels(run.Advance)
	}
	for _, run := range line {
		for _, glyph := range run.Glyphs {
			outline, drawable := run.Face.GlyphDataOutline(glyph.GlyphID)
			if glyph.GlyphID == 0 || !drawable && glyph.Advance != 0 {
				char := []rune(label.Text)[glyph.TextIndex()]
				return fmt.Errorf("no font on this device can draw %c (%[1]U). Install one that does, or save the chart as .svg", char)
			}
			c.glyph(outline, x+pixels(glyph.XOffset), y-pixels(glyph.YOffset), size/float32(run.Face.Upem()))
			x += pixels(glyph.Advance)
		}
	}
	return nil
}

func (c *canvas) glyph(outline font.GlyphOutline, x, y, scale float32) {
	for _, segment := range outline.Segments {
		at := segment.Args
		for i := range at {
			at[i].X, at[i].Y = x+at[i].X*scale, y-at[i].Y*scale
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			c.outline.ClosePath()
			c.outline.MoveTo(at[0].X, at[0].Y)
		case opentype.SegmentOpLineTo:
			c.outline.LineTo(at[0].X, at[0].Y)
		case opentype.SegmentOpQuadTo:
			c.outline.QuadTo(at[0].X, at[0].Y, at[1].X, at[1].Y)
		case opentype.SegmentOpCubeTo:
			c.outline.CubeTo(at[0].X, at[0].Y, at[1].X, at[1].Y, at[2].X, at[2].Y)
		}
	}
	c.outline.ClosePath()
}
