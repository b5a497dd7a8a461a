package text

import (
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
)

const (
	maxRemark = 160 // bytes; a longer comment is prose
	// A change drops lines if it takes out at least shrinkage times what it puts in.
	shrinkage = 2
	// How many lines must go for an ellipsis or another remark to stand in for them, and for a write to lose them bare.
	minUnderEllipsis, minUnderRemark, minBare = 2, 4, 10
)

var (
	commentPattern = lazyregexp.New(`^(//|#|\{?/\*|\{#|<!--|<#|--\s|;|%\s|\(\*|"{3}|'{3}|' |(?i:rem) )`)
	// asidePattern matches words in brackets, with none of the punctuation of code.
	asidePattern = lazyregexp.New(`^[*_]*[\[(（【][^\[\](){}=;,"]*\pL[^\[\](){}=;,"]*[\])）】][*_.]*$`)
	// ellipsisPattern matches dots that stand alone or beside a phrase, as those of spread syntax do not.
	ellipsisPattern = lazyregexp.New(`^[^\pL\d"]*(\.\.\.|…)([^\pL\d"]*$|\s|\pL+ \pL)|\s(\.\.\.|…)[^\pL\d]*$`)
)

// Drop is a run of lines that a change loses, seemingly by mistake.
type Drop struct {
	Span          // in the old text
	Lines  int    // that are not blank, and are nowhere in the new text
	Remark string // the new line that stands in their place, if there is one
}

// Elision finds lines that after leaves out of before, going by the shape of the change and not by any words. Lines
// count as left out if a comment or an ellipsis takes their place. If after is a whole file written anew, they also do
// when some stay,
// many go and little comes. A change that only deletes, or only moves lines, can mean nothing else, and passes.
func Elision(name string, before, after *Document, wholeFile bool) (drop Drop, found bool) {
	a, b := before.diffText(), after.diffText()
	if !wholeFile && !addsStandIn(a, b) {
		return Drop{}, false
	}
	surplus, total, lost := surplusOf(a, b), 0, 0
	for line := range strings.Lines(a) {
		if strings.TrimSpace(line) != "" {
			total++
		}
	}
	for _, count := range surplus {
		lost += max(count, 0)
	}
	prose := slices.Contains([]string{".md", ".markdown"}, strings.ToLower(path.Ext(name)))
	// A text that keeps no line is a new one, and claims nothing about a rest unless it ends in a remark.
	keeps := total > lost
	var all exchange
	var largest Drop
	line, at := 1, 0
	diffLines(a, b, func(c change) {
		line, at = line+strings.Count(a[at:c.Start], "\n"), c.Start
		here := exchange{unmatched(a[c.Start:c.End], surplus, 1), unmatched(b[c.ReplStart:c.ReplEnd], surplus, -1)}
		all.gone, all.added = append(all.gone, here.gone...), append(all.added, here.added...)
		one := Drop{Span{line, line + countLines(a[c.Start:c.End], '\n') - 1}, len(here.gone), here.standIn(prose, keeps)}
		if !found && (one.Remark != "" || wholeFile && keeps && here.isOneForMany()) {
			drop, found = one, true
		}
		if one.Lines > largest.Lines {
			largest = one
		}
	})
	if !found && wholeFile && keeps && len(all.added) > 0 && all.shrinks() && 2*(len(all.gone)-len(all.added)) > total {
		largest.Lines = len(all.gone)
		return largest, true
	}
	return drop, found
}

// addsStandIn reports whether several lines give way to one that standIn could pick. Few edits do, which spares counting lines.
func addsStandIn(a, b string) (adds bool) {
	diffLines(a, b, func(c change) {
		if countLines(a[c.Start:c.End], '\n') < minUnderEllipsis {
			return
		}
		for line := range strings.Lines(b[c.ReplStart:c.ReplEnd]) {
			if line = strings.TrimSpace(line); !adds && len(line) <= maxRemark {
				hasDots := strings.Contains(line, "...") || strings.Contains(line, "…")
				adds = hasDots || commentPattern.MatchString(line) || asidePattern.MatchString(line)
			}
		}
	})
	return adds
}

// surplusOf counts how many more times a line is in the old text than in the new. Only the changes can make a difference.
func surplusOf(a, b string) map[string]int {
	surplus := map[string]int{}
	diffLines(a, b, func(c change) {
		for line := range strings.Lines(a[c.Start:c.End]) {
			surplus[strings.TrimSpace(line)]++
		}
		for line := range strings.Lines(b[c.ReplStart:c.ReplEnd]) {
			surplus[strings.TrimSpace(line)]--
		}
	})
	delete(surplus, "")
	return surplus
}

// unmatched gives the lines of one side that the other text lacks, and uses them up. The sign is 1 for the old side.
func unmatched(side string, surplus map[string]int, sign int) (lines []string) {
	for line := range strings.Lines(side) {
		if line = strings.TrimSpace(line); line != "" && surplus[line]*sign > 0 {
			lines, surplus[line] = append(lines, line), surplus[line]-sign
		}
	}
	return lines
}

type exchange struct{ gone, added []string }

// shrinks counts bytes too, since lines that are only joined are not lost.
func (x exchange) shrinks() bool {
	return len(x.gone) >= minBare && len(x.gone) >= shrinkage*len(x.added) && sizeOf(x.gone) >= shrinkage*sizeOf(x.added)
}

// isOneForMany is true where a sentence such as "The rest is as before" could stand, which no shape gives away.
func (x exchange) isOneForMany() bool {
	return len(x.added) > 0 && len(x.gone) >= minBare*len(x.added) && x.shrinks()
}

func sizeOf(lines []string) (size int) {
	for _, line := range lines {
		size += len(line)
	}
	return size
}

// standIn gives the added line, if any, that speaks of the lines that are gone where it should replace them.
func (x exchange) standIn(prose, keeps bool) string {
	if len(x.gone) < minUnderEllipsis {
		return ""
	}
	isRemark := func(line string) bool {
		return commentPattern.MatchString(line) && (!prose || line[0] != '#') || asidePattern.MatchString(line) && strings.ContainsFunc(line, isWordGap)
	}
	// A comment that is put more briefly stands in for nothing.
	content := len(slices.DeleteFunc(slices.Clone(x.gone), isRemark))
	for i, line := range x.added {
		switch {
		case len(line) > maxRemark:
		case content >= minUnderEllipsis && ellipsisPattern.MatchString(line) && (isRemark(line) || !strings.ContainsAny(line, "=;,{}")),
			content >= minUnderRemark && len(x.gone) >= shrinkage*len(x.added) && isRemark(line) && (keeps || i == len(x.added)-1):
			return strings.Clone(shown(line))
		}
	}
	return ""
}

// isWordGap tells a phrase from a name in brackets, such as that of a section. Some scripts have no spaces.
func isWordGap(r rune) bool { return r == ' ' || r >= '\u0E00' }
