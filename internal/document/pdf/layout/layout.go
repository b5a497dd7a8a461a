// Package layout turns the glyphs on a page into lines in reading order. It knows nothing of PDF, so it serves
// recognised words too.
//
// Glyphs are sorted by direction and gathered into runs, the runs are divided among columns, and the rows of each
// column are written as lines or as tables. Distances in this package's constants are in ems.
package layout

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"
)

// Glyph is a character on a page. Y grows downward.
type Glyph struct {
	Rune rune
	// Spaced says that a space was written before it, and Struck that it is crossed out.
	Spaced, Struck bool
	// X and Y are where it starts on its baseline.
	X, Y          float64
	Advance, Size float64
	// Angle is the direction of writing, in radians clockwise.
	Angle float64

	// order is its place in the file.
	order int
}

// Rect is an upright rectangle.
type Rect struct{ Left, Top, Right, Bottom float64 }

// Union surrounds both.
func (r Rect) Union(o Rect) Rect {
	return Rect{min(r.Left, o.Left), min(r.Top, o.Top), max(r.Right, o.Right), max(r.Bottom, o.Bottom)}
}

// Contains includes the edges.
func (r Rect) Contains(x, y float64) bool {
	return r.Left <= x && x <= r.Right && r.Top <= y && y <= r.Bottom
}

// Letters reach about this far above and below their baseline.
const ascent, descent = 0.85, 0.25

// Box surrounds the glyph.
func (g Glyph) Box() Rect {
	box := Rect{0, -ascent * g.Size, g.Advance, descent * g.Size}.turn(-g.Angle)
	return Rect{g.X + box.Left, g.Y + box.Top, g.X + box.Right, g.Y + box.Bottom}
}

// Middle is the centre of Box.
func (g Glyph) Middle() (x, y float64) {
	sin, cos := math.Sincos(g.Angle)
	along, up := g.Advance/2, (ascent-descent)/2*g.Size
	return g.X + along*cos + up*sin, g.Y + along*sin - up*cos
}

// turn gives the rectangle's bounds for a reader who has turned clockwise by angle.
func (r Rect) turn(angle float64) Rect {
	sin, cos := math.Sincos(angle)
	corner := func(x, y float64) Rect { x, y = x*cos+y*sin, y*cos-x*sin; return Rect{x, y, x, y} }
	return corner(r.Left, r.Top).Union(corner(r.Right, r.Top)).Union(corner(r.Left, r.Bottom)).Union(corner(r.Right, r.Bottom))
}

// Page is what is drawn, with the glyphs in the order of the file.
type Page struct {
	Glyphs []Glyph
	// Rules are the straight lines, level or upright.
	Rules []Rect
	// Table may be the same for all pages of a document, so that a table that goes on keeps its columns.
	Table *Table
}

// Table is what one page leaves for the next to know of its last table.
type Table struct{ columns []span }

// Text gives the lines, each with its line feed. It uses up the page's glyphs.
func (p Page) Text() []byte {
	out := writer{text: make([]byte, 0, len(p.Glyphs)*5/4)}
	p.write(&out)
	return out.text
}

// Source says that the character at a byte of the text is a glyph of the page.
type Source struct{ Offset, Glyph int }

// Trace is Text with the sources of its characters, in order. It leaves the glyphs as they are.
func (p Page) Trace() ([]byte, []Source) {
	p.Glyphs = slices.Clone(p.Glyphs)
	out := writer{tracing: true}
	p.write(&out)
	return out.text, out.sources
}

func (p Page) write(out *writer) {
	for i := range p.Glyphs {
		p.Glyphs[i].order = i
	}
	if p.Table != nil {
		out.carried = p.Table.columns
		defer func() { p.Table.columns = out.columns }()
	}
	turnStacks(p.Glyphs)
	for _, direction := range byDirection(p.Glyphs) {
		angle := straighten(direction)
		out.rules = sortRules(p.Rules, angle)
		out.writeBlock(findRuns(direction, out.rules), 0)
	}
}

const (
	// sameDirection, in radians, is more than the skew between the lines of a scan.
	sameDirection = 0.1
	maxDirections = 32
)

// byDirection puts the direction with the most text first. Text that curves has too many, and the last takes the rest.
func byDirection(glyphs []Glyph) (directions [][]Glyph) {
	for len(glyphs) > 0 {
		angle, count := glyphs[0].Angle, 1
		for count < len(glyphs) && glyphs[count].Angle == angle {
			count++
		}
		at := slices.IndexFunc(directions, func(others []Glyph) bool {
			return math.Abs(math.Remainder(others[0].Angle-angle, 2*math.Pi)) < sameDirection
		})
		if at < 0 && len(directions) < maxDirections {
			directions = append(directions, glyphs[:count:count])
		} else {
			at = (at + len(directions)) % len(directions)
			directions[at] = append(directions[at], glyphs[:count]...)
		}
		glyphs = glyphs[count:]
	}
	slices.SortStableFunc(directions, func(a, b []Glyph) int { return cmp.Compare(len(b), len(a)) })
	return directions
}

// straighten turns glyphs by their mean angle, which it gives, so that they are written from left to right.
func straighten(glyphs []Glyph) float64 {
	angle, skew := glyphs[0].Angle, 0.0
	for i := range glyphs {
		if glyphs[i].Angle != angle {
			skew += math.Remainder(glyphs[i].Angle-angle, 2*math.Pi)
		}
	}
	if angle += skew / float64(len(glyphs)); angle == 0 {
		return 0
	}
	sin, cos := math.Sincos(angle)
	for i := range glyphs {
		g := &glyphs[i]
		g.X, g.Y = g.X*cos+g.Y*sin, g.Y*cos-g.X*sin
	}
	return angle
}

// Word is a word and its bounds. Words of one line must have the same top and bottom, or they read as raised or lowered.
type Word struct {
	Text string
	Rect
}

// AppendGlyphs spreads the word's characters evenly over its bounds.
func (w Word) AppendGlyphs(glyphs []Glyph) []Glyph {
	size, advance := (w.Bottom-w.Top)/(ascent+descent), (w.Right-w.Left)/float64(utf8.RuneCountInString(w.Text))
	letters, spaced := []rune(w.Text), true
	if !(size > 0 && advance >= 0) {
		size, advance = 1, 0
	}
	// This order is its own inverse, so the line is turned back when it is written.
	for i, at := range logicalOrder(letters, mostlyRightToLeft(letters)) {
		letter := at.of(letters)
		if letter > ' ' {
			glyphs = append(glyphs, Glyph{
				Rune: letter, Spaced: spaced, Advance: advance, Size: size, X: w.Left + float64(i)*advance, Y: w.Top + ascent*size,
			})
		}
		spaced = letter <= ' '
	}
	return glyphs
}
