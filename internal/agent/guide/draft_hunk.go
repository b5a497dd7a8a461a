package guide

import (
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

var listItem = lazyregexp.New(`^\s*(?:[-*]|\d+\.) `)

// maxShrink is how many lines shorter a fix may leave the code. More is a draft that left code out.
const maxShrink = 6

// filterHunk gives what should stand in place of some removed lines, and how many of them it alters.
func (g *Guide) filterHunk(allowed allowedEdits, removed, added []string) (kept []string, altered int) {
	switch {
	case spacingCue.MatchString(g.request):
		return added, 0
	case blank(added) && (!allowed.remove || blank(removed)):
		return removed, 0
	case allowed.free && !blank(removed) && (allowed.remove || isRepair(removed, added)):
		return added, 0
	case allowed.free && !blank(removed):
		return removed, 0
	}
	// Each new line is either a new form of an old one or an insertion. An old line that has no new form is a removal.
	var inserted []string
	for _, line := range added {
		at := formerSelf(removed, line)
		if at < 0 || !allowed.alter && !keepsWords(removed[at], line) {
			inserted = append(inserted, line)
			continue
		}
		kept = append(append(kept, g.filterGap(allowed, removed[:at], inserted)...), line)
		removed, inserted = removed[at+1:], nil
		altered++
	}
	return append(kept, g.filterGap(allowed, removed, inserted)...), altered
}

// filterGap gives what should stand where a draft has dropped some lines and inserted unrelated ones.
func (g *Guide) filterGap(allowed allowedEdits, dropped, inserted []string) (kept []string) {
	for ; len(dropped) > 0 && !blank(dropped[:1]); dropped = dropped[1:] {
		if !allowed.remove || !g.concerns(dropped[:1]) {
			kept = append(kept, dropped[0])
		}
	}
	if !allowed.insert || blank(inserted) || !allowed.free && !g.concerns(inserted) {
		return append(kept, dropped...)
	}
	if slices.ContainsFunc(inserted, listItem.MatchString) && !commentCue.MatchString(g.request) {
		inserted = slices.DeleteFunc(inserted, func(line string) bool { return !listItem.MatchString(line) && line == strings.TrimSpace(line) })
	}
	if len(dropped) > 0 || len(trimBlank(inserted)) == 1 {
		inserted = trimBlank(inserted)
	}
	return slices.Concat(kept, inserted, dropped)
}

// isRepair tells a fix from a draft that has left code out, or put something else in a definition's place.
func isRepair(removed, added []string) bool {
	return len(removed) <= len(added)+maxShrink && !slices.ContainsFunc(paragraphStarts(removed), func(start int) bool {
		return wordPattern.MatchString(removed[start]) &&
			!slices.ContainsFunc(added, func(line string) bool { return formerSelf(removed[start:start+1], line) == 0 })
	})
}

func (g *Guide) concerns(lines []string) bool {
	return termsIn(g.terms, []byte(strings.Join(lines, "\n"))) != 0
}

// formerSelf finds the old line that a new one is most like, or -1 if it is like none.
func formerSelf(old []string, line string) int {
	own := wordPattern.FindAllString(line, -1)
	best, bestShare := -1, 0.0
	for i, candidate := range old {
		theirs := wordPattern.FindAllString(candidate, -1)
		shared := len(xslices.Filter(theirs, func(word string) bool { return slices.Contains(own, word) }))
		share := float64(shared) / float64(max(len(theirs), 1))
		sameStart := shared > 0 && theirs[0] == own[0]
		if share > bestShare && (share >= 0.5 || sameStart) || len(own)+len(theirs) == 0 && !blank([]string{candidate}) && !blank([]string{line}) {
			best, bestShare = i, share
		}
	}
	return best
}

func keepsWords(old, line string) bool {
	have := wordPattern.FindAllString(line, -1)
	return !slices.ContainsFunc(wordPattern.FindAllString(old, -1), func(word string) bool { return !slices.Contains(have, word) })
}
