// Package placeholder says what stands for a column in a template, whether that is a Word file, a text or a file's name.
package placeholder

import (
	"strings"
	"unicode"

	"alcove/internal/platform/lazyregexp"
)

var pattern = lazyregexp.New(`\{\{[^{}\n]+\}\}|«[^«»\n]+»|<<[^<>\n]+>>|\$?\{[^{}\n]+\}|\[[^\[\]\n]+\]`)

// Key overlooks case, spaces and underscores, since Word writes the column "First name" as First_name.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, name)
}

// Columns has the number of each column, from 1, by its Key.
type Columns map[string]int

// ColumnsOf numbers a table's columns. Of two that differ only in their spelling, the first counts.
func ColumnsOf(names []string) Columns {
	columns := Columns{}
	for i, name := range names {
		if columns.Of(name) == 0 {
			columns[Key(name)] = i + 1
		}
	}
	return columns
}

// Of gives the number of the column that a name means, or 0.
func (c Columns) Of(name string) int { return c[Key(name)] }

// Typed is a placeholder between two bytes of a text.
type Typed struct {
	Name       string
	Start, End int
}

// Find takes every {{Name}}. The other forms are also ordinary text, and count only if they name a column.
func (c Columns) Find(text string) (found []Typed) {
	for done := 0; ; {
		at := pattern.FindStringIndex(text[done:])
		if at == nil {
			return found
		}
		start, end := done+at[0], done+at[1]
		written := text[start:end]
		brackets := 1
		if strings.HasPrefix(written, "{{") || written[0] == '<' || strings.HasPrefix(written, "«") { // « has two bytes
			brackets = 2
		}
		name := strings.TrimPrefix(written, "$")
		name = strings.TrimSpace(name[brackets : len(name)-brackets])
		// In "${{Fee}}" the dollar is text, and in "[see {{Name}}]" the square brackets are.
		if done = start + 1; name != "" && (strings.HasPrefix(written, "{{") || c.Of(name) > 0) {
			found, done = append(found, Typed{name, start, end}), end
		}
	}
}

// Fill puts a value in the place of each placeholder of a text. Values are not searched again.
func Fill(text string, found []Typed, value func(name string) string) string {
	var filled strings.Builder
	done := 0
	for _, one := range found {
		filled.WriteString(text[done:one.Start] + value(one.Name))
		done = one.End
	}
	return filled.String() + text[done:]
}
