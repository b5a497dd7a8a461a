package transcript

import (
	"fmt"
	"strings"

	"alcove/internal/workspace/text"
)

// Markdown writes a conversation for people to read. Calls and results are fenced, so they stay text.
func Markdown(title string, entries []Entry) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n", title)
	for _, entry := range entries {
		switch words := strings.TrimSpace(entry.Text); {
		case entry.Kind == User:
			fmt.Fprintf(&out, "\n## You\n\n%s\n", words)
			for _, one := range entry.Attachments {
				out.WriteString("\n" + text.Fenced(strings.TrimSpace("attached "+one.Path+"\n"+one.Note)))
			}
			out.WriteString("\n## Alcove\n")
		case words == "", entry.Kind == Compaction:
		case entry.Kind == Assistant:
			fmt.Fprintf(&out, "\n%s\n", words)
		case entry.Kind == Command && entry.Run != nil:
			out.WriteString("\n## You ran\n\n" + text.Fenced("$ "+entry.Run.Command+"\n"+words))
		case entry.Kind == Result:
			out.WriteString("\n" + text.Fenced(words))
		default:
			fmt.Fprintf(&out, "\n> %s\n", strings.ReplaceAll(words, "\n", "\n> "))
		}
		for _, one := range entry.Citations {
			if one.Verdict != "" {
				out.WriteString("\n" + text.Fenced("“"+one.Text+"”\n"+one.Note))
			}
		}
		for _, call := range entry.Calls {
			out.WriteString("\n" + text.Fenced(call.Name+" "+string(call.Args)))
		}
		for _, change := range entry.Changes {
			out.WriteString("\n" + text.Fenced(change.Status+" "+change.Path))
		}
		if len(ByFile(entry.Changes)) < entry.ChangedFiles {
			fmt.Fprintf(&out, "\nThe turn changed %d files in all.\n", entry.ChangedFiles)
		}
	}
	return out.String()
}
