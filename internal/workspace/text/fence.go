package text

import "strings"

// Fenced puts text in a Markdown code block that nothing in it can close.
func Fenced(text string) string {
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + text + "\n" + fence + "\n"
}
