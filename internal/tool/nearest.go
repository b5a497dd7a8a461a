package tool

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
)

const nearestPaths = 3

// notFound names the real paths that are nearest to a wrong one.
func (e *Env) notFound(ctx context.Context, wrong string) error {
	mount, within := workspace.SplitMount(e.Files, wrong)
	near := e.namesakes(ctx, within)
	if len(near) == 0 {
		listing, _ := e.Search.Walk(ctx, mount) // without a listing there is just no hint
		near = nearest(wrong, listing.Files)
	}
	if len(near) > 0 {
		return fmt.Errorf("%s does not exist. Nearest real paths: %s", wrong, strings.Join(near, ", "))
	}
	return fmt.Errorf("%s does not exist. List the files with tree, or find text with search", wrong)
}

// nearest ranks paths by the letter pairs they share with wrong, the file's own name counting most.
func nearest(wrong string, paths []string) []string {
	type scored struct {
		path  string
		score float64
	}
	var ranked []scored
	whole, name := pairs(wrong), pairs(stem(wrong))
	for _, candidate := range paths {
		if alike := overlap(name, pairs(stem(candidate))); alike >= 0.5 {
			ranked = append(ranked, scored{candidate, 2*alike + overlap(whole, pairs(candidate))})
		}
	}
	slices.SortStableFunc(ranked, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	return xslices.Map(ranked[:min(len(ranked), nearestPaths)], func(one scored) string { return one.path })
}

func stem(name string) string {
	base := path.Base(name)
	return cmp.Or(strings.TrimSuffix(base, path.Ext(base)), base)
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
