package documentapi

import (
	"bytes"
	"strconv"
	"strings"
)

// Where names the place of a byte of a line, as "page 3", "Stock!B2" or "attachment a.xlsx, Stock!B2". It may be "".
// It looks for the line from the top, so a caller that has the line at hand does better with Place.Where.
func (t Text) Where(line, offset int) string {
	place := t.PlaceOf(line)
	if place.Row == 0 {
		return place.Label
	}
	rest := t.Lines
	for range line - 1 {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	rest, _, _ = bytes.Cut(rest, []byte("\n"))
	return place.Where(line, rest[:min(max(offset, 0), len(rest))])
}

// Where names a point of one of the place's lines, given the part of that line before it.
func (p Place) Where(line int, before []byte) string {
	if p.Row == 0 {
		return p.Label
	}
	return strings.TrimSuffix(p.Label, SheetLabel(p.Sheet)) + p.Sheet + "!" + p.Cell(line, before)
}

// Cell is like Where, but gives only "B2", and "" outside a sheet's rows.
func (p Place) Cell(line int, before []byte) string {
	if p.Row == 0 {
		return ""
	}
	letters := ""
	for column := p.Column + bytes.Count(before, []byte("\t")); column > 0; column = (column - 1) / 26 {
		letters = string(rune('A'+(column-1)%26)) + letters
	}
	return letters + strconv.Itoa(p.Row+line-p.Line)
}

// SheetLabel is the Label of a sheet's places.
func SheetLabel(sheet string) string { return "sheet " + sheet }

// Withheld stands for a secret that the masks could not tell from the extracted text alone.
const Withheld = "[withheld]"
