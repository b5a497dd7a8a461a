package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// isRightToLeft reports whether a character is a letter of Hebrew, Arabic or a script beside them.
func isRightToLeft(letter rune) bool {
	return letter >= 0x590 && (letter < 0x900 || 0xFB1D <= letter && letter < 0xFE00 || 0xFE70 <= letter && letter < 0xFEFF) &&
		unicode.IsLetter(letter)
}

// lean is 1 for a letter that is written from right to left, -1 for another letter, and 0 for the rest.
func lean(letter rune) int {
	switch {
	case isRightToLeft(letter):
		return 1
	case unicode.IsLetter(letter):
		return -1
	}
	return 0
}

func mostlyRightToLeft(letters []rune) bool {
	sum := 0
	for _, letter := range letters {
		sum += lean(letter)
	}
	return sum > 0
}

func readsRightToLeft(rows []row) bool {
	sum := 0
	for _, r := range runsOf(rows, everywhere) {
		for i := range r.glyphs {
			sum += lean(r.glyphs[i].Rune)
		}
	}
	return sum > 0
}

// sortRightToLeft puts each line that has such letters into the order in which it is seen, from the left. Files, and
// PDFium's attempts to undo what they do, agree on nothing else.
func sortRightToLeft(glyphs []Glyph) {
	for i, done := 0, 0; i < len(glyphs); i++ {
		if !isRightToLeft(glyphs[i].Rune) {
			continue
		}
		inLine := func(g Glyph) bool { return math.Abs(g.Y-glyphs[i].Y) < sameRow*glyphs[i].Size }
		from, to := i, i+1
		for from > done && inLine(glyphs[from-1]) {
			from--
		}
		for to < len(glyphs) && inLine(glyphs[to]) {
			to++
		}
		line := glyphs[from:to]
		seatMarks(line)
		slices.SortStableFunc(line, func(a, b Glyph) int { return cmp.Compare(a.X, b.X) })
		right := math.Inf(-1)
		for at := range line {
			g := &line[at]
			g.Spaced, right = g.X-right > wordGap*g.Size, max(right, g.X+g.Advance)
		}
		i, done = to-1, to
	}
}

// seatMarks moves each vowel mark to just left of the letter that it sits on, so that it is read after it.
func seatMarks(line []Glyph) {
	for i := range line {
		mark := &line[i]
		if !isMark(mark.Rune) {
			continue
		}
		var base *Glyph
		distance := func(g *Glyph) float64 { return math.Abs(g.X + g.Advance/2 - mark.X - mark.Advance/2) }
		for j := max(i-3, 0); j < min(i+4, len(line)); j++ {
			if !isMark(line[j].Rune) && (base == nil || distance(&line[j]) < distance(base)) {
				base = &line[j]
			}
		}
		if base != nil {
			mark.X, mark.Y, mark.Advance = base.X-base.Advance/100, base.Y, 0
		}
	}
}

const brackets = "()[]{}"

// A position is an index into a line as it is seen. mirrored says that the character there is read from the right.
type position struct {
	index    int
	mirrored bool
}

func (p position) of(letters []rune) rune {
	letter := letters[p.index]
	if at := strings.IndexRune(brackets, letter); p.mirrored && at >= 0 {
		return rune(brackets[at^1])
	}
	return letter
}

func reorder(seen []sign) []sign {
	letters := make([]rune, len(seen))
	for i, s := range seen {
		letters[i] = s.letter
	}
	read := make([]sign, len(seen))
	order := logicalOrder(letters, mostlyRightToLeft(letters))
	for i, at := range order {
		read[i] = seen[at.index]
		read[i].letter = at.of(letters)
	}
	// Files disagree on whether a mirrored bracket stands for what it looks like. One that opens has a space before it only.
	inWord := func(i int) bool {
		return 0 <= i && i < len(read) && !unicode.IsSpace(read[i].letter) && !strings.ContainsRune(".,:;،", read[i].letter)
	}
	for i, at := range order {
		if pair := strings.IndexRune(brackets, read[i].letter); pair >= 0 && at.mirrored && inWord(i-1) != inWord(i+1) {
			if read[i].letter = rune(brackets[pair|1]); inWord(i + 1) {
				read[i].letter = rune(brackets[pair&^1])
			}
		}
	}
	return read
}

// logicalOrder gives the order in which a line is read. It is Unicode's algorithm without embeddings, applied to the
// line as it is seen: levels are even where text runs to the right, and odd where it runs to the left.
func logicalOrder(letters []rune, rightToLeft bool) []position {
	levels := bidiLevels(letters, rightToLeft)
	order := make([]position, len(letters))
	for i := range order {
		order[i] = position{i, levels[i]%2 == 1}
	}
	for level := 2; level > 0; level-- {
		for i := 0; i < len(order); i++ {
			from := i
			for i < len(order) && levels[order[i].index] >= level {
				i++
			}
			slices.Reverse(order[from:i])
		}
	}
	return order
}

func bidiLevels(letters []rune, rightToLeft bool) []int {
	// Each character leans as the nearest letters on both its sides do, or else as the line does.
	base, left, right := -1, make([]int, len(letters)), make([]int, len(letters))
	if rightToLeft {
		base = 1
	}
	for i, last := 0, base; i < len(letters); i++ {
		last = cmp.Or(lean(letters[i]), last)
		left[i] = last
	}
	for i, last := len(letters)-1, base; i >= 0; i-- {
		last = cmp.Or(lean(letters[i]), last)
		right[i] = last
	}
	digit := func(i int) bool { return 0 <= i && i < len(letters) && unicode.IsDigit(letters[i]) }
	levels := make([]int, len(letters))
	for i, letter := range letters {
		leaning := base
		if isMark(letter) && right[i] > 0 {
			leaning = 1
		} else if left[i] == right[i] {
			leaning = left[i]
		}
		inNumber := digit(i) || digit(i-1) && digit(i+1) && strings.ContainsRune(".,:/-+٫٬", letter) ||
			(digit(i-1) || digit(i+1)) && (letter == '%' || unicode.Is(unicode.Sc, letter))
		switch {
		case leaning > 0 && !inNumber:
			levels[i] = 1
		case leaning > 0 || rightToLeft:
			levels[i] = 2
		}
	}
	return levels
}
