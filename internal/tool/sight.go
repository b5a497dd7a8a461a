package tool

import (
	"cmp"
	"slices"
)

// Sight records that the model was shown whole lines of one version of a file.
// Without a hash it is a glimpse, as from a search, which counts for no version.
type Sight struct {
	Path  string `json:"path"`
	Hash  string `json:"hash,omitempty"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// Sights is everything of files that is in the model's context.
type Sights []Sight

func (f textFile) sight(first, last int) Sight { return Sight{f.path, f.version.Hash, first, last} }

// firstUnseen is the first line of this version that the model has not been shown, or 0 if it saw all.
func (s Sights) firstUnseen(file textFile) int {
	next := 1
	sights := slices.Clone(s)
	slices.SortStableFunc(sights, func(a, b Sight) int { return cmp.Compare(a.First, b.First) })
	for _, sight := range sights {
		if sight.Path == file.path && sight.Hash == file.version.Hash && sight.First <= next {
			next = max(next, sight.Last+1)
		}
	}
	if next > file.LineCount() {
		return 0
	}
	return next
}

// stale reports whether the model's latest look at a file was at another version.
func (s Sights) stale(file textFile) bool {
	for _, sight := range slices.Backward(s) {
		if sight.Path == file.path && sight.Hash != "" {
			return sight.Hash != file.version.Hash
		}
	}
	return false
}
