package tool

import (
	"fmt"
	"strings"
)

const namesShown = 20

// Some lists names, or the first of many with a count of the rest.
func Some(names []string) string {
	if len(names) <= namesShown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:namesShown], ", "), len(names)-namesShown)
}
