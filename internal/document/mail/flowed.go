package mail

import "strings"

// unflow joins the lines that a sender broke only for transport, which end in a space (RFC 3676).
func unflow(text string, dropSpace bool) string {
	var out strings.Builder
	openAt := -1 // the depth of quotation of a line that goes on
	for line := range strings.Lines(lineEnds.Replace(text)) {
		line = strings.TrimSuffix(line, "\n")
		rest := strings.TrimLeft(line, ">")
		depth := len(line) - len(rest)
		rest = strings.TrimPrefix(rest, " ")
		startsSignature := rest == "-- "
		if depth != openAt || startsSignature {
			if out.WriteByte('\n'); depth > 0 {
				out.WriteString(line[:depth] + " ")
			}
		}
		if openAt = -1; strings.HasSuffix(rest, " ") && !startsSignature {
			if openAt = depth; dropSpace {
				rest = rest[:len(rest)-1]
			}
		}
		out.WriteString(rest)
	}
	return strings.TrimPrefix(out.String(), "\n")
}
