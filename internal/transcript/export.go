package transcript

import (
	"fmt"
	"strings"
)

// Markdown writes a conversation for people to read. Calls and results are fenced, so they stay text.
func Markdown(title string, entries []Entry) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n", title)
	for _, entry := range entries {
		switch text := strings.TrimSpace(entry.Text); {
		case entry.Kind == User:
			fmt.Fprintf(&out, "\n## You\n\n%s\n\n## Alcove\n", text)
		case text == "", entry.Kind == Compaction:
		case entry.Kind == Assistant:
			fmt.Fprintf(&out, "\n%s\n", text)
		case entry.Kind == Result:
			out.WriteString(fenced(text))
		default:
			fmt.Fprintf(&out, "\n> %s\n", strings.ReplaceAll(text, "\n", "\n> "))
		}
		for _, call := range entry.Calls {
			out.WriteString(fenced(call.Name + " " + string(call.Args)))
		}
		for _, change := range entry.Changes {
			out.WriteString(fenced(change.Status + " " + change.Path))
		}
	}
	return out.String()
}

func fenced(text string) string {
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return "\n" + fence + "\n" + text + "\n" + fence + "\n"
}
