package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	anchorLines   = 3        // equal lines that end a changed region
	exactLines    = 100      // lcs finds the shortest diff only up to this many edits
	nearLines     = 1024     // how far ahead every line is remembered as a possible anchor
	farStride     = 61       // and every how many lines beyond, to keep the tables small
	maxWordsBytes = 64 << 10 // the most that is compared word by word
)

// change puts b[ReplStart:ReplEnd] in the place of a[Start:End].
type change = lcs.Diff

// differ finds the changes from a to b and emits them in order.
type differ struct {
	a, b string
	emit func(change)
}

// diffLines emits changes of whole lines. It works from anchor to anchor, since lcs alone
// needs a table of all lines and gives up on files with many changes.
func diffLines(a, b string, emit func(change)) {
	differ{a, b, emit}.lines(change{End: len(a), ReplEnd: len(b)}, anchorLines)
}

func (d differ) sides(c change) (a, b string) { return d.a[c.Start:c.End], d.b[c.ReplStart:c.ReplEnd] }

func shrink(c change, head, tail int) change {
	return change{Start: c.Start + head, End: c.End - tail, ReplStart: c.ReplStart + head, ReplEnd: c.ReplEnd - tail}
}

// cutChange splits c after the given number of bytes of each side.
func cutChange(c change, inA, inB int) (first, rest change) {
	first, rest = c, c
	first.End, first.ReplEnd = c.Start+inA, c.ReplStart+inB
	rest.Start, rest.ReplStart = first.End, first.ReplEnd
	return first, rest
}

func (d differ) lines(rest change, anchor int) {
	rest = shrink(rest, commonHeadLines(d.sides(rest)), 0)
	rest = shrink(rest, 0, commonTailLines(d.sides(rest)))
	for {
		a, b := d.sides(rest)
		if a == "" || b == "" {
			if a != b {
				d.emit(rest)
			}
			return
		}
		inA, inB := findAnchor(a, b, anchor)
		var gap change
		gap, rest = cutChange(rest, inA, inB)
		d.gap(gap, anchor)
		rest = shrink(rest, commonHeadLines(d.sides(rest)), 0)
	}
}

// gap looks for shorter runs of equal lines between two anchors.
func (d differ) gap(gap change, anchor int) {
	gap = shrink(gap, 0, commonTailLines(d.sides(gap)))
	a, b := d.sides(gap)
	switch lines := countLines(a, '\n') + countLines(b, '\n'); {
	case a == b:
	case anchor == 1 || lines <= 2:
		d.emit(gap)
	case lines <= exactLines:
		d.pieces(gap, func(s string) []string { return slices.Collect(strings.Lines(s)) }, d.emit)
	default:
		d.lines(gap, 1)
	}
}

// findAnchor gives nearby offsets at which a and b go on with the same lines.
func findAnchor(a, b string, anchor int) (inA, inB int) {
	seenA, seenB := map[string]int{}, map[string]int{}
	for step := 0; ; step++ {
		nextA, nextB := a[inA:skipLines(a, inA, anchor)], b[inB:skipLines(b, inB, anchor)]
		if nextA == nextB {
			return inA, inB
		}
		if earlier, ok := seenB[nextA]; ok && nextA != "" {
			return inA, earlier
		}
		if earlier, ok := seenA[nextB]; ok && nextB != "" {
			return earlier, inB
		}
		if step < nearLines || step%farStride == 0 {
			keepFirst(seenA, nextA, inA)
			keepFirst(seenB, nextB, inB)
		}
		inA, inB = skipLines(a, inA, 1), skipLines(b, inB, 1)
	}
}

func keepFirst(seen map[string]int, lines string, offset int) {
	if _, ok := seen[lines]; !ok {
		seen[lines] = offset
	}
}

