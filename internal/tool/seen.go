package tool

import (
	"cmp"
	"slices"
	"strings"
)

// SeenRange records that the model was shown whole lines of one version of a file.
// Without a hash it is a match of a search, which counts for no version.
type SeenRange struct {
	Path  string `json:"path"`
	Hash  string `json:"hash,omitempty"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// SeenRanges is everything of files that is in the model's context.
type SeenRanges []SeenRange

func (f textFile) seenRange(first, last int) SeenRange {
	return SeenRange{f.path, f.version.Hash, first, last}
}

// firstUnseen is the first line of this version that the model has not been shown, or 0 if it saw all.
func (s SeenRanges) firstUnseen(file textFile) int {
	next := 1
	ranges := slices.Clone(s)
	slices.SortStableFunc(ranges, func(a, b SeenRange) int { return cmp.Compare(a.First, b.First) })
	for _, seen := range ranges {
		if seen.Path == file.path && seen.Hash == file.version.Hash && seen.First <= next {
			next = max(next, seen.Last+1)
		}
	}
	if next > file.LineCount() {
		return 0
	}
	return next
}

// stale reports whether the model's latest look at a file was at another version.
func (s SeenRanges) stale(file textFile) bool {
	for _, seen := range slices.Backward(s) {
		if seen.Path == file.path && seen.Hash != "" {
			return strings.TrimPrefix(seen.Hash, wordsOf) != strings.TrimPrefix(file.version.Hash, wordsOf)
		}
	}
	return false
}
