// Package passage cuts a text into passages, and ranks them for a question by BM25.
package passage

import (
	"bytes"

	"alcove/internal/document/documentapi"
)

// Size is a passage's usual size in bytes: a long paragraph, of which several fit a small model's window.
const Size = 800

// Passage is a run of whole lines within one place.
type Passage struct {
	// First and Last are its lines, from 1.
	First, Last int
	// Start and End are its bytes in the text's Lines.
	Start, End int
	// Score is set by ranking.
	Score float64
}

// Split cuts a text into passages of about size bytes, which together hold all of it. It cuts at each new place, and
// otherwise where it can at the end of a paragraph or a sentence. Only a single line makes one much longer than size.
func Split(text documentapi.Text, size int) []Passage {
	var passages []Passage
	open, places := Passage{First: 1}, text.Places
	ended := false
	for line := range bytes.Lines(text.Lines) {
		number, newPlace := open.Last+1, false
		for ; len(places) > 0 && places[0].Line <= number; places = places[1:] {
			newPlace = true
		}
		words, held := bytes.TrimSpace(line), open.End-open.Start
		full := held+len(line) > size+size/4 || ended && held >= size*3/4 || held >= size/4 && bytes.HasPrefix(line, []byte("#"))
		if held > 0 && (newPlace || full && len(words) > 0) {
			passages, open = append(passages, open), Passage{First: number, Start: open.End, End: open.End}
		}
		open.Last, open.End = number, open.End+len(line)
		ended = len(words) == 0 || bytes.HasSuffix(words, []byte(".")) || bytes.HasSuffix(words, []byte("。"))
	}
	if open.End > open.Start {
		passages = append(passages, open)
	}
	return passages
}
