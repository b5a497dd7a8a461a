package extract

import (
	"bytes"
	"unicode/utf8"

	"alcove/internal/document/documentapi"
)

// wrapWidth is below the length at which read cuts a line.
const wrapWidth = 1000

// wrap breaks long paragraphs into lines, at a space where there is one, notes the Breaks, and moves the places along.
// Each piece of a sheet's row gets a place of its own, so that its cells keep their names.
func wrap(text documentapi.Text) documentapi.Text {
	wrapped := make([]byte, 0, len(text.Lines)+len(text.Lines)/wrapWidth)
	var places []documentapi.Place
	var breaks []documentapi.Break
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
		struck, done := struckRuns(line), 0
		for rowBroken = false; len(line)+min(done, len(documentapi.StruckMark)) > wrapWidth+1; added++ {
			end, rest := breakIn(line)
			for len(struck) > 0 && struck[0][1] <= done+rest {
				struck = struck[1:]
			}
			one := documentapi.Break{Line: number + added, Gap: string(line[end:rest]), Struck: len(struck) > 0 && struck[0][0] < done+end}
			if rowBroken = current.Row > 0; rowBroken {
				row.Column += bytes.Count(line[:rest], []byte("\t"))
				put(row, number+added+1)
			}
			wrapped, breaks = append(append(wrapped, line[:end]...), one.Spelling()...), append(breaks, one)
			line, done = line[rest:], done+rest
		}
		if len(text.Breaks) > 0 && text.Breaks[0].Line == number { // of an earlier wrap
			breaks, text.Breaks = append(breaks, text.Breaks[0]), text.Breaks[1:]
			breaks[len(breaks)-1].Line += added
		}
		wrapped = append(wrapped, line...)
	}
	for _, place := range ahead {
		put(place, place.Line+added)
	}
	text.Lines, text.Places, text.Breaks = wrapped, places, breaks
	return text
}

// breakIn gives where the first piece of a long line ends, and where the rest begins.
func breakIn(line []byte) (end, rest int) {
	const width = wrapWidth - 2*len(documentapi.StruckMark)
	if space := bytes.LastIndexAny(line[:width], " \t"); space > width/2 {
		return space, space + 1
	}
	end = width
	for end > width/2 && (!utf8.RuneStart(line[end]) || line[end] == '~' || line[end-1] == '~') {
		end--
	}
	for end > width/2-utf8.UTFMax && !utf8.RuneStart(line[end]) {
		end--
	}
	return end, end
}

// struckRuns gives where the struck words of a long line start and end, without their marks.
func struckRuns(line []byte) (runs [][2]int) {
	mark := []byte(documentapi.StruckMark)
	for at := 0; len(line) > wrapWidth; {
		opening := bytes.Index(line[at:], mark)
		if opening < 0 {
			break
		}
		start := at + opening + len(mark)
		length := bytes.Index(line[start:], mark)
		if length < 0 {
			break
		}
		runs, at = append(runs, [2]int{start, start + length}), start+length+len(mark)
	}
	return runs
}
