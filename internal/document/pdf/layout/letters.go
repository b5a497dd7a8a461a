package layout

import (
	"math"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func isMark(letter rune) bool { return letter >= 0x300 && unicode.Is(unicode.Mn, letter) }

// isWide reports whether a character belongs to Chinese or Japanese, which have no spaces and may be written downward.
func isWide(letter rune) bool {
	return letter >= 0x2E80 && (letter < 0xA000 || 0xF900 <= letter && letter < 0xFB00 || 0xFE10 <= letter && letter < 0xFE50 ||
		0xFF00 <= letter && letter < 0xFF61 || 0x20000 <= letter && letter < 0x40000)
}

// appendPlain writes a ligature, a shaped Arabic letter or a radical as the characters that people type.
func appendPlain(text []byte, letter rune) []byte {
	if 0xFB00 <= letter && letter <= 0xFEFC || 0x2F00 <= letter && letter <= 0x2FD5 {
		return norm.NFKC.AppendString(text, string(letter))
	}
	return utf8.AppendRune(text, letter)
}

// accents gives the combining form of each accent that TeX and typewriters print as a glyph of its own.
var accents = map[rune]rune{
	'`': 0x300, '´': 0x301, 'ˆ': 0x302, '˜': 0x303, '¯': 0x304, '˘': 0x306, '˙': 0x307, '¨': 0x308,
	'˚': 0x30A, '˝': 0x30B, 'ˇ': 0x30C, '¸': 0x327, '˛': 0x328,
}

// combineAccents makes one glyph of a letter and the accent that is printed on it.
func combineAccents(glyphs []Glyph) []Glyph {
	kept := 0
	for i := range glyphs {
		if letter := glyphs[i].Rune; letter == '`' || 0xA8 <= letter && letter <= 0x2DD {
			if i+1 < len(glyphs) && combine(glyphs[i], &glyphs[i+1]) {
				glyphs[i+1].Spaced = glyphs[i].Spaced
				continue
			}
			if kept > 0 && combine(glyphs[i], &glyphs[kept-1]) {
				continue
			}
		}
		if kept != i {
			glyphs[kept] = glyphs[i]
		}
		kept++
	}
	return glyphs[:kept]
}

func combine(accent Glyph, base *Glyph) bool {
	mark, middle := accents[accent.Rune], accent.X+accent.Advance/2
	if mark == 0 || middle <= base.X || middle >= base.X+base.Advance || math.Abs(accent.Y-base.Y) > base.Size/2 {
		return false
	}
	letter := base.Rune
	if letter == 'ı' {
		letter = 'i'
	}
	composed := []rune(norm.NFC.String(string([]rune{letter, mark})))
	if len(composed) == 1 {
		base.Rune = composed[0]
	}
	return len(composed) == 1
}

// turnStacks finds upright characters that are written downward, and gives them that direction.
func turnStacks(glyphs []Glyph) {
	least := 3 // two can be under each other by chance, unless the page is known to be written downward
	for i := 0; i < len(glyphs); i++ {
		if !isWide(glyphs[i].Rune) {
			continue
		}
		first, end := glyphs[i], i+1
		for ; end < len(glyphs) && glyphs[end].Angle == first.Angle; end++ {
			sin, cos := math.Sincos(first.Angle)
			x, y := glyphs[end].X-glyphs[end-1].X, glyphs[end].Y-glyphs[end-1].Y
			// Punctuation stands in a corner of its square.
			if across, down := (x*cos+y*sin)/first.Size, (y*cos-x*sin)/first.Size; math.Abs(across) > 0.7 || down < 0.3 || down > 1.7 ||
				end == i+1 && down > 1.15 {
				break
			}
		}
		if end-i < least {
			continue
		}
		least = 2
		sin, cos := math.Sincos(first.Angle)
		last := glyphs[end-1]
		step := math.Hypot(last.X-first.X, last.Y-first.Y) / float64(end-1-i)
		for at := range glyphs[i:end] {
			g, across, down := &glyphs[i+at], descent*first.Size, float64(at)*step-ascent*first.Size
			g.X, g.Y = first.X+across*cos-down*sin, first.Y+across*sin+down*cos
			g.Angle, g.Advance, g.Spaced = first.Angle+math.Pi/2, step, false
		}
		i = end - 1
	}
}
