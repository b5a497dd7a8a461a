package extract

import (
	"bytes"
	"unicode/utf8"

	"alcove/internal/document/documentapi"
)

// wrapWidth is below the length at which read cuts a line.
const wrapWidth = 1000

// wrap breaks long paragraphs into lines, at a space where there is one, and moves the places along.
// Each piece of a sheet's row gets a place of its own, so that its cells keep their names.
func wrap(text documentapi.Text) documentapi.Text {
	wrapped := make([]byte, 0, len(text.Lines)+len(text.Lines)/wrapWidth)
	var places []documentapi.Place
	var current documentapi.Place
	put := func(place documentapi.Place, line int) {
		place.Line = line
		places = append(places, place)
	}
	number, added, ahead, rowBroken := 0, 0, text.Places, false
	for line := range bytes.Lines(text.Lines) {
		for number++; len(ahead) > 0 && ahead[0].Line <= number; ahead = ahead[1:] {
			current, rowBroken = ahead[0], false
			put(current, current.Line+added)
		}
		row := current
		row.Row += number - current.Line
		if rowBroken {
			put(row, number+added)
		}
		for rowBroken = false; len(line) > wrapWidth+1; added++ {
			end, rest := breakIn(line)
			if rowBroken = current.Row > 0; rowBroken {
				row.Column += bytes.Count(line[:rest], []byte("\t"))
				put(row, number+added+1)
			}
			wrapped, line = append(append(wrapped, line[:end]...), '\n'), line[rest:]
		}
		wrapped = append(wrapped, line...)
	}
	for _, place := range ahead {
		put(place, place.Line+added)
	}
	text.Lines, text.Places = wrapped, places
	return text
}

// breakIn gives where the first piece of a long line ends, and where the rest begins.
func breakIn(line []byte) (end, rest int) {
	if space := bytes.LastIndexAny(line[:wrapWidth], " \t"); space > wrapWidth/2 {
		return space, space + 1
	}
	end = wrapWidth
	for end > wrapWidth-utf8.UTFMax && !utf8.RuneStart(line[end]) {
		end--
	}
	return end, end
}
