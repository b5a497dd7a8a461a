package text

import (
	"fmt"
	"strings"
)

// Ends gives a program's output in about room bytes, without its middle if need be.
func Ends(output string, room int) string { return JoinEnds(output, output, len(output), room) }

// JoinEnds is Ends for output of total bytes, of which only the first and the last room bytes or more were kept.
// The end gets most of the room, since a verdict comes last.
func JoinEnds(head, tail string, total, room int) string {
	const markRoom = 48
	if total <= room {
		return head
	}
	room = max(room-markRoom, 0)
	head, tail = head[:room/3], tail[len(tail)-room*2/3:]
	if at := strings.LastIndexByte(head, '\n'); at > len(head)/2 {
		head = head[:at]
	}
	if at := strings.IndexByte(tail, '\n'); at < len(tail)/2 {
		tail = tail[at+1:]
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, total-len(head)-len(tail), tail), "")
}
