package guide

import (
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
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

// replacing puts some lines in the place of one.
func (p page) replacing(line int, lines ...string) llm.Call {
	return editCall(p.path, p.Lines, slices.Concat(p.Lines[:line], lines, p.Lines[line+1:]))
}

// editing gives an entry another text, or with none deletes it. The rest of its line stays.
func (e entry) editing(s step, text string) llm.Call {
	before, after := e.Lines[e.Line][:e.Start], e.Lines[e.Line][e.Start+len(e.Text):]
	lines, more := []string{before + text + after}, []string(nil)
	if text == "" {
		lines = xslices.Filter([]string{strings.TrimRight(before+strings.TrimLeft(after, " "), " \t")}, func(rest string) bool { return rest != "" })
	}
	if s.kind == "track" && isWord(e.path) {
		more = []string{"tracked", "true"}
	}
	return editCall(e.path, e.Lines, slices.Concat(e.Lines[:e.Line], lines, e.Lines[e.Line+1:]), more...)
}

var listMark = lazyregexp.New(`^(?:[-*+] (?:\[[ xX]\] )?|\d+[.)] |#+ )`)

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
