package mask

import (
	"hash/maphash"
	"sync"

	"alcove/internal/privacy/mask/detect"
)

const (
	shortestPlain = 1 << 10
	mostPlain     = 1 << 12
)

var plainSeed = maphash.MakeSeed()

// plainTexts knows the files in which detect.Find has found nothing. Both sides of a change are masked for its plan,
// and again for its diff.
type plainTexts struct {
	mu     sync.Mutex
	hashes map[uint64]bool
}

// find is detect.Find.
func (p *plainTexts) find(name, text string) []detect.Span {
	if len(text) < shortestPlain {
		return detect.Find(name, text)
	}
	hash := maphash.Comparable(plainSeed, [2]uint64{maphash.String(plainSeed, name), maphash.String(plainSeed, text)})
	p.mu.Lock()
	known := p.hashes[hash]
	p.mu.Unlock()
	if known {
		return nil
	}
	spans := detect.Find(name, text)
	if len(spans) == 0 {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.hashes == nil || len(p.hashes) == mostPlain {
			p.hashes = map[uint64]bool{}
		}
		p.hashes[hash] = true
	}
	return spans
}
