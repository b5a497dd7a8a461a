package search

import (
	"bytes"
	"slices"
	"strconv"
)

const (
	// MaxContext is the most lines that are given on each side of a match.
	MaxContext = 50
	// LongestLine is the most that one line takes of a page.
	LongestLine = excerptSize + 2*len(ellipsis) + len("10000000-\t\n")
)

func (q Query) hasContext() bool { return q.Before > 0 || q.After > 0 }

// neighbours finds the lines around matches, which it must be asked about in order. A nil one finds none.
type neighbours struct {
	before, after  int
	data           []byte
	offset, passed int // where a line starts, and how many come before it
}

func (q Query) neighboursIn(file source, masked []byte) *neighbours {
	if !q.hasContext() {
		return nil
	}
	data, _ := file.scanned(masked, q.ForEditor)
	return &neighbours{before: q.Before, after: q.After, data: data}
}

func (n *neighbours) of(number int) (above, below [][]byte) {
	if n == nil {
		return nil, nil
	}
	for ; n.passed < number-1; n.passed++ {
		_, rest := cutLine(n.data[n.offset:])
		n.offset = len(n.data) - len(rest)
	}
	for end := n.offset; end > 0 && len(above) < n.before; {
		end = bytes.LastIndexByte(n.data[:end-1], '\n') + 1
		line, _ := cutLine(n.data[end:])
		above = append(above, line)
	}
	slices.Reverse(above)
	for _, rest := cutLine(n.data[n.offset:]); len(rest) > 0 && len(below) < n.after; {
		var line []byte
		line, rest = cutLine(rest)
		below = append(below, line)
	}
	return above, below
}

// cost is the most that a match's neighbours take of a page. Those that it shares with another match take less.
func (n *neighbours) cost(number int) uint16 {
	if n == nil {
		return 0
	}
	cost, frame := len("--\n"), len(strconv.Itoa(number+n.after))+len("-\t\n")
	for _, line := range slices.Concat(n.of(number)) {
		cost += frame + min(len(line), excerptSize+2*len(ellipsis))
	}
	return uint16(cost) //nolint:gosec // MaxContext keeps it small.
}

func (n *neighbours) shown(number int) (above, below []string) {
	cut := func(lines [][]byte) (texts []string) {
		for _, line := range lines {
			text, _ := excerpt(line, 0, 0)
			texts = append(texts, text)
		}
		return texts
	}
	before, after := n.of(number)
	return cut(before), cut(after)
}
