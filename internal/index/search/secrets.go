package search

import (
	"slices"

	"alcove/internal/privacy/mask/detect"
)

// maskedCounts is how many bytes of matching files are masked before their lines are counted, so that a count cannot
// confirm a guess at a secret. Masking every match of a common word would take seconds. What a page shows is always masked.
const maskedCounts = 1 << 20

// masked gives a file's text with markers in place of its secrets, if it has any.
func (q Query) masked(path string, file *content, data []byte) (masked []byte, hides bool) {
	if q.Masks == nil {
		return nil, false
	}
	if !file.plain.Load() {
		file.plain.Store(len(detect.Find(path, string(data))) == 0)
	}
	if file.plain.Load() && !q.Masks.Knows(data) {
		return nil, false
	}
	redacted := q.Masks.Redact(path, data, slices.Contains(q.Allowed, path))
	if redacted == nil {
		return nil, false
	}
	return redacted.Raw, true
}
