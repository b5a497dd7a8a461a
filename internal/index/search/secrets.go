package search

import (
	"context"
	"slices"
	"sync/atomic"

	"alcove/internal/privacy/mask/detect"
)

// maskedCounts is how many bytes of matching files are masked before their lines are counted, so that a count cannot
// confirm a guess at a secret. Masking every match of a common word would take seconds. What a page shows is always masked.
const maskedCounts = 1 << 20

// verdict remembers whether anything in a text looks like a secret, which takes far longer to find out than a match.
type verdict struct{ known, plain atomic.Bool }

func (v *verdict) isPlain(path string, data []byte) bool {
	if !v.known.Load() {
		v.plain.Store(len(detect.Find(path, string(data))) == 0)
		v.known.Store(true)
	}
	return v.plain.Load()
}

// masked gives a file's text with markers in place of its secrets, if they could change what the query finds or shows.
func (q Query) masked(ctx context.Context, match *matcher, path string, file *content) (masked []byte, hides bool) {
	if q.Masks == nil {
		return nil, false
	}
	data, signature := file.lines(q.ForEditor)
	if file.verdict.isPlain(path, data) {
		// Only a value that is known from elsewhere can be here, and it matters only on a line that matches or is shown.
		known := (q.Masks.SpansLines() || q.hasContext()) && q.Masks.Knows(data)
		if q.Masks.KnowsAny() {
			match.scan(ctx, data, signature, func(found hit) { known = known || q.Masks.Knows(found.line) })
		}
		if !known {
			return nil, false
		}
	}
	redacted := q.Masks.Redact(path, data, slices.Contains(q.Allowed, path))
	if redacted == nil {
		return nil, false
	}
	return redacted.Raw, true
}
