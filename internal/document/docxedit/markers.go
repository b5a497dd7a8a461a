package docxedit

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	// typedMarker is how a heading or an item starts in Markdown, and in lists whose numbers people have typed.
	typedMarker = regexp.MustCompile(`^(?:#{1,6} | *(?:[-*•–]|\(?(?:\d+(?:\.\d+)*|[a-zA-Z]|[ivx]+|[IVX]+)[.)]|\d+(?:\.\d+)+)[ \t])`)
	// counter is a number, a letter or a Roman numeral in a marker.
	counter = regexp.MustCompile(`\d+|\b(?:[a-z]|[ivxl]+|[A-Z]|[IVXL]+)\b`)
	bullets = strings.NewReplacer("*", "-", "•", "-", "–", "-", "\t", " ")
)

func isHeading(marker string) bool { return strings.HasPrefix(marker, "#") }

// shapeOf is the same for all markers of one list or one level of heading: "1.1 " for "4.12 ", and "(a) " for "(iv) ".
func shapeOf(marker string) string {
	if marker == "" {
		return ""
	}
	return counter.ReplaceAllStringFunc(bullets.Replace(marker), func(count string) string {
		switch first := rune(count[0]); {
		case unicode.IsDigit(first):
			return "1"
		case unicode.IsUpper(first):
			return "A"
		}
		return "a"
	})
}

// markerOf gives the start of a line that reads as one of the document's markers, or as one that people type.
func (e *editor) markerOf(text string) (marker string) {
	if e.shapes == nil {
		e.shapes = map[string]bool{}
		for _, l := range e.lines {
			if l.paragraph() != 0 && l.marker > 0 {
				e.shapes[shapeOf(l.prefix())] = true
			}
		}
	}
	const longest = 80
	marker = typedMarker.FindString(text)
	for end := len(marker) + 1; end <= min(len(text), longest); end++ {
		if text[end-1] == ' ' && e.shapes[shapeOf(text[:end])] {
			marker = text[:end]
		}
	}
	return marker
}