// pieces compares the two sides of c as sequences of whatever split cuts them into.
func (d differ) pieces(c change, split func(string) []string, emit func(change)) {
	a, b := d.sides(c)
	inA, inB := split(a), split(b)
	atA, atB := offsets(c.Start, inA), offsets(c.ReplStart, inB)
	for _, found := range lcs.DiffLines(inA, inB) {
		emit(change{Start: atA[found.Start], End: atA[found.End], ReplStart: atB[found.ReplStart], ReplEnd: atB[found.ReplEnd]})
	}
}

func offsets(start int, pieces []string) []int {
	at := append(make([]int, 0, len(pieces)+1), start)
	for i, piece := range pieces {
		at = append(at, at[i]+len(piece))
	}
	return at
}

// fineChanges narrows the changes from a to b down to characters, so that all else can keep the file's own bytes.
// Both are valid UTF-8.
func fineChanges(a, b string) []change {
	var changes []change
	d := differ{a, b, func(c change) { changes = append(changes, c) }}
	diffLines(a, b, func(rest change) {
		from, to := d.sides(rest)
		if countLines(from, '\n') != countLines(to, '\n') {
			d.words(rest)
			return
		}
		for ; from != ""; from, to = d.sides(rest) {
			var line change
			line, rest = cutChange(rest, skipLines(from, 0, 1), skipLines(to, 0, 1))
			d.words(line)
		}
	})
	return changes
}

func (d differ) words(c change) {
	size := func() int { return c.End - c.Start + c.ReplEnd - c.ReplStart }
	if size() > maxWordsBytes {
		c = d.trim(c)
	}
	if size() > maxWordsBytes {
		d.emit(c)
		return
	}
	d.pieces(c, splitWords, func(c change) {
		c = d.trim(c)
		if a, b := d.sides(c); strings.Contains(a, "\uFFFD") && strings.Contains(b, "\uFFFD") {
			d.pieces(c, func(s string) []string { return strings.Split(s, "") }, d.emit)
		} else {
			d.emit(c)
		}
	})
}

// trim drops the characters that both sides start or end with.
func (d differ) trim(c change) change {
	a, b := d.sides(c)
	head := runeStart(a, commonHead(a, b))
	tail := commonTail(a[head:], b[head:])
	for tail > 0 && !utf8.RuneStart(a[len(a)-tail]) {
		tail--
	}
	return shrink(c, head, tail)
}

// splitWords cuts s into words and single other characters.
func splitWords(s string) []string {
	var words []string
	for s != "" {
		end := strings.IndexFunc(s, func(r rune) bool { return !inWord(r) })
		if end < 0 {
			end = len(s)
		}
		end = max(end, runeSize(s))
		words, s = append(words, s[:end]), s[end:]
	}
	return words
}

// inWord counts U+FFFD as a letter, so that an undecodable byte stays with its own word.
func inWord(r rune) bool {
	return r == '_' || r == utf8.RuneError || unicode.IsLetter(r) || unicode.IsDigit(r)
}

const compareBlock = 256

func commonHead(a, b string) int {
	n, limit := 0, min(len(a), len(b))
	for n+compareBlock <= limit && a[n:n+compareBlock] == b[n:n+compareBlock] {
		n += compareBlock
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

func commonTail(a, b string) int {
	limit := min(len(a), len(b))
	a, b = a[len(a)-limit:], b[len(b)-limit:]
	n := limit
	for n >= compareBlock && a[n-compareBlock:n] == b[n-compareBlock:n] {
		n -= compareBlock
	}
	for n > 0 && a[n-1] == b[n-1] {
		n--
	}
	return limit - n
}

func commonHeadLines(a, b string) int {
	n := commonHead(a, b)
	if n == len(a) && n == len(b) {
		return n
	}
	return strings.LastIndexByte(a[:n], '\n') + 1
}

func commonTailLines(a, b string) int {
	n := commonTail(a, b)
	startsLine := func(s string) bool { return n == len(s) || s[len(s)-n-1] == '\n' }
	if startsLine(a) && startsLine(b) {
		return n
	}
	return len(a) - skipLines(a, len(a)-n, 1)
}
