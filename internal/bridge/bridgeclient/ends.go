package bridgeclient

import (
	"alcove/internal/privacy/mask"
	"alcove/internal/workspace/text"
)

// ends keeps the start and the end of a text of any length, keep bytes of each.
type ends struct {
	keep       int
	head, tail []byte
	total      int
}

func (e *ends) add(more string) {
	e.total += len(more)
	e.head = append(e.head, more[:min(len(more), e.keep-len(e.head))]...)
	if e.tail = append(e.tail, more...); len(e.tail) > 2*e.keep {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-e.keep:]...)
	}
}

// within gives the text in room bytes.
func (e *ends) within(room int) string {
	return text.JoinEnds(string(e.head), string(e.tail), e.total, min(room, e.keep))
}

// screened is a copy without secrets.
func (e *ends) screened(masks *mask.Set) *ends {
	clean := &ends{keep: e.keep}
	if e.total <= len(e.head)+len(e.tail) {
		clean.add(masks.Screen("", string(e.head)+string(e.tail[len(e.tail)-(e.total-len(e.head)):])))
		return clean
	}
	// Markers may be shorter than their values, and then less can be given than was kept.
	clean.head, clean.tail, clean.total = []byte(masks.Screen("", string(e.head))), []byte(masks.Screen("", string(e.tail))), e.total
	clean.keep = min(e.keep, len(clean.head), len(clean.tail))
	return clean
}
