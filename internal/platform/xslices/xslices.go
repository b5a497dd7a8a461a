// Package xslices has what the standard package slices lacks. Both functions give nil for an empty result.
package xslices

import "slices"

// Map gives what convert makes of each item.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := slices.Grow([]To(nil), len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Filter gives the items to keep, in a new slice.
func Filter[S ~[]T, T any](items S, keep func(T) bool) (kept S) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
