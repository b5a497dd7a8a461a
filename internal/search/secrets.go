package search

import "slices"

// maskedCounts is how many bytes of matching files are masked before their lines are counted, so that a count cannot
// confirm a guess at a secret. Masking every match of a common word would take seconds. What a page shows is always masked.
const maskedCounts = 4 << 20

// masked gives a file's text with markers in place of its secrets, if it has any.
func (q Query) masked(path string, data []byte) (masked []byte, hides bool) {
	veil := q.Masks.Veil(path, data, slices.Contains(q.Allowed, path))
	if veil == nil {
		return nil, false
	}
	return veil.Raw, true
}
