package search

import (
	"math"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	excerptSize = 200
	excerptLead = 60 // bytes shown before a match that lies far into its line
	ellipsis    = "…"
)

// tally is all that is kept of a matching line until it is known to be on the wanted page.
type tally struct {
	rank rank
	cost uint16 // the bytes that it takes on a page
}

func tallyOf(style style, found hit, place Place) tally {
	cost := len("0\t\n") + min(len(found.line), excerptSize+2*len(ellipsis))
	if place.Label != "" || place.Recognised {
		cost += min(len(place.Label), math.MaxInt16) + len("[, OCR] ")
	}
	for number := found.number; number >= 10; number /= 10 {
		cost++
	}
	return tally{style.rank(found), uint16(cost)}
}

// rankAsOne gives all of a file's lines the rank of its best, so that they stay together and in order.
func rankAsOne(lines []tally) {
	best := mention
	for _, line := range lines {
		best = min(best, line.rank)
	}
	for i := range lines {
		lines[i].rank = best
	}
}

// pick names a line of a page: the file, and which of its matching lines.
type pick struct{ file, ordinal int }

// paginate fills in the totals and picks the wanted page. Pages are cut by size, so where one starts is
// known only by measuring all before it.
func (f *Found) paginate(query Query, paths []string, tallies [][]tally) (page []pick) {
	wanted, size := max(query.Page, 1), query.room(f)
	used, shown, last := 0, 0, -1
	for rank := range mention + 1 {
		for file, lines := range tallies {
			heading := len(paths[file]) + len("\n")
			for ordinal, line := range lines {
				if line.rank != rank {
					continue
				}
				if file != last {
					used, last = used+heading, file
				}
				if f.Total == 0 || used+int(line.cost) > size || query.Limit > 0 && shown == query.Limit {
					f.Pages, used, shown = f.Pages+1, heading, 0
				}
				f.Total, used, shown = f.Total+1, used+int(line.cost), shown+1
				if f.Pages == wanted {
					page = append(page, pick{file, ordinal})
				}
			}
			if rank == mention && len(lines) > 0 {
				f.Files++
			}
		}
	}
	return page
}

// show adds a line to the page at its place.
func (f *Found) show(at int, path string, found hit, place Place) {
	text, span := excerpt(found.line, found.start, found.end)
	f.Matches[at] = Match{Path: path, Line: found.number, Text: text, Place: place}
	if f.Spans != nil {
		span.Column = 1 + utf16Length(string(found.line[:found.start]))
		f.Spans[at] = span
	}
}

// dropUnshown closes the gaps left by a file that changed between being counted and being shown.
func (f *Found) dropUnshown() {
	for at, match := range slices.Backward(f.Matches) {
		if match.Line == 0 {
			f.Matches = slices.Delete(f.Matches, at, at+1)
			if f.Spans != nil {
				f.Spans = slices.Delete(f.Spans, at, at+1)
			}
		}
	}
}

// excerpt cuts a long line around the match from start to end, and marks as much of that as is left.
func excerpt(line []byte, start, end int) (string, Span) {
	from, to, before, after := 0, len(line), "", ""
	if len(line) > excerptSize+2*len(ellipsis) {
		from = max(0, min(start-excerptLead, len(line)-excerptSize))
		to = from + excerptSize
	}
	for from > 0 && from < to && !utf8.RuneStart(line[from]) {
		from++
	}
	for to < len(line) && to > from && !utf8.RuneStart(line[to]) {
		to--
	}
	if from > 0 {
		before = ellipsis
	}
	if to < len(line) {
		after = ellipsis
	}
	upTo := func(offset int) string {
		return before + strings.ToValidUTF8(string(line[from:max(from, min(offset, to))]), "?")
	}
	return upTo(to) + after, Span{Start: utf16Length(upTo(start)), End: utf16Length(upTo(end))}
}

func utf16Length(s string) (units int) {
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	return units
}
