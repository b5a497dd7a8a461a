package main

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// narrate writes a turn for people to read: what the model saw and did, then what happened on disk.
func narrate(w io.Writer, entries exchange, before, after files) {
	say := func(label, text string) {
		if text = strings.TrimSpace(text); text != "" {
			fmt.Fprintf(w, "%s %s\n", label, strings.ReplaceAll(text, "\n", "\n  "))
		}
	}
	for _, one := range entries {
		switch one.Kind {
		case "assistant":
			say("THINKING", one.Thinking)
			say("REPLY", one.Text)
			for _, call := range one.Calls {
				say("CALL", fmt.Sprintf("%s %s %s", call.Name, call.Args, call.Problem))
			}
		case "result":
			if one.OK {
				say("RESULT", one.Text)
			} else {
				say("REFUSED", one.Text)
			}
		case "end":
			say("END", fmt.Sprintf("%s (%d prompt tokens, %d cached, %d written) %s",
				one.Reason, one.Usage.Prompt, one.Usage.Cached, one.Usage.Output, one.Text))
		default:
			say(strings.TrimSpace(strings.ToUpper(one.Kind)+" "+one.About), one.Text)
			say("CONTEXT", one.Context)
		}
	}
	for _, path := range changedPaths(before, after) {
		say("DISK", path+"\n"+difference(path, before, after))
	}
	fmt.Fprintln(w)
}

func difference(path string, before, after files) string {
	old, existed := before[path]
	now, exists := after[path]
	if !exists {
		return "gone"
	}
	for _, source := range changedPaths(after, before) {
		if content, known := before[source]; known && !existed && now != "" && content == now {
			return "new, with the bytes of " + source
		}
	}
	readable := func(content string) string {
		if text, err := textOf(path, content); content == "" || err == nil && utf8.ValidString(text) {
			return text
		}
		return fmt.Sprintf("(%d bytes)\n", len(content))
	}
	if !existed {
		return "new\n" + readable(now)
	}
	return udiff.Unified("before", "after", readable(old), readable(now))
}
