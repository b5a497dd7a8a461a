package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"slices"

	"alcove/internal/workspace/photo/phototest"
)

const photoWidth, photoHeight = 560, 360

type rgb [3]float64

var (
	wood, plate    = rgb{112, 78, 54}, rgb{226, 230, 232}
	crust, golden  = rgb{172, 104, 46}, rgb{218, 150, 66}
	crumb          = rgb{244, 218, 168}
	icing, berries = rgb{250, 232, 178}, rgb{188, 34, 58}
)

// A photo is a drawing of a counter from above, with the Exif date that a camera would give it.
type photo struct {
	name, taken string
	things      []thing
}

// A thing is an ellipse with some height. It is flat at a roundness of 0, and a dome at 1.
type thing struct {
	x, y, length, width, angle, roundness float64
	colour                                rgb
	cuts                                  int
}

func photos() []photo {
	var rolls, baguettes []thing
	for i := range 6 {
		column, row := float64(i%3), float64(i/3)
		rolls = append(rolls, thing{125 + 145*column + 20*row, 110 + 140*row, 64, 54, float64(i), 1, golden, 1})
	}
	for i := range 3 {
		baguettes = append(baguettes, thing{270 + 12*float64(i), 95 + 85*float64(i), 240, 33, -0.16, 1, golden, 5})
	}
	cake := []thing{{280, 180, 165, 165, 0, 0.1, plate, 0}, {280, 180, 128, 128, 0, 0.3, icing, 0}}
	for i := range 12 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 6)
		cake = append(cake, thing{280 + 96*cos, 180 + 96*sin, 15, 14, 0, 1, berries, 0})
	}
	return []photo{
		{"IMG_2041.jpg", "2026:01:17 07:42:10", []thing{{280, 180, 195, 122, -0.25, 1, crust, 4}}},
		{"IMG_2058.jpg", "2026:01:29 06:55:31", rolls},
		{"IMG_2113.jpg", "2026:02:14 11:20:05", cake},
		{"IMG_2190.jpg", "2026:03:06 07:08:47", baguettes},
	}
}

func (p photo) jpeg() ([]byte, error) {
	picture := image.NewRGBA(image.Rect(0, 0, photoWidth, photoHeight))
	for y := range photoHeight {
		for x := range photoWidth {
			colour := counter(float64(x), float64(y))
			for _, thing := range p.things {
				colour = thing.over(colour, float64(x), float64(y))
			}
			picture.SetRGBA(x, y, color.RGBA{uint8(min(colour[0], 255)), uint8(min(colour[1], 255)), uint8(min(colour[2], 255)), 255})
		}
	}
	var plain bytes.Buffer
	if err := jpeg.Encode(&plain, picture, &jpeg.Options{Quality: 72}); err != nil {
		return nil, err
	}
	const app1 = 0xe1
	exif := phototest.Segment(app1, append([]byte("Exif\x00\x00"), phototest.Exif(binary.BigEndian, p.taken)...))
	return slices.Insert(plain.Bytes(), len("\xff\xd8"), exif...), nil
}

// counter is planks with a grain, lit from the top left.
func counter(x, y float64) rgb {
	const plankWidth = 96
	plank := math.Floor(y / plankWidth)
	grain := math.Sin(y*0.7 + 3*math.Sin(x/90+plank*2) + 2*math.Sin(y/7))
	gap := 1 - 0.5*ramp(2.5-math.Mod(y, plankWidth))
	return wood.lit(gap * (1.2 + 0.04*grain + 0.05*math.Sin(plank*2.4) - (x+y)/3000))
}

// over gives the colour of a point once the thing and its shadow lie on what is below.
func (t thing) over(below rgb, x, y float64) rgb {
	shadow := math.Hypot(t.place(x-t.width/10, y-t.width/7))
	below = below.lit(1 - 0.5*ramp((1.12-shadow)*4))

	along, across := t.place(x, y)
	out := math.Hypot(along, across)
	if out >= 1 {
		return below
	}
	colour := t.colour
	for i := range t.cuts {
		middle := (float64(i) + 0.5 - float64(t.cuts)/2) * 1.5 / float64(t.cuts)
		opening := 0.11 / math.Sqrt(float64(t.cuts)) * (1 - across*across/0.5)
		colour = colour.towards(crumb, ramp((opening-math.Abs(along-middle-0.18*across))*t.length/3))
	}
	height, facing := math.Sqrt(1-out*out), (t.x-x+t.y-y)/(t.length+t.width)
	speckle := math.Sin(x*0.9+4*math.Sin(y*0.37)) * math.Sin(y*0.8+4*math.Sin(x*0.29))
	light := 1 + t.roundness*(0.55*(height-0.85)+0.25*facing+0.03*speckle)
	return below.towards(colour.lit(light), ramp((1-out)*t.width))
}

// place gives a point in the thing's own measures, in which its edge is the unit circle.
func (t thing) place(x, y float64) (along, across float64) {
	sin, cos := math.Sincos(t.angle)
	return ((x-t.x)*cos + (y-t.y)*sin) / t.length, ((y-t.y)*cos - (x-t.x)*sin) / t.width
}

func ramp(value float64) float64 { return min(max(value, 0), 1) }

func (c rgb) lit(by float64) rgb { return rgb{c[0] * by, c[1] * by, c[2] * by} }

func (c rgb) towards(other rgb, share float64) rgb {
	for i := range c {
		c[i] += (other[i] - c[i]) * share
	}
	return c
}
