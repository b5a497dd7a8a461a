package extract

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/pdf/layout"
	"alcove/internal/platform/xslices"
)

const (
	recognisedLine = "[Recognised from a picture by OCR. " + documentapi.Doubtful + " follows what may be misread]\n"
	noWordsLine    = "[OCR recognised no words in this picture]\n"
	illegible      = "[illegible]"
)

// The engine's confidence, of 100, below which a figure or a word is doubtful. One wrong digit leaves a figure plausible.
const (
	sureFigure = 85
	sureWord   = 50
)

// phraseGap, in heights of the type, is wider than a space of a typewriter.
const phraseGap = 0.9

// linesOf lays out recognised words as a PDF's are, under a line that says how they were got.
func linesOf(seen documentapi.Recognition) []byte {
	if !hasWriting(seen.Lines) {
		return []byte(noWordsLine)
	}
	var page layout.Page
	scale := pointsPerPixel(seen.Lines)
	inPoints := func(r layout.Rect) layout.Rect {
		return layout.Rect{Left: r.Left * scale, Top: r.Top * scale, Right: r.Right * scale, Bottom: r.Bottom * scale}
	}
	for _, rule := range seen.Rules {
		page.Rules = append(page.Rules, inPoints(rule))
	}
	var sideways []byte
	for _, line := range seen.Lines {
		for _, phrase := range phrasesOf(line) {
			text, box := wording(phrase), layout.Rect{Left: math.Inf(1), Top: line.Baseline - 0.77*line.Height, Bottom: line.Baseline + 0.23*line.Height}
			for _, word := range phrase {
				box.Left, box.Right = min(box.Left, word.Left), max(box.Right, word.Right)
			}
			switch {
			case text == "":
			case line.Sideways:
				sideways = append(sideways, text+"\n"...)
			default:
				page.Glyphs = append(page.Glyphs, unbroken(layout.Word{Text: text, Rect: inPoints(box)})...)
			}
		}
	}
	return append(append([]byte(recognisedLine), page.Text()...), sideways...)
}

// pointsPerPixel takes a picture's usual type to be of a usual size, since the layout measures rules in points.
func pointsPerPixel(lines []documentapi.RecognisedLine) float64 {
	const usualPoints = 11
	heights := xslices.Map(lines, func(line documentapi.RecognisedLine) float64 { return line.Height })
	slices.Sort(heights)
	return usualPoints / max(heights[len(heights)/2], 1)
}

// unbroken gives a phrase's glyphs with narrow spaces, since those of wide type would pass for a table's gaps.
func unbroken(phrase layout.Word) []layout.Glyph {
	glyphs := phrase.AppendGlyphs(nil)
	for i := 1; i < len(glyphs); i++ {
		before := &glyphs[i-1]
		before.Advance = max(before.Advance, glyphs[i].X-before.X-before.Size/3)
	}
	return glyphs
}

// hasWriting tells writing from a photo's texture, in which the engine finds many letters and is sure of few.
func hasWriting(lines []documentapi.RecognisedLine) bool {
	const aSentence = 40
	var all, sure, inSureWords int
	for _, line := range lines {
		for _, word := range line.Words {
			letters, _ := count(word.Text)
			if all += letters; word.Confidence >= sureFigure {
				if sure += letters; letters > 2 || strings.ContainsFunc(word.Text, isUnspaced) {
					inSureWords += letters
				}
			}
		}
	}
	return inSureWords >= aSentence || inSureWords > 0 && 4*inSureWords >= all || all > 1 && sure == all
}

// phrasesOf divides a line at its wide gaps. Within a phrase the engine knows the order better than its boxes do.
func phrasesOf(line documentapi.RecognisedLine) (phrases [][]documentapi.RecognisedWord) {
	start := 0
	for i, word := range line.Words {
		if next := i + 1; next == len(line.Words) ||
			max(line.Words[next].Left-word.Right, word.Left-line.Words[next].Right) > phraseGap*line.Height && !line.Sideways {
			phrases, start = append(phrases, line.Words[start:next]), next
		}
	}
	return phrases
}

// wording gives a phrase with its doubts marked. A long one of guesses alone is not passed off as words.
func wording(phrase []documentapi.RecognisedWord) string {
	var text strings.Builder
	var all, allDigits, guessed int
	best, previous := 0.0, ""
	for _, word := range phrase {
		spelled := strings.Join(strings.Fields(word.Text), " ")
		last, _ := utf8.DecodeLastRuneInString(previous)
		if first, _ := utf8.DecodeRuneInString(spelled); previous != "" && (!isUnspaced(last) || !isUnspaced(first)) {
			text.WriteByte(' ')
		}
		text.WriteString(spelled)
		letters, digits := count(spelled)
		if letters > 0 && word.Confidence < sureWord || digits > 0 && word.Confidence < sureFigure {
			text.WriteString(documentapi.Doubtful)
		}
		if word.Confidence < sureWord {
			guessed += letters
		}
		all, allDigits, best, previous = all+letters, allDigits+digits, max(best, word.Confidence), spelled
	}
	switch {
	case best >= sureFigure, 2*guessed < all, allDigits > 0 && 2*allDigits >= all:
		return text.String()
	case len(phrase) > 2 && all > 2:
		return illegible
	case all > 2:
		return text.String()
	}
	return "" // a speck, a bullet or a corner of a drawing
}

// count includes the digits among the letters.
func count(word string) (letters, digits int) {
	for _, r := range word {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return letters + digits, digits
}

// isUnspaced reports a script that has no spaces, though the engine puts them between its characters.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) || '\u3000' <= r && r <= '\u30FF' || '\uFF00' <= r && r <= '\uFF9F'
}
