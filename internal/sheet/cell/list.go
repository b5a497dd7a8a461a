package cell

import (
	"fmt"
	"strings"
)

// listed is how many names a List spells out.
const listed = 10

// List names the first few of many cells or rows, for a note. The zero value is empty.
type List struct {
	first []string
	Total int
}

// Add counts one more.
func (l *List) Add(name string) {
	if l.Total++; l.Total <= listed {
		l.first = append(l.first, name)
	}
}

func (l List) String() string {
	names := strings.Join(l.first, ", ")
	if more := l.Total - len(l.first); more > 0 {
		return fmt.Sprintf("%s and %d more", names, more)
	}
	return names
}
