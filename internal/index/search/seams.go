package search

import (
	"context"
	"slices"

	"alcove/internal/document/documentapi"
)

// acrossBreaks gives, in order, the lines of a document on which a match starts that ends after a break in their paragraph.
func (m *matcher) acrossBreaks(ctx context.Context, text documentapi.Text) (hits []hit) {
	// Words that are parted at a space are found as they are at any line's end.
	if m.loose != nil && !slices.ContainsFunc(text.Breaks, func(one documentapi.Break) bool { return one.Gap == "" }) {
		return nil
	}
	var joined []byte
	for seam := range text.Seams() {
		joined = append(append(append(joined[:0], seam.Before...), seam.Gap...), seam.After...)
		m.scanExact(ctx, joined, nil, func(found hit) {
			if found.start < len(seam.Before)+len(seam.Gap) && found.end > len(seam.Before) {
				hits = append(hits, hit{seam.Line, slices.Clone(joined), found.start, found.end})
			}
		})
	}
	return hits
}
