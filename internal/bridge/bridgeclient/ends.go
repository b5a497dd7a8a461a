package bridgeclient

import (
	"bytes"
	"fmt"
	"strings"

	"alcove/internal/privacy/mask"
)

// ends keeps the start and the end of a text of any length, keep bytes of each.
type ends struct {
	keep       int
	head, tail []byte
	total      int
}

func (e *ends) add(text string) {
	e.total += len(text)
	e.head = append(e.head, text[:min(len(text), e.keep-len(e.head))]...)
	if e.tail = append(e.tail, text...); len(e.tail) > 2*e.keep {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-e.keep:]...)
	}
}

// within gives the text in room bytes. The end gets most of them, since a verdict comes last.
func (e *ends) within(room int) string {
	const markRoom = 48
	if room = min(room, e.keep); e.total <= room {
		return string(e.head)
	}
	room = max(room-markRoom, 0)
	head, tail := e.head[:room/3], e.tail[len(e.tail)-room*2/3:]
	if at := bytes.LastIndexByte(head, '\n'); at > len(head)/2 {
		head = head[:at]
	}
	if at := bytes.IndexByte(tail, '\n'); at < len(tail)/2 {
		tail = tail[at+1:]
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, e.total-len(head)-len(tail), tail), "")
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
