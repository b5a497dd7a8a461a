package guide

import (
	"strings"

	"alcove/internal/llm"
)

// editCall is the smallest edit that matches once and turns a file's old lines into the updated ones.
func editCall(name string, old, updated []string, more ...string) llm.Call {
	head, tail := 0, 0
	for head < min(len(old), len(updated)) && old[head] == updated[head] {
		head++
	}
	for tail < min(len(old), len(updated))-head && old[len(old)-1-tail] == updated[len(updated)-1-tail] {
		tail++
	}
	whole := strings.Join(old, "\n")
	for reach := 1; ; reach *= 2 {
		from, to := strings.Join(old[head:len(old)-tail], "\n"), strings.Join(updated[head:len(updated)-tail], "\n")
		if head+tail == 0 || strings.TrimSpace(from) != "" && strings.TrimSpace(to) != "" && strings.Index(whole, from) == strings.LastIndex(whole, from) {
			return call("edit", append([]string{"path", name, "old_string", from, "new_string", to}, more...)...)
		}
		head, tail = max(head-reach, 0), max(tail-reach, 0)
	}
}
