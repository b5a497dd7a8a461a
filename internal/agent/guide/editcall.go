package guide

import (
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/tool"
	"alcove/internal/workspace/text"
)

// editCall is the smallest edit that matches once and puts new lines in place of a span.
func editCall(view tool.View, span text.Span, lines []string) llm.Call {
	old := view.Lines(1, view.LineCount())
	updated := slices.Concat(old[:span.First-1], lines, old[span.Last:])
	head, tail := 0, 0
	for head < min(len(old), len(updated)) && old[head] == updated[head] {
		head++
	}
	for tail < min(len(old), len(updated))-head && old[len(old)-1-tail] == updated[len(updated)-1-tail] {
		tail++
	}
	whole := strings.Join(old, "\n")
	for reach := 1; ; reach *= 2 {
		before, after := old[head:len(old)-tail], updated[head:len(updated)-tail]
		from := strings.Join(before, "\n")
		if head+tail == 0 || !blank(before) && !blank(after) && strings.Index(whole, from) == strings.LastIndex(whole, from) {
			return call("edit", "path", view.Path, "old_string", from, "new_string", strings.Join(after, "\n"))
		}
		head, tail = max(head-reach, 0), max(tail-reach/2, 0)
	}
}
