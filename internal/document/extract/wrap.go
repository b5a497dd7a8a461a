package extract

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"alcove/internal/document/documentapi"
)

// wrapWidth is below the length at which read cuts a line.
const wrapWidth = 1000

// wrap breaks long paragraphs into lines, at a space where there is one, and moves the places along.
func wrap(text documentapi.Text) documentapi.Text {
	wrapped := make([]byte, 0, len(text.Lines)+len(text.Lines)/wrapWidth)
	text.Places = slices.Clone(text.Places)
	number, added, ahead := 0, 0, text.Places
	for line := range bytes.Lines(text.Lines) {
		for number++; len(ahead) > 0 && ahead[0].Line <= number; ahead = ahead[1:] {
			ahead[0].Line += added
		}
		for ; len(line) > wrapWidth+1; added++ {
			end := wrapWidth
			for end > wrapWidth-utf8.UTFMax && !utf8.RuneStart(line[end]) {
				end--
			}
			rest := end
			if space := bytes.LastIndexByte(line[:end], ' '); space > wrapWidth/2 {
				end, rest = space, space+1
			}
			wrapped, line = append(append(wrapped, line[:end]...), '\n'), line[rest:]
		}
		wrapped = append(wrapped, line...)
	}
	for i := range ahead {
		ahead[i].Line += added
	}
	text.Lines = wrapped
	return text
}
