package tool

import (
	"fmt"
	"strings"
)

// Some lists as many names as fit in room bytes, and counts the rest.
func Some(names []string, room int) string {
	for i, name := range names {
		if room -= len(name) + len(", "); room < 0 && i > 0 {
			return fmt.Sprintf("%s and %d more", strings.Join(names[:i], ", "), len(names)-i)
		}
	}
	return strings.Join(names, ", ")
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
