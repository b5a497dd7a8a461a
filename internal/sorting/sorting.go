// Package sorting sorts with one copy of the algorithm. slices.SortFunc is compiled anew for each type, which
// adds about 6 KB to the core's download each time.
package sorting

import "sort"

// Stable sorts items by compare, keeping the order of equal ones.
func Stable[T any](items []T, compare func(a, b T) int) {
	sort.SliceStable(items, func(i, j int) bool { return compare(items[i], items[j]) < 0 })
}
