// Package nearest finds the paths that a mistyped one may have meant.
package nearest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
)

// Most is how many paths a hint names.
const Most = 3

// Paths ranks paths by the letter pairs they share with wrong, the file's own name counting most.
func Paths(wrong string, paths []string) []string {
	type scored struct {
		path  string
		score float64
	}
	var ranked []scored
	whole, name := pairs(wrong), pairs(Stem(wrong))
	for _, candidate := range paths {
		if alike := overlap(name, pairs(Stem(candidate))); alike >= 0.5 {
			ranked = append(ranked, scored{candidate, 2*alike + overlap(whole, pairs(candidate))})
		}
	}
	slices.SortStableFunc(ranked, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	return xslices.Map(ranked[:min(len(ranked), Most)], func(one scored) string { return one.path })
}

// Stem is a file's name without its extension.
func Stem(name string) string {
	base := path.Base(name)
	return cmp.Or(strings.TrimSuffix(base, path.Ext(base)), base)
}

// To gives a measure, from 0 to 1, of how much a path is like wrong.
func To(wrong string) func(path string) float64 {
	shape := pairs(wrong)
	return func(path string) float64 { return overlap(shape, pairs(path)) }
}

func pairs(name string) []string {
	padded := " " + strings.ToLower(name) + " "
	found := make([]string, len(padded)-1)
	for i := range found {
		found[i] = padded[i : i+2]
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func overlap(a, b []string) float64 {
	shared := 0
	for _, pair := range a {
		if _, found := slices.BinarySearch(b, pair); found {
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(a)+len(b))
}
