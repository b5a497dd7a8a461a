package main

import (
	"bytes"
	"encoding/ascii85"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"strings"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"alcove/internal/document/documenttest"
)

// A page is US Letter, and its measures are in dots.
const (
	dotsPerInch           = 150
	pageWidth, pageHeight = 1275, 1650
	margin, lineHeight    = 150, 44
	firstTab, tabWidth    = 690, 215
	skewDegrees           = 0.5
)

var paper, ink = color.Gray{Y: 244}, color.Gray{Y: 30}

// scan gives a PDF that holds only a slightly crooked picture of the text. A line that starts with # is a heading, and
// a tab starts a column of figures.
func scan(text string) ([]byte, error) {
	page, err := printOut(text)
	if err != nil {
		return nil, err
	}
	crooked := imaging.CropCenter(imaging.Rotate(page, skewDegrees, paper), pageWidth, pageHeight)
	draw.Draw(page, page.Bounds(), crooked, image.Point{}, draw.Src)
	var picture bytes.Buffer
	encoder := ascii85.NewEncoder(&picture)
	err = errors.Join(jpeg.Encode(encoder, page, &jpeg.Options{Quality: 60}), encoder.Close())
	const drawing = "q 612 0 0 792 0 0 cm BI /W %d /H %d /CS /G /BPC 8 /F [/A85 /DCT] ID %s~> EI Q"
	return documenttest.DrawnPDF("", fmt.Sprintf(drawing, pageWidth, pageHeight, &picture)), err
}

func printOut(text string) (*image.Gray, error) {
	regular, errRegular := face(goregular.TTF, 13)
	bold, errBold := face(gobold.TTF, 20)
	if err := errors.Join(errRegular, errBold); err != nil {
		return nil, err
	}
	page := image.NewGray(image.Rect(0, 0, pageWidth, pageHeight))
	draw.Draw(page, page.Bounds(), image.NewUniform(paper), image.Point{}, draw.Src)
	for row, line := range strings.Split(text, "\n") {
		pen := font.Drawer{Dst: page, Src: image.NewUniform(ink), Face: regular}
		if heading, isHeading := strings.CutPrefix(line, "# "); isHeading {
			line, pen.Face = heading, bold
		}
		for column, cell := range strings.Split(line, "\t") {
			pen.Dot = fixed.P(margin, margin+(row+1)*lineHeight)
			if column > 0 {
				pen.Dot.X = fixed.I(firstTab+(column-1)*tabWidth) - pen.MeasureString(cell)
			}
			pen.DrawString(cell)
		}
	}
	return page, nil
}

func face(file []byte, points float64) (font.Face, error) {
	parsed, err := opentype.Parse(file)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: points, DPI: dotsPerInch})
}
