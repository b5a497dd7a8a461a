package text

import (
	"iter"
	"strings"
)

const gramBits = 18

// grams yields a hash of each run of three bytes in line, ignoring blanks and ASCII case.
func grams(line string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		var run uint32
		for i := range len(line) {
			if isBlank(line[i]) {
				continue
			}
			run = run<<8&0xFFFFFF | uint32(line[i]|0x20)
			if !yield(run * 0x9E3779B1 >> (32 - gramBits)) {
				return
			}
		}
	}
}

// nearest finds the run of lines that shares the most with old, to be shown and never edited.
func (d *Document) nearest(old string) Span {
	// For a gram of old: the last line of the file that had it, or -1. For any other: 0.
	lastSeen := make([]int, 1<<gramBits)
	height, perfect := 0, 0
	for line := range strings.SplitSeq(strings.TrimSpace(old), "\n") {
		height++
		for gram := range grams(line) {
			lastSeen[gram] = -1
			perfect += 2
		}
	}
	scores := make([]int, height)
	best, bestScore, score := Span{}, perfect/4, 0
	for number, line := range d.eachLine() {
		shared, other := 0, 0
		for gram := range grams(line) {
			if seen := lastSeen[gram]; seen == 0 || seen == number {
				other++
			} else {
				lastSeen[gram] = number
				shared++
			}
		}
		// The cap on the penalty lets a long line that contains the text still count.
		lineScore := 2*shared - min(other, shared)
		score += lineScore - scores[number%height]
		scores[number%height] = lineScore
		if score > bestScore {
			best, bestScore = Span{max(1, number-height+1), max(number, height)}, score
		}
	}
	best.Last = min(best.Last, d.LineCount())
	return best
}
