package chart

import (
	"math"
	"strings"
	"unicode"

	"alcove/internal/document/alphabet"
	"alcove/internal/document/documentapi"
)

// widthOf errs on the wide side, since the fonts are those of whoever opens the file.
func widthOf(text string, size float64) (total float64) {
	for _, char := range text {
		total += size * shareOf(char)
	}
	return total
}

func shareOf(char rune) float64 {
	switch {
	case unicode.In(char, unicode.Mn, unicode.Cf):
		return 0
	case strings.ContainsRune(" .,:;'!|()-/ijlftrI", char):
		return 0.32
	case alphabet.IsEastAsian(char) || unicode.Is(unicode.So, char) || strings.ContainsRune("MW@…—ЖШЩЮ", char):
		return 1
	case strings.ContainsRune("mw%жшщюфы", char):
		return 0.85
	case unicode.IsUpper(char):
		return 0.74
	case char > unicode.MaxLatin1:
		return 0.62
	}
	return 0.57
}

// wrap breaks text into at least one line and at most so many, of which the last ends in … if words are left out.
func wrap(text string, size, room float64, most int) (lines []string) {
	rest := []rune(strings.Join(strings.FieldsFunc(text, func(char rune) bool { return unicode.IsSpace(char) || unicode.IsControl(char) }), " "))
	for {
		end := fitting(rest, size, room)
		if end == len(rest) {
			return append(lines, string(rest))
		}
		if len(lines)+1 >= most {
			return append(lines, strings.TrimSpace(string(rest[:fitting(rest, size, room-size)]))+"…")
		}
		for at := end; at > 0; at-- {
			if rest[at] == ' ' || alphabet.IsEastAsian(rest[at]) && !unicode.IsPunct(rest[at]) {
				end = at
				break
			}
		}
		lines, rest = append(lines, strings.TrimSpace(string(rest[:end]))), rest[end:]
		if rest[0] == ' ' {
			rest = rest[1:]
		}
	}
}

// fitting counts the first characters that there is room for, and at least one.
func fitting(text []rune, size, room float64) int {
	for i, char := range text {
		if room -= size * shareOf(char); room < -1e-6 && i > 0 {
			return i
		}
	}
	return len(text)
}

func widest(texts []string, size float64) (most float64) {
	for _, text := range texts {
		most = max(most, widthOf(text, size))
	}
	return most
}

func (l *layout) write(label documentapi.Label) {
	label.X, label.Y, label.RightToLeft = rounded(label.X), rounded(label.Y), label.RightToLeft || alphabet.StartsRightToLeft(label.Text)
	if label.Text != "" {
		l.drawing.Labels = append(l.drawing.Labels, label)
	}
}

// writeLines puts the first line where the label says, and the others below it.
func (l *layout) writeLines(lines []string, label documentapi.Label) {
	label.RightToLeft = alphabet.StartsRightToLeft(lines[0])
	for _, label.Text = range lines {
		l.write(label)
		label.Y += label.Size * leading
	}
}

// paragraph writes all of a text across the picture, below what is there.
func (l *layout) paragraph(text string, look documentapi.Label) {
	const boldWider = 1.06
	room := width - 2*margin
	if look.Bold {
		room /= boldWider
	}
	lines := wrap(text, look.Size, room, math.MaxInt)
	if look.Anchor == 0 && alphabet.StartsRightToLeft(text) {
		look.Anchor = 1
	}
	look.X, look.Y = margin+look.Anchor*(width-2*margin), l.drawing.Height+look.Size
	l.writeLines(lines, look)
	l.drawing.Height += float64(len(lines)) * look.Size * leading
}

func quiet(text string, x, y, anchor float64) documentapi.Label {
	return documentapi.Label{Text: text, X: x, Y: y, Anchor: anchor, Size: labelSize, Colour: muted}
}
